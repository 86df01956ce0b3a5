// Prefetching on a GPU. A kernel that needs many registers runs too few work-items at once to keep
// the memory busy with their loads alone.

#pragma once

#include "memory/rows.h"
#include "target/words.h"

/// The work-group prefetches a rectangle. `bounds` has its left, top, right and bottom, with left
/// and right in bytes. Eight work-items share a row, and each takes cache lines of 128 bytes.
INLINE void request_rows(SourceRows rows, int4 bounds) {
    if (SHAPE == SHAPE_GPU && REQUESTS_LINES && GROUP_SIZE >= 8) {
        const int item = (int)get_local_id(0);
        NO_UNROLL
        for (int y = bounds.y + item / 8; y < bounds.w; y += GROUP_SIZE / 8) {
            NO_UNROLL
            for (int x = bounds.x + item % 8 * 128; x < bounds.z; x += 8 * 128) {
                request_line(source_row(rows, y) + x);
            }
        }
    }
}
