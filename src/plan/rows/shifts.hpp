#pragma once

// Conversions that only move samples and shift their bits.

#include "plan/plan.hpp"

#include <functional>

namespace clframe::detail {

/// Each destination sample is its source sample shifted left by `shift`; right is negative.
Pass shift_pass(const Geometry& geometry, int shift, const Conditions& conditions);

/// The plan that `plan_for` makes. A destination such as yuyv422 is made in planes and then
/// interleaved, because a filter makes luma and chroma apart, and would store each sample alone.
Plan by_way_of_planes(const Geometry& geometry, const Conditions& conditions,
                      const std::function<Plan(const Geometry&)>& plan_for);

} // namespace clframe::detail
