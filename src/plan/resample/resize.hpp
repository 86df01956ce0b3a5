#pragma once

// The calls that sample with tables of taps.

#include "plan/resample/intermediates.hpp"

namespace clframe::detail {

/// Throws InvalidArgument for frames that no sampler can take. Ignores the frames' counts.
void check_resampling(const FrameDesc& source, const FrameDesc& destination,
                      const StageOptions& options);

/// The same, and for options that break a rule.
void check_resize(const FrameDesc& source, const FrameDesc& destination,
                  const ResizeOptions& options);

/// plan_request(), except that alpha weighs nothing where no pixels are mixed.
Plan plan_filter(const Geometry& geometry, Request request, const Conditions& conditions);

/// These two are for checked arguments, between any formats.
Plan plan_resize(const Geometry& geometry, const ResizeOptions& options,
                 const Conditions& conditions);
Plan plan_blur(const Geometry& geometry, const BlurOptions& options, const Conditions& conditions);

} // namespace clframe::detail
