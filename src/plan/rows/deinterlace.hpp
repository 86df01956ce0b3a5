#pragma once

#include <clframe/deinterlace.hpp>

#include "plan/plan.hpp"

namespace clframe::detail {

/// Throws InvalidArgument for samples that the deinterlacer does not take.
void check_can_deinterlace(const FrameDesc& source);

/// The geometry has the previous and the next frame as its second and third sources, or neither.
Plan plan_deinterlace(const Geometry& geometry, const DeinterlaceOptions& options,
                      const Conditions& conditions);

} // namespace clframe::detail
