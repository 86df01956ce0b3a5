#pragma once

// Planning cl/warp.cl and cl/remap.cl. A geometry with a second source is a remap's.

#include <clframe/warp.hpp>

#include "cl/wire/warps.h"
#include "plan/color/codes.hpp"
#include "plan/plan.hpp"
#include "plan/resample/resize.hpp"

namespace clframe::detail {

/// These three throw InvalidArgument.
void check_warp_filter(Filter filter);
void check_warp(const Geometry& geometry, const WarpOptions& options);

/// The details of one picture.
wire::WarpMatrix warp_matrix(const Homography& matrix, const FrameDesc& source,
                             const FrameDesc& destination);

/// The source's codes of a warp's background, as the sampler of `progress` is to read them.
Color background_for(const Progress& progress, const FrameDesc& source, const Color& background);

/// The options' background is the source's codes. `border` is what the destination's components are
/// where no tap reads the picture.
Pass warp_pass(const Jobs& jobs, const Geometry& geometry, const WarpOptions& options,
               const Codes& border, const Conditions& conditions);

/// For checked arguments, between any formats.
Plan plan_warp(const Geometry& geometry, const WarpOptions& options, const Conditions& conditions);

} // namespace clframe::detail
