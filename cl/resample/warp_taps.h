// The taps around one position of a warp, and a way to read them that works at any position. The
// fast paths of warp_cpu.h and warp_gpu.h add the same taps in the same order: along each row, and
// then down the rows.

#pragma once

#include "memory/items.h"
#include "pixel/gathers.h"
#include "pixel/samples.h"
#include "resample/filters.h"
#include "resample/recipes.h"
#include "wire/warps.h"

enum { MOST_TAPS = 4 };

/// Positions farther from the origin than this show the background, whatever the edge rule.
#define FARTHEST 0x1p20f

typedef __global const Warping* WarpingPointer;
typedef __global const WarpJob* WarpJobPointer;

/// A GPU's work-item makes this many rows at once, so that their loads overlap.
enum { ROWS_TOGETHER = SHAPE == SHAPE_GPU ? 4 : 1 };

typedef struct {
    Floats x;
    Floats y;
} Position;

/// The tables of a work-group's job, with a private copy of the bicubic's factors.
typedef struct {
    WarpingPointer warping;
    WarpJobPointer job;
    float cubics[8];
} Sampler;

#if SHAPE == SHAPE_GENERAL
#define FORMATS_OF(sampler) (&(sampler)->warping->formats)
#define FILTER_OF(sampler) ((sampler)->warping->filter)
/// Unrolled for any format and filter, the taps take AMD's compiler over a minute.
#define UNROLL_TAPS NO_UNROLL
#else
static __constant WarpTuning tuning = TUNING;
#define FORMATS_OF(sampler) ((void)(sampler), &formats)
#define FILTER_OF(sampler) ((void)(sampler), tuning.filter)
#define UNROLL_TAPS UNROLL_ON_GPU
#endif

/// The taps along each axis: 1 for nearest, 2 for bilinear and 4 for bicubic.
INLINE int tap_count(const Sampler* by) {
    return PICK(FILTER_OF(by), 1, 2, 4);
}

typedef struct {
    Ints first;
    Floats weights[MOST_TAPS];
} AxisTaps;

/// `place` is in a feed's pixels. If it is huge or NaN, `first` comes out millions of pixels
/// outside any picture.
INLINE AxisTaps taps_at(const Sampler* by, Floats place) {
    const Floats rounded = place + ROUNDER;
    const Floats rest = place - (rounded - ROUNDER);
    const Floats past = 0.5f + rest;
    const Floats short_of = 0.5f - rest;
    AxisTaps taps = {as_ints(as_uints(rounded) - as_uint(ROUNDER)), {short_of, past, 0.0f, 0.0f}};
    if (FILTER_OF(by) == FILTER_NEAREST) {
        taps.first -= rest < 0.0f ? (Ints)1 : (Ints)0;
        taps.weights[0] = 1.0f;
    } else if (FILTER_OF(by) == FILTER_BICUBIC) {
        taps.first -= 1;
        taps.weights[0] = cubic(past, by->cubics);
        taps.weights[1] = cubic(past, by->cubics + 4);
        taps.weights[2] = cubic(short_of, by->cubics + 4);
        taps.weights[3] = cubic(short_of, by->cubics);
    }
    return taps;
}

typedef struct {
    AxisTaps across;
    AxisTaps down;
} Taps;

INLINE Taps taps_around(const Sampler* by, Position at, Grid grid) {
    const Taps taps = {taps_at(by, fused(at.x, (Floats)grid.scales[0], (Floats)grid.offsets[0])),
                       taps_at(by, fused(at.y, (Floats)grid.scales[1], (Floats)grid.offsets[1]))};
    return taps;
}

/// A guess at the feed's pixels that a tile reads, from the positions of its corners: left, top,
/// right and bottom. It may be empty.
INLINE int4 footprint(const Sampler* by, WarpFeed feed, const float2 corners[4]) {
    const float2 scales = (float2)(feed.from_position.scales[0], feed.from_position.scales[1]);
    const float2 offsets = (float2)(feed.from_position.offsets[0], feed.from_position.offsets[1]);
    float2 low = corners[0];
    float2 high = corners[0];
    UNROLL
    for (int i = 1; i < 4; ++i) {
        low = corners[i] < low ? corners[i] : low;
        high = corners[i] > high ? corners[i] : high;
    }
    // The margin is in pixels. 0.6 covers the rounding of a position to its first tap. A remap,
    // which has more than one source, gets 1 more because its map may bulge between the corners,
    // and a bicubic gets 1 for its outer taps. The 2 below is the width of the inner taps.
    const float margin = (SOURCES == 1 ? 0.6f : 1.6f) + (tap_count(by) > 2 ? 1.0f : 0.0f);
    float4 edges =
        (float4)(low * scales + offsets - margin, high * scales + offsets + (2.0f + margin));
    const float4 sides =
        (float4)((float)feed.width, (float)feed.height, (float)feed.width, (float)feed.height);
    edges = edges > 0.0f ? edges : (float4)0.0f;
    edges = edges < sides ? edges : sides;
    return (int4)((int)edges.x, (int)edges.y, (int)edges.z, (int)edges.w);
}

INLINE void empty_sums(RecipePointer recipe, int feed, Floats sums[MAX_INPUTS]) {
    UNROLL
    for (int i = 0; i < MAX_INPUTS; ++i) {
        if (reads_feed(recipe, i, feed)) {
            sums[i] = EMPTY_SUM;
        }
    }
}

/// Adds the inputs of one feed. A tap of no weight has no effect, even on a NaN.
INLINE void add_tap(const Sampler* by, RecipePointer recipe, int feed, Floats sums[MAX_INPUTS],
                    const Floats values[MAX_INPUTS], Floats weight) {
    UNROLL
    for (int i = 0; i < MAX_INPUTS; ++i) {
        if (reads_feed(recipe, i, feed)) {
            const Floats total = fused(values[i], weight, sums[i]);
            sums[i] = FORMATS_OF(by)->source.kind != KIND_FLOAT
                          ? total
                          : (weight != 0.0f ? total : sums[i]);
        }
    }
}

/// add_tap() for source samples, whose colours are first weighed by any straight alpha.
INLINE void add_samples(const Sampler* by, RecipePointer recipe, int feed, Floats sums[MAX_INPUTS],
                        Floats samples[MAX_INPUTS], Floats weight) {
    UNROLL
    for (int i = 0; i < MAX_INPUTS; ++i) {
        // Alpha is the last input.
        if (FORMATS_OF(by)->alpha_step != 0 && i <= recipe->chain.alpha_input) {
            const Floats alpha = alpha_weight(samples[recipe->chain.alpha_input]);
            samples[i] = i < recipe->chain.alpha_input ? samples[i] * alpha : alpha;
        }
    }
    add_tap(by, recipe, feed, sums, samples, weight);
}

/// The sample that `index` reads on an axis of `count` samples, after mirroring or clamping.
INLINE Ints folded(Ints index, int count, int edge) {
    if (edge == WARP_EDGE_MIRROR) {
        const Ints phase = as_ints(as_uints(index < 0 ? ~index : index) % (uint)(2 * count));
        return phase < count ? phase : 2 * count - 1 - phase;
    }
    return clamped(index, 0, count - 1);
}

/// Filters one feed at any position, applying the edge rule to each tap. Returns the lanes in which
/// some tap read the picture.
LATE Ints read_anywhere(const Sampler* by, RecipePointer recipe, int feed, SourceRows rows,
                        Position at, const Taps* taps, Floats pixel[MAX_INPUTS]) {
    const Coding coding = FORMATS_OF(by)->source;
    const int count = tap_count(by);
    const int edge = by->warping->edge;
    const int width = by->job->feeds[feed].width;
    const int height = by->job->feeds[feed].height;
    const Ints is_near = magnitude(at.x) < FARTHEST && magnitude(at.y) < FARTHEST;
    const Ints left = is_near ? taps->across.first : (Ints)0;
    const Ints top = is_near ? taps->down.first : (Ints)0;
    const Ints is_seen = edge != WARP_EDGE_CONSTANT ? is_near
                                                    : is_near && left > -count && left < width &&
                                                          top > -count && top < height;
    const bool reads = in_any_lane(is_seen);
    // Where another feed sees the picture, this one still has to add its background.
    if (!reads && recipe->feed_count == 1) {
        return 0;
    }
    empty_sums(recipe, feed, pixel);
    UNROLL_TAPS
    for (int row = 0; row < MOST_TAPS && row < count; ++row) {
        const Ints y = folded(top + row, height, edge);
        Floats sums[MAX_INPUTS];
        empty_sums(recipe, feed, sums);
        UNROLL_TAPS
        for (int tap = 0; tap < MOST_TAPS && tap < count; ++tap) {
            const Ints x = folded(left + tap, width, edge);
            const Ints is_read =
                edge != WARP_EDGE_CONSTANT ? is_seen : is_seen && x == left + tap && y == top + row;
            Floats samples[MAX_INPUTS];
            UNROLL
            for (int i = 0; i < MAX_INPUTS; ++i) {
                if (reads_feed(recipe, i, feed)) {
                    const Ints index = x * recipe->feed_steps[feed] + recipe->inputs[i].offset;
                    const Uints stored =
                        reads ? gather_samples(rows, index * coding.bytes, y, coding.bytes) : 0;
                    samples[i] = is_read ? decode(stored, coding) : (Floats)by->job->background[i];
                }
            }
            add_samples(by, recipe, feed, sums, samples, taps->across.weights[tap]);
        }
        add_tap(by, recipe, feed, pixel, sums, taps->down.weights[row]);
    }
    return is_seen;
}
