// Weighing colours by straight alpha in floats, for every filter.
//
// A clear sample gets the weight CLEAR_WEIGHT in place of 0, which is so small that rounding loses
// it beside a visible sample's. Where every tap is clear, dividing by the filtered weights then
// gives the plainly filtered colours, and not 0 / 0.

#pragma once

#include "pixel/lanes.h"

#define CLEAR_WEIGHT 0x1p-60f

INLINE Floats alpha_weight(Floats alpha) {
    return alpha + CLEAR_WEIGHT;
}

/// Whether filtered weights are those of clear samples alone.
INLINE Ints is_clear(Floats weights) {
    return weights >= 0.0f && weights < 2 * CLEAR_WEIGHT;
}
