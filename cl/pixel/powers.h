// Logarithms and powers to base 2 from polynomials, since devices round their own differently.
// The factors are minimax fits. With `is_precise` the error is near that of a float, and otherwise
// below 2e-5.

#pragma once

#include "pixel/lanes.h"

/// terms[0] + terms[1] x + ..., for a constant `count`.
INLINE Floats polynomial(Floats x, const float* terms, int count) {
    Floats sum = terms[count - 1];
    UNROLL
    for (int i = 2; i <= 8; ++i) {
        sum = i <= count ? fused(sum, x, (Floats)terms[count - i]) : sum;
    }
    return sum;
}

/// The logarithm of 1 + x, where x is from -1/3 to 1/3.
INLINE Floats logarithm_near_one(Floats x) {
    const float terms[8] = {1.44269408f,  -0.721343931f, 0.481019737f, -0.3609277f,
                            0.284587561f, -0.234679364f, 0.252028877f, -0.231983356f};
    return x * polynomial(x, terms, 8);
}

/// The logarithm of 0 comes out as -127.
INLINE Floats logarithm(Floats x, bool is_precise) {
    if (is_precise) {
        // 0x3F2AAAAB is the float 2/3, so this splits x into 2^exponent times a rest from 2/3 to
        // 4/3.
        const Ints exponent = (as_ints(x) - 0x3F2AAAAB) >> 23;
        const Floats rest = as_floats(as_uints(x) - (as_uints(exponent) << 23));
        return to_floats(exponent) + logarithm_near_one(rest - 1.0f);
    }
    // A float's bits, over 2^23 and less the bias of 127, are its logarithm at each power of two,
    // and a straight line between those. The polynomial corrects that line. The masks put the
    // mantissa under the exponent of 1.0, which gives 1 + fraction.
    const float terms[5] = {0.44191704f, -0.70909642f, 0.415606f, -0.19357564f, 0.045149026f};
    const Floats fraction = as_floats((as_ints(x) & 0x7FFFFF) | 0x3F800000) - 1.0f;
    return fused(fraction, polynomial(fraction, terms, 5),
                 fused(to_floats(as_ints(x)), (Floats)0x1p-23f, (Floats)(-127.0f)));
}

/// For x from -125 to 127.
INLINE Floats power_of_two(Floats x, bool is_precise) {
    // Both fit 2^rest from -1/2 to 1/2. The whole part of x is then added to the exponent, at bit
    // 23.
    const float precise[6] = {1.0f,          0.693146978f,   0.24022242f,
                              0.0555073376f, 0.00967151798f, 0.00132647423f};
    const float rough[5] = {1.0f, 0.693124187f, 0.240240986f, 0.0559064813f, 0.00958287326f};
    const Floats rounded = x + ROUNDER;
    const Floats rest = x - (rounded - ROUNDER);
    const Floats near_one = is_precise ? polynomial(rest, precise, 6) : polynomial(rest, rough, 5);
    return as_floats(as_uints(near_one) + (as_uints(rounded) << 23));
}

/// For an x that is not negative, and an exponent between -1/2 and 1/2. Unless `is_precise`, the
/// power of 0 is a tiny number.
INLINE Floats power(Floats x, float exponent, bool is_precise) {
    const Floats result = power_of_two(logarithm(x, is_precise) * exponent, is_precise);
    return !is_precise ? result : (x > 0.0f ? result : (Floats)0.0f);
}
