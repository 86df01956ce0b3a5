#pragma once

// The operations that repeat a pattern of bits along each row. Both throw InvalidArgument.

#include <clframe/fill.hpp>

#include "plan/plan.hpp"

namespace clframe::detail {

Plan plan_invert(const Geometry& geometry, const Conditions& conditions);

Plan plan_fill(Geometry geometry, const Color& color, const Conditions& conditions);

} // namespace clframe::detail
