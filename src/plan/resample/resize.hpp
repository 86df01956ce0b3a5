#pragma once

#include <clframe/convert.hpp>

#include "plan/resample/resampling.hpp"

namespace clframe::detail {

/// Throws InvalidArgument for a call that breaks a rule. Ignores the frames' counts.
void check_resize(const FrameDesc& source, const FrameDesc& destination,
                  const ResizeOptions& options);

/// For checked arguments, between formats that a sampler and a store take as they are.
Resampling resampling_of(const FrameDesc& source, const FrameDesc& destination,
                         const ResizeOptions& options, DepthRule depth_rule = DepthRule::scale);

/// For checked arguments, between any formats.
Plan plan_resize(const Geometry& geometry, const ResizeOptions& options,
                 const Conditions& conditions);

} // namespace clframe::detail
