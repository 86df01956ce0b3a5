#pragma once

#include <clframe/convert.hpp>

#include "plan/plan.hpp"

namespace clframe::detail {

/// Throws InvalidArgument for a call that breaks a rule.
void check_convert(const FrameDesc& source, const FrameDesc& destination,
                   const ConvertOptions& options);

/// What `source` is converted to for a kernel that reads it along the axes of `destination`: it is
/// progressive, without bit fields, and turned the same way.
FrameDesc laid_like(const FrameDesc& source, const FrameDesc& destination);

/// For checked arguments.
Plan plan_convert(const Geometry& geometry, const ConvertOptions& options,
                  const Conditions& conditions);

} // namespace clframe::detail
