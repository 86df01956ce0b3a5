#pragma once

// Conversions that only move samples and shift their bits.

#include "plan/plan.hpp"

namespace clframe::detail {

/// Each destination sample is its source sample shifted left by `shift`; right is negative.
Pass shift_pass(const Geometry& geometry, int shift, const Conditions& conditions);

} // namespace clframe::detail
