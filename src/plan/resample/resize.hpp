#pragma once

#include <clframe/convert.hpp>

#include "plan/resample/resampling.hpp"

namespace clframe::detail {

/// Throws InvalidArgument for a call that breaks a rule. Ignores the frames' counts.
void check_resize(const FrameDesc& source, const FrameDesc& destination,
                  const ResizeOptions& options);

/// For checked arguments, between formats that a sampler and a store take as they are. Of the
/// options for light, it heeds only the dither.
Resampling resampling_of(const FrameDesc& source, const FrameDesc& destination,
                         const ResizeOptions& options, DepthRule depth_rule = DepthRule::scale);

/// A source on its way through several passes.
struct Progress {
    FrameDesc desc;
    ResizeOptions options;                   ///< Of the resampling that is still to come.
    std::optional<wire::LightSteps> steps{}; ///< Those that are still to come.
    Plan plan{};
    int frame = source_frame;
};

/// Takes the crop to linear light, if the options ask to filter that.
Progress start_light(const FrameDesc& source, const FrameDesc& destination,
                     const ResizeOptions& options, const Conditions& conditions);

/// For checked arguments, between any formats.
Plan plan_resize(const Geometry& geometry, const ResizeOptions& options,
                 const Conditions& conditions);

} // namespace clframe::detail
