// The arithmetic of a resize, and the reading of its plan, for every kernel shape.
//
// Columns are filtered first, then rows. Integer sums may be taken in any order; float sums are
// taken from the first tap to the last.

#ifndef CLFRAME_RESAMPLE_H
#define CLFRAME_RESAMPLE_H

#include "picture.h"
#include "resize_plan.h"
#include "samples.h"

/// Adding to this changes no float, not even a negative zero.
#define EMPTY_SUM (-0.0f)

typedef __global const Plan* PlanPointer;
typedef __global const int* Table;

INLINE Table firsts(PlanPointer plan, Axis axis) {
    return (Table)plan + axis.firsts_at;
}

/// Successive words are neighbours.
INLINE Table weights_down(PlanPointer plan, Axis axis, int y) {
    return (Table)plan + axis.weights_at + y * axis.words;
}

/// Successive words are BLOCK apart.
INLINE Table weights_across(PlanPointer plan, Axis axis, int x) {
    return (Table)plan + axis.weights_at + x + (x & -BLOCK) * (axis.words - 1);
}

INLINE int low_weight(int word) {
    return (short)word;
}

INLINE int high_weight(int word) {
    return word >> 16;
}

INLINE int fixed_weight(Table weights, int tap, int stride) {
    const int word = weights[tap / 2 * stride];
    return tap % 2 == 0 ? low_weight(word) : high_weight(word);
}

/// A fixed-point column sum starts here, and is then shifted right by the source's bits. That
/// rounds it to 14 bits and leaves a 16-bit word room for the sign and the filter's overshoot.
INLINE int column_rounding(Coding source) {
    return 1 << (source.bits - 1);
}

/// The most inputs that a recipe has. A tuned kernel is told.
#ifndef INPUTS
#define INPUTS MAX_INPUTS
#endif

/// An output's value, from the filtered inputs.
INLINE Floats blended(const Floats inputs[INPUTS], Output output, Blend blend) {
    Floats value = blend.offset;
    UNROLL
    for (int i = 0; i < INPUTS; ++i) {
        if ((output.uses >> i & 1) != 0) {
            value = fused(inputs[i], (Floats)blend.gains[i], value);
        }
    }
    return value;
}

INLINE Floats normalised(Floats value, Blend blend, Coding destination, int tensor_step) {
    if (tensor_step != 0 && destination.kind == KIND_FLOAT) {
        value = fused(saturated(value), (Floats)blend.scale, (Floats)blend.bias);
    }
    return value;
}

/// One stored sample.
INLINE Uints make_sample(const Floats inputs[INPUTS], Output output, Blend blend, Coding source,
                         Coding destination, int tensor_step) {
    return encode(normalised(blended(inputs, output, blend), blend, destination, tensor_step),
                  destination, source.kind == KIND_FLOAT);
}

/// By Newton's method, since devices round their own division differently.
INLINE Floats reciprocal(Floats value) {
    Floats estimate = as_floats(0x7EF311C7 - as_ints(value));
    UNROLL
    for (int i = 0; i < 3; ++i) {
        estimate = fused(estimate, fused(-value, estimate, (Floats)1.0f), estimate);
    }
    return estimate;
}

/// Takes the filtered alpha, the last input, back out of the colours.
INLINE void divide_by_alpha(Floats inputs[INPUTS], Blend alpha_blend) {
    const Floats alpha = inputs[INPUTS - 1];
    const Floats factor =
        alpha * alpha_blend.gains[INPUTS - 1] > 0.5f ? reciprocal(alpha) : (Floats)0.0f;
    UNROLL
    for (int i = 0; i < INPUTS - 1; ++i) {
        inputs[i] *= factor;
    }
}

#endif
