// warp: each destination sample reads the source where a matrix takes its position.
//
//   1. Take the output's position through the item's matrix. With perspective, divide.
//   2. Filter each source plane around that position, on the plane's own grid.
//   3. Take the pixel through the stages, and store it.
//
// This file has step 1, and resample/warp.h the others.

#include "resample/warp_taps.h"

typedef struct {
    WarpMatrix matrix;
    Grid grid;
} Positions;

INLINE Positions find_positions(ITEM_PARAMETERS, WarpingPointer warping, WarpJobPointer job) {
    EACH_SOURCE(UNUSED_SOURCE)
    EACH_DESTINATION(UNUSED_DESTINATION)
    (void)warping;
    const Positions positions = {*(__global const WarpMatrix*)item_details(tables, items),
                                 job->to_position};
    return positions;
}

INLINE Floats apply_row(const float row[3], Position at) {
    return fused(at.y, (Floats)row[1], fused(at.x, (Floats)row[0], (Floats)row[2]));
}

/// The source positions of column `x` in `count` rows from `y` on.
INLINE void locate(const Positions* by, Ints x, int y, int count, Position at[]) {
    Position own[ROWS_TOGETHER];
    UNROLL
    for (int i = 0; i < ROWS_TOGETHER && i < count; ++i) {
        own[i].x = fused(to_floats(x), (Floats)by->grid.scales[0], (Floats)by->grid.offsets[0]);
        // These products and sums are exact in floats, so the grouping of rows changes no position.
        own[i].y =
            (float)y * by->grid.scales[1] + by->grid.offsets[1] + (float)i * by->grid.scales[1];
        at[i].x = apply_row(by->matrix.rows, own[i]);
        at[i].y = apply_row(by->matrix.rows + 3, own[i]);
    }
    if (by->matrix.is_projective != 0) {
        UNROLL
        for (int i = 0; i < ROWS_TOGETHER && i < count; ++i) {
            const Floats depth = apply_row(by->matrix.rows + 6, own[i]);
            const Floats factor = reciprocal(depth);
            // A point on or behind the horizon shows the background. 2^-60 keeps the reciprocal
            // finite.
            at[i].x = depth > 0x1p-60f ? at[i].x * factor : (Floats)FARTHEST;
            at[i].y *= factor;
        }
    }
}

#include "resample/warp.h"

__kernel IN_GROUPS void KERNEL(ITEM_PARAMETERS, CallValues call) {
    __local WarpMemory memory[LOCAL_BYTES / sizeof(WarpMemory)];
    warp_tile(ITEM, call, memory);
}
