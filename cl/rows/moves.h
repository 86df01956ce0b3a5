// What mirror.cl and rotate.cl share.

#pragma once

#include "rows/work.h"
#include "wire/moves.h"

static __constant MoveTuning tuning = TUNING;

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
    PADDING_WORD(unused);
} Mover;

INLINE bool is_inner_plane(int plane) {
    return plane == 1 || plane == 2;
}

INLINE Mover find_mover(ITEM_PARAMETERS, Extents extents, Move move) {
    Mover mover;
    mover.work = find_work(extents, tuning.most_planes);
    mover.from = source_rows(ITEM, mover.work.part);
    mover.to = destination_rows(ITEM, mover.work.part);
    const bool is_inner = is_inner_plane(mover.work.part);
    mover.plane.element_bytes = is_inner ? move.inner.element_bytes : move.outer.element_bytes;
    mover.plane.width = is_inner ? move.inner.width : move.outer.width;
    mover.plane.height = is_inner ? move.inner.height : move.outer.height;
    mover.plane.straight_end = is_inner ? move.inner.straight_end : move.outer.straight_end;
    mover.plane.reversed_start = is_inner ? move.inner.reversed_start : move.outer.reversed_start;
    mover.across = move.across;
    mover.down = move.down;
    mover.packed_luma = move.packed_luma;
    mover.packed_pixels = move.packed_pixels;
    return mover;
}

/// Whether the plane's elements are the tuning's `outer_bytes` long.
INLINE bool has_outer_elements(const Mover* my) {
    return tuning.outer_bytes == tuning.inner_bytes || !is_inner_plane(my->work.part);
}

/// The source index that destination `index` reads, on an axis of `count`.
INLINE int source_index(int order, int index, int count) {
    const int opposite = count - 1 - index;
    return PICK(order, index, opposite, min(index, opposite));
}
