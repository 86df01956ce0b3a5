// Finding the rows whose colours have to be weighed by alpha, for tiles_cpu.h. The source is bytes,
// in one plane.

#pragma once

#include "memory/lanes.h"
#include "resample/tile.h"

/// The next source row to scan, and the last rows so far with an alpha that is not 255, and not 0.
typedef struct {
    int next_row;
    int not_opaque;
    int not_clear;
} AlphaScan;

/// Scans `bytes` of the next row, which are whole pixels, in vectors of 64 bytes.
INLINE void scan_row(AlphaScan* scan, __global const uchar* at, int bytes) {
    Uints all = 0xFFFFFFFFU;
    Uints any = 0;
    NO_UNROLL
    for (int x = 0; bytes >= 64 && x < bytes; x += 64) {
        __global const uchar* next = at + min(x, bytes - 64);
        const Uints words = (Uints)(as_uint4(LOAD(uchar16, __global, next)),
                                    as_uint4(LOAD(uchar16, __global, next + 16)),
                                    as_uint4(LOAD(uchar16, __global, next + 32)),
                                    as_uint4(LOAD(uchar16, __global, next + 48)));
        all &= words;
        any |= words;
    }
    // A row that is shorter than a vector counts as mixed without a scan. Weighing is right for any
    // alpha, and costs little there.
    const bool is_short = bytes < 64;
    if (is_short || in_any_lane((~all & alpha_bits(&formats)) != 0)) {
        scan->not_opaque = scan->next_row;
    }
    if (is_short || in_any_lane((any & alpha_bits(&formats)) != 0)) {
        scan->not_clear = scan->next_row;
    }
}

/// Whether the source of a tile's rows from `top` to `bottom` is neither opaque nor clear
/// throughout.
INLINE bool reads_mixed_alpha(AlphaScan* scan, const Tile* tile, int top, int bottom) {
    const Feed feed = tile->job->feeds[0];
    const Table rows = firsts(tile->resampling, feed.down);
    const int left = firsts(tile->resampling, feed.across)[tile->left] * formats.alpha_step;
    const int right = footprint_end(tile, feed.across) * formats.alpha_step;
    NO_UNROLL
    for (int y = top; y < bottom; ++y) {
        NO_UNROLL
        for (scan->next_row = max(scan->next_row, rows[y]);
             scan->next_row < rows[y] + feed.down.taps; ++scan->next_row) {
            scan_row(scan, source_row(tile->feeds[0], scan->next_row) + left, right - left);
        }
    }
    return min(scan->not_opaque, scan->not_clear) >= rows[top];
}
