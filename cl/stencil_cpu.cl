// The stencil kernel for CPUs. A work-group is one work-item, which makes a band of rows, all jobs
// in step so that they share the source in the core's cache. Each lane makes one output, straight
// from the source rows, STENCIL_RUN outputs in a step. Samples are aligned to their size.

#include "store_pixels.h"

#include "stencil.h"

#include "stencil_cpu_taps.h"

typedef struct {
    const Pictures* pictures;
    const StencilLaunch* launch;
    int y; ///< In pixels.
} Line;

/// What stays the same along one row of a job.
typedef struct {
    __global const uchar* sources[FEEDS][TAPS_DOWN];
    int weights[FEEDS][TAPS_DOWN];
    __global uchar* destinations[MAX_PLANES];
    Blend blends[OUTPUTS];
} Row;

INLINE Row find_row(int job, const Line* line, int y) {
    Row row;
    UNROLL
    for (int i = 0; i < FEEDS * TAPS_DOWN; ++i) {
        const int feed = i / TAPS_DOWN;
        const int tap = i % TAPS_DOWN;
        __constant const StencilAxis* down = &FEED(job, feed).down;
        const int plane = FEED(job, feed).plane;
        if (feed < RECIPE(job).feed_count) {
            row.sources[feed][tap] =
                source_row(line->pictures->sources[plane],
                           clamped(first_tap(down, y) + tap, line->launch->last_rows[plane]));
            row.weights[feed][tap] = down->taps == 1 ? 1 : down->weights[y % down->phases][tap];
        }
    }
    UNROLL
    for (int plane = 0; plane < MAX_PLANES; ++plane) {
        row.destinations[plane] = row_of(line->pictures->destinations[plane], y);
    }
    UNROLL
    for (int i = 0; i < OUTPUTS; ++i) {
        row.blends[i] = line->launch->blends[job * MAX_OUTPUTS + i];
    }
    return row;
}

/// Where the source of the run that starts at `x` lies in a feed's rows.
INLINE size_t run_offset(int job, int feed, size_t x) {
    const size_t periods = x / (size_t)FEED(job, feed).across.phases;
    return periods * (size_t)(FEED(job, feed).across.advance * feed_stride(job, feed));
}

/// Makes 16 outputs, from `lane` on, of the run that starts at `x`.
INLINE void make_lanes(int job, const Row* row, size_t x, int lane) {
    Floats inputs[INPUTS];
    UNROLL
    for (int i = 0; i < INPUTS; ++i) {
        const int feed = RECIPE(job).inputs[i].feed;
        if (i < RECIPE(job).input_count) {
            inputs[i] = to_floats(weigh_input(job, i, row->sources[feed], row->weights[feed],
                                              run_offset(job, feed, x), lane));
        }
    }
    UNROLL
    for (int plane = 0; plane < MAX_PLANES; ++plane) {
        Floats channels[MAX_OUTPUTS];
        UNROLL
        for (int i = 0; i < OUTPUTS; ++i) {
            const Output output = RECIPE(job).outputs[i];
            if (i < RECIPE(job).output_count && stencils.jobs[job].output_planes[i] == plane) {
                channels[output.offset] = blended(inputs, output, row->blends[i]);
            }
        }
        if (first_output_in(job, plane) >= 0) {
            const int step = RECIPE(job).outputs[first_output_in(job, plane)].step;
            store_pixels(row->destinations[plane] + (x + lane) * step * layout.destination.bytes,
                         channels, step, layout.destination);
        }
    }
}

/// The rows that the previous output row did not read come from memory, which is asked early.
INLINE void fetch_ahead(int job, const Row* row, size_t x) {
    enum { DISTANCE_BYTES = 1024 };
    UNROLL
    for (int i = 0; i < FEEDS * TAPS_DOWN; ++i) {
        const int feed = i / TAPS_DOWN;
        const int from_last = FEED(job, feed).down.taps - 1 - i % TAPS_DOWN;
        if (feed < RECIPE(job).feed_count && from_last >= 0 &&
            from_last < FEED(job, feed).down.advance) {
            for (size_t at = 0; at < run_offset(job, feed, STENCIL_RUN); at += 64) {
                fetch_line(row->sources[feed][i % TAPS_DOWN] + run_offset(job, feed, x) + at +
                           DISTANCE_BYTES);
            }
        }
    }
}

INLINE void make_run(int job, const Row* row, size_t x) {
    fetch_ahead(job, row, x);
#if X86_BITS != 0
    if (fits_short_lanes(job)) {
        __global uchar* at =
            row->destinations[stencils.jobs[job].output_planes[0]] + x * feed_stride(job, 0);
        UNROLL
        for (int sample = 0; sample < STENCIL_RUN * feed_stride(job, 0); sample += 32) {
            STORE(uchar32, __global, at + sample,
                  weigh_in_short_lanes(job, row->sources[0], row->weights[0], run_offset(job, 0, x),
                                       sample));
        }
        return;
    }
#endif
    make_lanes(job, row, x, 0);
    make_lanes(job, row, x, 16);
}

INLINE void make_row(int job, const Line* line) {
    const int y = line->y / stencils.jobs[job].pixels_down;
    const int width = line->pictures->plan->jobs[job].width;
    if (line->y % stencils.jobs[job].pixels_down != 0) {
        return;
    }
    const Region inside = line->launch->interiors[job];
    const bool crosses_interior = y >= inside.top && y < inside.bottom;
    if (crosses_interior) {
        const Row row = find_row(job, line, y);
        // A first and a last run overlap the others, which start on a multiple of their length.
        const int body = (inside.left + STENCIL_RUN - 1) & -STENCIL_RUN;
        const int tail = inside.right & -STENCIL_RUN;
        const int starts[3] = {inside.left, body, inside.right - STENCIL_RUN};
        const int ends[3] = {body, tail, tail < inside.right ? inside.right : 0};
        NO_UNROLL
        for (int part = 0; part < 3; ++part) {
            NO_UNROLL
            for (long x = starts[part]; x < ends[part]; x += STENCIL_RUN) {
                make_run(job, &row, (size_t)x);
            }
        }
    }
    NO_UNROLL
    for (int x = 0; x < width; ++x) {
        if (crosses_interior && x == inside.left) {
            x = inside.right - 1;
        } else {
            make_edge_pixel(job, line->pictures, x, y);
        }
    }
}

STEP void make_band(const Pictures* pictures, const StencilLaunch* launch, int top) {
    // The first job is never subsampled.
    const int bottom = min(top + launch->band_rows, pictures->plan->jobs[0].height);
    NO_UNROLL
    for (Line line = {pictures, launch, top}; line.y < bottom; ++line.y) {
        FOR_EACH_JOB(make_row, &line)
    }
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
stencil_cpu(SOURCE_PARAMETERS, FRAME_PARAMETERS(destination), Table restrict tables,
            StencilLaunch launch) {
    const Pictures pictures = find_pictures(SOURCE, FRAME(destination), tables);
    make_band(&pictures, &launch, (int)get_group_id(0) * launch.band_rows);
}
