// What the stencil kernels share; stencil_plan.h says what they are for.
//
// The host defines:
//   LAYOUT, STENCILS        their initialisers
//   JOBS                    their number
//   FEEDS, INPUTS, OUTPUTS  the most that any recipe has
//   TAPS_DOWN, TAPS_ACROSS  the most that any axis has
//   SOURCE_BYTES            the size of a source sample, which is unsigned
//   FIXED                   1 if the plan's tables are in fixed point, 0 for float

#ifndef CLFRAME_STENCIL_H
#define CLFRAME_STENCIL_H

#include "resample.h"
#include "stencil_plan.h"

static __constant Layout layout = LAYOUT;
static __constant Stencils stencils = STENCILS;

#define RECIPE(job) layout.recipes[stencils.jobs[job].recipe]
#define FEED(job, feed) stencils.jobs[job].feeds[feed]

/// Calls `step(job, argument)` with each job as a constant.
#define FOR_EACH_JOB(step, argument)                                                               \
    step(0, argument);                                                                             \
    if (JOBS > 1) {                                                                                \
        step(1, argument);                                                                         \
    }                                                                                              \
    if (JOBS > 2) {                                                                                \
        step(2, argument);                                                                         \
    }

/// The planes of the work-group's picture.
typedef struct {
    PlanPointer plan;
    SourceRows sources[MAX_PLANES];
    Rows destinations[MAX_PLANES];
} Pictures;

INLINE Pictures find_pictures(SOURCE_PARAMETERS, FRAME_PARAMETERS(destination), Table tables) {
    Pictures pictures;
    pictures.plan = (PlanPointer)tables;
    UNROLL
    for (int plane = 0; plane < MAX_PLANES; ++plane) {
        pictures.sources[plane] = source_rows(SOURCE, plane, (uint)get_group_id(1));
        pictures.destinations[plane] = plane_rows(FRAME(destination), plane, (uint)get_group_id(1));
    }
    return pictures;
}

INLINE int first_tap(__constant const StencilAxis* axis, int output) {
    return axis->phases == 1 ? output * axis->advance + axis->firsts[0]
                             : (output >> 1) * axis->advance +
                                   ((output & 1) == 0 ? axis->firsts[0] : axis->firsts[1]);
}

INLINE int clamped(int value, int last) {
    return value < 0 ? 0 : (value > last ? last : value);
}

/// The source bytes from a pixel of a feed to the next.
INLINE int feed_stride(int job, int feed) {
    return RECIPE(job).feed_steps[feed] * SOURCE_BYTES;
}

/// The output that is the first of its job in a plane, or -1.
INLINE int first_output_in(int job, int plane) {
    int first = -1;
    UNROLL
    for (int i = OUTPUTS - 1; i >= 0; --i) {
        first = i < RECIPE(job).output_count && stencils.jobs[job].output_planes[i] == plane
                    ? i
                    : first;
    }
    return first;
}

/// One filtered input, by the plan's tables and in its arithmetic.
INLINE float filter_by_tables(int job, int input, const Pictures* pictures, int x, int y) {
    const int index = RECIPE(job).inputs[input].feed;
    const PlanPointer plan = pictures->plan;
    const Feed feed = plan->jobs[job].feeds[index];
    const SourceRows rows = pictures->sources[FEED(job, index).plane];
    const Table down = weights_down(plan, feed.down, y);
    const Table across = weights_across(plan, feed.across, x);
    __global const uchar* column = source_row(rows, firsts(plan, feed.down)[y]) +
                                   firsts(plan, feed.across)[x] * feed_stride(job, index) +
                                   RECIPE(job).inputs[input].offset * SOURCE_BYTES;
    int whole = 0;
    float value = EMPTY_SUM;
    NO_UNROLL
    for (int i = 0; i < feed.across.taps; ++i, column += feed_stride(job, index)) {
        int column_whole = column_rounding(layout.source);
        float column_value = EMPTY_SUM;
        __global const uchar* at = column;
        NO_UNROLL
        for (int j = 0; j < feed.down.taps; ++j, at += rows.pitch_bytes) {
            const int sample = (int)(load_aligned(at, SOURCE_BYTES) >> layout.source.shift &
                                     code_mask(layout.source));
            column_whole += sample * fixed_weight(down, FIXED ? j : 0, 1);
            column_value = fma((float)sample, as_float(down[FIXED ? 0 : j]), column_value);
        }
        whole += (column_whole >> layout.source.bits) * fixed_weight(across, FIXED ? i : 0, BLOCK);
        value = fma(column_value, as_float(across[FIXED ? 0 : i * BLOCK]), value);
    }
    return FIXED ? (float)whole : value;
}

/// Makes the outputs of one place outside the interior.
INLINE void make_edge_pixel(int job, const Pictures* pictures, int x, int y) {
    Floats inputs[INPUTS];
    UNROLL
    for (int i = 0; i < INPUTS; ++i) {
        inputs[i] = i < RECIPE(job).input_count ? filter_by_tables(job, i, pictures, x, y) : 0.0f;
    }
    UNROLL
    for (int i = 0; i < OUTPUTS; ++i) {
        const Output output = RECIPE(job).outputs[i];
        if (i < RECIPE(job).output_count) {
            store_aligned(
                row_of(pictures->destinations[stencils.jobs[job].output_planes[i]], y) +
                    (x * output.step + output.offset) * layout.destination.bytes,
                first_lane(make_sample(inputs, output, pictures->plan->jobs[job].blends[i],
                                       layout.source, layout.destination, 0)),
                layout.destination.bytes);
        }
    }
}

#endif
