// What mirror.cl and rotate.cl share.

#ifndef CLFRAME_MOVES_H
#define CLFRAME_MOVES_H

#include "row_work.h"

/// With constant indexes, moving these bytes compiles to shuffles.
typedef union {
    uchar16 vector;
    uchar at[16];
} Bytes;

/// One work-item's plane.
typedef struct {
    Work work;
    SourceRows from;
    Rows to;
    MovedPlane plane;
    int across;
    int down;
    int packed_luma;
    int packed_pixels;
} Mover;

INLINE Mover find_mover(Extents extents, SOURCE_PARAMETERS, FRAME_PARAMETERS(destination),
                        Move move) {
    Mover mover;
    mover.work = find_work(extents);
    const int part = mover.work.part;
    mover.from = source_rows(SOURCE, part, mover.work.picture);
    mover.to = plane_rows(FRAME(destination), part, mover.work.picture);
    const MovedPlane first = move.planes[0];
    const MovedPlane later = move.planes[1];
    mover.plane.element_bytes = part == 0 ? first.element_bytes : later.element_bytes;
    mover.plane.width = part == 0 ? first.width : later.width;
    mover.plane.height = part == 0 ? first.height : later.height;
    mover.plane.straight_end = part == 0 ? first.straight_end : later.straight_end;
    mover.plane.reversed_start = part == 0 ? first.reversed_start : later.reversed_start;
    mover.across = move.across;
    mover.down = move.down;
    mover.packed_luma = move.packed_luma;
    mover.packed_pixels = move.packed_pixels;
    return mover;
}

/// For `index` of `count` in the destination.
INLINE int source_index(int order, int index, int count) {
    const int opposite = count - 1 - index;
    return PICK(order, index, opposite, min(index, opposite));
}

#endif
