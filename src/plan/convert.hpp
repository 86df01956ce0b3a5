#pragma once

#include <clframe/convert.hpp>

#include "plan/plan.hpp"

namespace clframe::detail {

/// Throws InvalidArgument for a call that breaks a rule.
void check_convert(const FrameDesc& source, const FrameDesc& destination,
                   const ConvertOptions& options);

/// For checked arguments.
Plan plan_convert(const Geometry& geometry, const ConvertOptions& options,
                  const Conditions& conditions);

} // namespace clframe::detail
