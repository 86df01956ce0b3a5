// The arithmetic of a filter, and the reading of its tables, for every sampler that has taps.
//
// Columns are filtered first, then rows. Integer sums may be taken in any order; float sums are
// taken from the first tap to the last.

#pragma once

#include "memory/items.h"
#include "pixel/samples.h"
#include "resample/recipes.h"

typedef __global const Resampling* ResamplingPointer;
typedef __global const Job* JobPointer;

INLINE ResamplingPointer item_resampling(Table tables, Items items) {
    return (ResamplingPointer)item_tables(tables, items);
}

INLINE Table firsts(ResamplingPointer resampling, Axis axis) {
    return (Table)resampling + axis.firsts_at;
}

/// Where the weights of an output lie among those that are stored.
INLINE int stored_output(Axis axis, int output) {
#if SHAPE != SHAPE_GENERAL
    if (formats.shares_weights == 0) {
        return output;
    }
#endif
    return output - min(max(output - axis.shared_from, 0), axis.shared_count);
}

/// The weights of output row `y`, in consecutive words.
INLINE Table weights_down(ResamplingPointer resampling, Axis axis, int y) {
    return (Table)resampling + axis.weights_at + stored_output(axis, y) * axis.words;
}

/// The weights of output column `x`. Its words are BLOCK apart, since the weights of BLOCK
/// neighbouring outputs are interleaved.
INLINE Table weights_across(ResamplingPointer resampling, Axis axis, int x) {
    // Oclgrind gives wrong results if the place within the block is written as a mask.
    const int block = x & -BLOCK;
    return (Table)resampling + axis.weights_at + x +
           (stored_output(axis, block) * axis.words - block);
}

/// Swaps x and y if the formats transpose.
INLINE int2 transposed(int2 place, FormatsPointer of) {
    return (of->turn & TURN_TRANSPOSES) != 0 ? place.yx : place;
}

/// Where an output is stored, from the corner of its job's outputs.
INLINE int2 turned(int2 output, JobPointer job, FormatsPointer of) {
    const int turn = of->turn == TURN_BY_JOB ? job->reversals : of->turn;
    return transposed((int2)((turn & TURN_REVERSES_X) != 0 ? job->width - 1 - output.x : output.x,
                             (turn & TURN_REVERSES_Y) != 0 ? job->height - 1 - output.y : output.y),
                      of);
}

INLINE int low_weight(int word) {
    return (short)word;
}

INLINE int high_weight(int word) {
    return word >> 16;
}

/// A fixed-point column sum is shifted right by this. That leaves 14 bits, and room in 16 for the
/// sign and the filter's overshoot.
INLINE int column_shift(FormatsPointer of) {
    return of->source.bits + of->finer_bits;
}

/// The sum starts at this value, so that the shift rounds it.
INLINE int column_rounding(FormatsPointer of) {
    return 1 << (column_shift(of) - 1);
}

// ARITHMETIC_MATCHED takes the way of floats, and keeps its integer sums in their bits. Those start
// as EMPTY_SUM, whose one bit is the highest.

INLINE Floats add_matched(Floats sum, Floats sample, Floats weight) {
    return as_floats(as_uints(sum) + as_uints(truncated(sample)) * as_uints(weight));
}

/// Each of its two filters ends in a byte.
INLINE Floats matched_byte(Floats sum) {
    const Ints rounded = as_ints(as_uints(sum) + (0x80000000U + (1U << (MATCHED_BITS - 1))));
    return to_floats(clamped(rounded >> MATCHED_BITS, 0, 255));
}

/// Where the alpha of a row's sample `index` lies, if the formats have an `alpha_step`.
#define ALPHA_INDEX(formats, index) (((index) & -(formats)->alpha_step) + (formats)->alpha_offset)

/// Premultiplies colours by their straight alpha before a filter. divide_by_alpha() undoes that
/// afterwards.
INLINE Floats weighed_by_alpha(Floats samples, Floats alphas, Ints index, FormatsPointer of) {
    return (index == ALPHA_INDEX(of, index) ? (Floats)1.0f : samples) * alpha_weight(alphas);
}

// In fixed point, the samples are bytes, and a colour is weighed by its alpha over 255. Where all
// taps are opaque, that gives exactly the sums of a filter that ignores alpha. So the tuned
// samplers run that filter first, and weigh only where they meet another alpha. An output whose
// alpha sums to 0 keeps the unweighed colours.

/// Divides a column's sum of weight * colour * alpha by 255 and adds column_rounding() for bytes,
/// so that it can stand in for an unweighed column's sum.
INLINE Ints weighed_column_sum(Ints products) {
    // The offset makes every sum positive, so that the division rounds down.
    enum { OFFSET = 1 << 23, ROUNDING = 128 };
    return as_ints((as_uints(products) + 255U * OFFSET) / 255U) - OFFSET + ROUNDING;
}

/// A mask of the alpha bytes in a word that starts with a pixel of 2 or 4 bytes.
INLINE uint alpha_bits(FormatsPointer of) {
    return (of->alpha_step == 2 ? 0x00FF00FFU : 0xFFU) << 8 * of->alpha_offset;
}
