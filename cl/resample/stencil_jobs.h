// What both shapes of the stencil sampler share. Source samples are unsigned, and each destination
// plane belongs to one job. `job` is a constant throughout.

#pragma once

#include "resample/direct.h"
#include "wire/stencils.h"

static __constant Stencils stencils = TUNING;

#define RECIPE(job) formats.recipes[stencils.jobs[job].recipe]
#define CHAIN(job) (&RECIPE(job).chain)
#define FEED(job, feed) stencils.jobs[job].feeds[feed]

/// Calls `step(job, argument)` for each job.
#define FOR_EACH_JOB(step, argument)                                                               \
    step(0, argument);                                                                             \
    stencils.job_count > 1 ? step(1, argument) : (void)0;                                          \
    stencils.job_count > 2 ? step(2, argument) : (void)0;                                          \
    stencils.job_count > 3 ? step(3, argument) : (void)0

/// Those of the work-group's item.
typedef struct {
    ResamplingPointer resampling;
    Call call;
    SourceRows sources[MAX_PLANES];
    Rows destinations[MAX_PLANES];
} Planes;

INLINE Planes find_planes(ITEM_PARAMETERS, CallValues call) {
    Planes planes;
    planes.resampling = item_resampling(tables, items);
    planes.call.tables = tables;
    planes.call.values = call;
    UNROLL
    for (int plane = 0; plane < MAX_PLANES; ++plane) {
        planes.sources[plane] = source_rows(ITEM, plane);
        planes.destinations[plane] = destination_rows(ITEM, plane);
    }
    return planes;
}

INLINE int first_tap(__constant const StencilAxis* axis, int output) {
    return axis->phases == 1 ? output * axis->advance + axis->firsts[0]
                             : (output >> 1) * axis->advance +
                                   ((output & 1) == 0 ? axis->firsts[0] : axis->firsts[1]);
}

INLINE int row_within(int value, int last) {
    return value < 0 ? 0 : (value > last ? last : value);
}

/// The source bytes from a pixel of a feed to the next.
INLINE int feed_stride(int job, int feed) {
    return RECIPE(job).feed_steps[feed] * formats.source.bytes;
}

INLINE void find_output_rows(int job, const Planes* planes, int y,
                             __global uchar* rows[MAX_OUTPUTS]) {
    UNROLL
    for (int i = 0; i < MAX_OUTPUTS; ++i) {
        rows[i] = row_of(planes->destinations[stencils.jobs[job].output_planes[i]], y);
    }
}

/// The job's values, with the matrix that suits the stencil's whole-number sums.
INLINE StageData stencil_values(int job, const Planes* planes, const StencilLaunch* launch) {
    StageData values = {planes->call, planes->resampling->jobs[job].values};
    UNROLL
    for (int i = 0; i < MAX_OUTPUTS; ++i) {
        values.job.matrix[i] = launch->matrices[job * MAX_OUTPUTS + i];
    }
    return values;
}

/// Makes the outputs of one place outside the interior, by the tables.
INLINE void make_edge_pixel(int job, const Planes* planes, int x, int y) {
    const Filtering by = {planes->resampling, &formats,
                          FIXED ? ARITHMETIC_FIXED : ARITHMETIC_FLOAT};
    const JobPointer own = &planes->resampling->jobs[job];
    Floats pixel[MAX_COMPONENTS];
    UNROLL
    for (int i = 0; i < formats.most_inputs; ++i) {
        const SourceRows rows = planes->sources[FEED(job, RECIPE(job).inputs[i].feed).plane];
        if (i < CHAIN(job)->input_count) {
            pixel[i] = filter_input(&by, own, &RECIPE(job), i, rows, (int2)(x, y));
        }
    }
    const StageData values = {planes->call, own->values};
    __global uchar* rows[MAX_OUTPUTS];
    find_output_rows(job, planes, y, rows);
    run_stages(pixel, (int2)(x, y), CHAIN(job), &values);
    store_pixel(pixel, CHAIN(job), rows, x);
}
