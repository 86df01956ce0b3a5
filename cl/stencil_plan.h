// A resize whose taps repeat, as the stencil kernels read it. The host includes this file too.
//
// Most conversions, and resizes by 2, weigh the same few neighbours again and again by small
// fractions such as 1/4 and 3/4. Their sums are exact in every arithmetic, so a kernel that is
// compiled for those weights may add them in any order and still gives the plan's bytes. Outputs
// outside the *interior*, where the weights differ or the rows end, follow the plan's tables.

#ifndef CLFRAME_STENCIL_PLAN_H
#define CLFRAME_STENCIL_PLAN_H

#include "resize_plan.h"

#ifdef __cplusplus
namespace clframe::detail::wire {
#endif

enum { MOST_PHASES = 2, MOST_STENCIL_TAPS = 4 };

/// The outputs that the CPU shape makes in one step.
enum { STENCIL_RUN = 32 };

/// The work-items of the GPU shape that make cells side by side.
enum { SEGMENT = 32 };

/// Output i starts at source sample `i / phases * advance + firsts[i % phases]`.
typedef struct {
    int phases;
    int advance;
    int taps;
    int bits; ///< The weights of a phase are whole, not negative, and sum to 2^bits.
    int firsts[MOST_PHASES];
    int weights[MOST_PHASES][MOST_STENCIL_TAPS];
} StencilAxis;

typedef struct {
    int plane;
    StencilAxis down; ///< Rows beyond the plane repeat its first or last.
    StencilAxis across;
} StencilFeed;

typedef struct {
    int recipe;
    int pixels_across; ///< That share one output.
    int pixels_down;
    int keeps_codes; ///< It makes one plane from one like it, and the weighted mean is the result.
    int output_planes[MAX_OUTPUTS];
    StencilFeed feeds[MAX_FEEDS];
} StencilJob;

/// What a stencil kernel is compiled for, beside the Layout.
typedef struct {
    int job_count;
    StencilJob jobs[MAX_JOBS];
} Stencils;

/// A rectangle of outputs, or of cells.
typedef struct {
    int left;
    int top;
    int right;
    int bottom;
} Region;

/// What it is told at each launch.
typedef struct {
    Region interiors[MAX_JOBS];
    Region cells;    ///< The GPU shape's interior; each work-item makes one cell.
    int edge_groups; ///< The work-groups that make the other outputs.
    int band_rows;   ///< Of pixels, for one work-group of the CPU shape.
    int last_rows[MAX_PLANES];
    Blend blends[MAX_JOBS * MAX_OUTPUTS]; ///< For the stencils' whole-number sums.
} StencilLaunch;

#ifdef __cplusplus
} // namespace clframe::detail::wire
#endif

#endif
