// Asking for memory early. A GPU kernel that needs many registers has too few work-items to keep
// the memory busy with their loads alone.

#pragma once

#include "memory/rows.h"
#include "target/words.h"

/// The work-group asks together. `bounds` has the left, top, right and bottom, across in bytes.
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
