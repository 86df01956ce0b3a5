// What the tuned resize kernels share. Each work-group makes one tile of one job in one picture.
//
// The host defines:
//   LAYOUT        the initialiser of the Layout
//   SOURCE_BYTES  the size of a source sample
//   FIXED         1 for fixed-point arithmetic, 0 for float
//   WORDS         the words of weights of every axis, or 0 to read them from the plan
//   TILE_ROWS     the height of a tile
//   SPAN          the most samples that a tile may read from a row of a feed

#ifndef CLFRAME_RESIZE_TILES_H
#define CLFRAME_RESIZE_TILES_H

#include "resample.h"

static __constant Layout layout = LAYOUT;

/// A sample between the two passes.
#if FIXED
typedef short Middle;
#else
typedef float Middle;
#endif

enum { TAPS_PER_WORD = FIXED ? 2 : 1 };

/// In the outputs of its job.
typedef struct {
    int job;
    int left;
    int right;
    int top;
    int bottom;
} Tile;

INLINE Tile find_tile(PlanPointer plan, int index) {
    int job = 0;
    int skipped = 0;
    UNROLL
    for (int earlier = 0; earlier < MAX_JOBS - 1; ++earlier) {
        if (earlier + 1 < layout.job_count && index >= plan->jobs[earlier].tiles_end) {
            job = earlier + 1;
            skipped = plan->jobs[earlier].tiles_end;
        }
    }
    __global const JobPlan* sizes = &plan->jobs[job];
    const int band = (int)((uint)(index - skipped) / (uint)sizes->tiles_across);
    const int left = (index - skipped - band * sizes->tiles_across) * sizes->tile_width;
    const Tile tile = {job, left, min(left + sizes->tile_width, sizes->width), band * TILE_ROWS,
                       min((band + 1) * TILE_ROWS, sizes->height)};
    return tile;
}

/// Whether `tile` belongs to `job`. Looping over the jobs with this makes `job` a constant.
INLINE bool is_job(Tile tile, int job) {
    return job < layout.job_count && tile.job == job;
}

INLINE bool reads_feed(int job, int input, int feed) {
    return input < layout.jobs[job].input_count && layout.jobs[job].inputs[input].feed == feed;
}

/// Tells the compiler the number of words, where the host has.
INLINE Axis known(Axis axis) {
    axis.words = WORDS != 0 ? WORDS : axis.words;
    return axis;
}

/// The end of the samples that a tile reads from each row of a feed.
INLINE int footprint_end(PlanPointer plan, Axis across, Tile tile, Feed feed) {
    return (firsts(plan, across)[tile.right - 1] + across.taps) * feed.step;
}

/// Whether a job's outputs are stored together, as one pixel of at most 32 bits.
INLINE bool packs_pixels(int job) {
    return layout.jobs[job].pixel_bytes != 0 && layout.jobs[job].pixel_bytes <= 4;
}

INLINE Uints make_pixel(int job, const Floats inputs[MAX_INPUTS], const Blend blends[MAX_OUTPUTS]) {
    Uints pixel = 0;
    UNROLL
    for (int i = 0; i < MAX_OUTPUTS; ++i) {
        const Output output = layout.jobs[job].outputs[i];
        if (i < layout.jobs[job].output_count) {
            pixel |= make_sample(inputs, output, blends[i], layout.source, layout.destination)
                     << (8 * output.offset * layout.destination.bytes);
        }
    }
    return pixel;
}

/// A private copy, which stores to the picture cannot be suspected of changing.
INLINE void read_blends(PlanPointer plan, int job, Blend blends[MAX_OUTPUTS]) {
    UNROLL
    for (int i = 0; i < MAX_OUTPUTS; ++i) {
        blends[i] = plan->jobs[job].blends[i];
    }
}

#endif
