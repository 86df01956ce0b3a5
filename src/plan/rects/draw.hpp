#pragma once

#include <clframe/draw.hpp>

#include "plan/plan.hpp"

namespace clframe::detail {

Plan plan_draw(const Geometry& geometry, const Conditions& conditions);

/// Their extent is empty if nothing shows. Throws InvalidArgument for a wrong item.
Details draw_details(std::span<const DrawItem> items, const FrameDesc& frame);

} // namespace clframe::detail
