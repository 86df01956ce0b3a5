// remap: warp.cl with the positions in a map, which is the second source. The map has two floats,
// or 8 bytes, for the centre of each destination pixel. A subsampled sample may lie between
// centres, and its position is interpolated linearly from its neighbours'.

#include "resample/warp_taps.h"

typedef struct {
    SourceRows map;
    int width;
    int height;
    Grid grid;
} Positions;

INLINE Positions find_positions(ITEM_PARAMETERS, WarpingPointer warping, WarpJobPointer job) {
    const Positions positions = {operand_rows(ITEM, 2, 0), warping->map_width, warping->map_height,
                                 job->to_position};
    return positions;
}

INLINE Position map_entry(const Positions* by, Ints x, int y) {
    __global const uchar* row = source_row(by->map, y);
#if LANES == 16
    Position at = {as_floats(gather_words(row, x * 8)), as_floats(gather_words(row + 4, x * 8))};
#else
    Position at = {as_float(load_sample(row + 8 * x, 4)),
                   as_float(load_sample(row + 8 * x + 4, 4))};
#endif
    return at;
}

/// map_entry() with wider loads, where the lanes are consecutive. They are, except at a row's end.
INLINE Position map_entries(const Positions* by, Ints x, int y) {
    __global const uchar* first = source_row(by->map, y) + 8 * first_lane(x);
#if LANES == 16
    if (x.sf == x.s0 + 15) {
        // Prefetches the two cache lines that these lanes read in the next tile.
        fetch_line(first + 8 * WARP_TILE_WIDTH);
        fetch_line(first + 8 * WARP_TILE_WIDTH + 64);
        const Floats low = load_floats((__global const float*)first);
        const Floats high = load_floats((__global const float*)first + 16);
        const Position at = {(Floats)(low.even, high.even), (Floats)(low.odd, high.odd)};
        return at;
    }
#else
    if (ALIGNMENT >= ALIGNED_SOURCES) {
        const float2 both = *(__global const float2*)first;
        const Position at = {both.x, both.y};
        return at;
    }
#endif
    return map_entry(by, x, y);
}

INLINE Floats along_line(Floats from, Floats to, Floats share) {
    return share == 0.0f ? from : (share == 1.0f ? to : fused(to - from, share, from));
}

INLINE Position between(Position from, Position to, Floats share) {
    const Position at = {along_line(from.x, to.x, share), along_line(from.y, to.y, share)};
    return at;
}

/// The position of a subsampled sample.
INLINE Position interpolated(const Positions* by, Ints x, int y) {
    const Floats column = to_floats(x) * by->grid.scales[0] + (by->grid.offsets[0] - 0.5f);
    const float line = (float)y * by->grid.scales[1] + (by->grid.offsets[1] - 0.5f);
    const Ints left = clamped(truncated(column), 0, max(by->width - 2, 0));
    const int top = clamp((int)line, 0, max(by->height - 2, 0));
    Position rows[2];
    UNROLL_ON_GPU
    for (int i = 0; i < 2; ++i) {
        const int row = min(top + i, by->height - 1);
        rows[i] = map_entry(by, left, row);
        // Prefetches for the next tile. At 2:1, a sample spans 16 bytes of the map.
        UNROLL
        for (int line_bytes = 0; line_bytes < 16 * LANES; line_bytes += 64) {
            fetch_line(source_row(by->map, row) + 8 * first_lane(left) + 16 * WARP_TILE_WIDTH +
                       line_bytes);
        }
        if (in_any_lane(column != to_floats(left))) {
            rows[i] = between(rows[i], map_entry(by, clamped(left + 1, 0, by->width - 1), row),
                              column - to_floats(left));
        }
    }
    return between(rows[0], rows[1], (Floats)(line - (float)top));
}

/// The source positions of column `x` in `count` rows from `y` on, which may go past the last.
LATE void locate(const Positions* by, Ints x, int y, int count, Position at[]) {
    if (by->grid.scales[0] * by->grid.scales[1] == 1.0f) {
        UNROLL
        for (int i = 0; i < count; ++i) {
            at[i] = map_entries(by, x, min(y + i, by->height - 1));
        }
        return;
    }
    UNROLL_ON_GPU
    for (int i = 0; i < count; ++i) {
        at[i] = interpolated(by, x, y + i);
    }
}

#include "resample/warp.h"

__kernel IN_GROUPS void KERNEL(ITEM_PARAMETERS, CallValues call) {
    __local WarpMemory memory[LOCAL_BYTES / sizeof(WarpMemory)];
    warp_tile(ITEM, call, memory);
}
