#pragma once

#include <clframe/convert.hpp>

#include <optional>

namespace clframe::detail {

/// Throws InvalidArgument for a call that breaks a rule.
void check_convert(const FrameDesc& source, const FrameDesc& destination,
                   const ConvertOptions& options);

/// If each destination sample is a source sample shifted left, by how much; right is negative. Such
/// a conversion needs no filter and no matrix.
std::optional<int> bare_shift(const FrameDesc& source, const FrameDesc& destination,
                              DepthRule rule);

} // namespace clframe::detail
