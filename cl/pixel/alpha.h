// Weighing colours by straight alpha in floats, for every filter.
//
// A clear sample gets a weight that vanishes beside any other. So where every tap is clear,
// dividing by the filtered weights leaves the colours filtered as they are.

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
