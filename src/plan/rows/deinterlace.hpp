#pragma once

#include <clframe/deinterlace.hpp>

#include "plan/plan.hpp"

namespace clframe::detail {

/// The geometry has the previous and the next frame as its second and third sources, or neither.
Plan plan_deinterlace(const Geometry& geometry, const DeinterlaceOptions& options,
                      const Conditions& conditions);

} // namespace clframe::detail
