// The filters of docs/formula.md in floats, for the taps that a device computes.

#pragma once

#include "pixel/lanes.h"
#include "wire/boxes.h"

/// sin(pi x) / (pi x), for x >= 0. With n the whole number nearest to x and rest = x - n, it is
/// (-1)^n * sinc(rest) * rest / x.
INLINE Floats sinc(Floats x) {
    const Floats rounded = x + ROUNDER;
    const Floats rest = x - (rounded - ROUNDER);
    const Floats square = rest * rest;
    // The Taylor series of sinc(rest): rest^2k has the factor (-1)^k pi^2k / (2k + 1)!. `series`
    // starts with that of k = 6, and `factors` go from k = 5 down to 0.
    const float factors[6] = {-2.3460810e-3f, 2.6147848e-2f, -0.19075182f,
                              0.81174243f,    -1.6449341f,   1.0f};
    Floats series = 1.4842879e-4f;
    UNROLL
    for (int i = 0; i < 6; ++i) {
        series = fused(series, square, (Floats)factors[i]);
    }
    // The lowest bit of `rounded` is n's, and the shift moves it into the sign.
    const Floats with_sign = as_floats(as_uints(rest) ^ as_uints(rounded) << 31);
    return x < 0.5f ? series : series * with_sign * reciprocal(x);
}

INLINE Floats cubic(Floats x, const float factors[4]) {
    return fused(fused(fused((Floats)factors[3], x, (Floats)factors[2]), x, (Floats)factors[1]), x,
                 (Floats)factors[0]);
}

/// The weight, before the weights are scaled to sum to 1, of a sample at a `distance` in samples.
/// There are `ratio` samples for each output.
INLINE Floats filter_weight(const BoxFilter* filter, float ratio, Floats distance) {
    if (filter->kind == FILTER_AREA) {
        const float most = ratio < 1.0f ? ratio : 1.0f;
        const Floats overlap = larger(0.5f * (1.0f + ratio) - distance, 0.0f);
        return smaller(overlap, most);
    }
    const Floats x =
        filter->antialias != 0 && ratio > 1.0f ? distance * reciprocal(ratio) : distance;
    Floats weight = 1.0f - x;
    if (filter->kind == FILTER_BICUBIC) {
        weight = x < 1.0f ? cubic(x, filter->cubics) : cubic(x, filter->cubics + 4);
    } else if (filter->kind == FILTER_LANCZOS) {
        weight = sinc(x) * sinc(x * reciprocal(filter->radius));
    }
    return x < filter->radius ? weight : (Floats)0.0f;
}
