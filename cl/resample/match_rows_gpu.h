// match_rows.cl for a GPU. A work-group brings a tile of the source and its weights into local
// memory. Then it makes one run of outputs after another, and each work-item makes four of them in
// one row.

#pragma once

#include "memory/shifted_chunks.h"

#define COLORS (formats.planes * formats.channels)

/// The work-items for each row.
enum { ROW_ITEMS = RUN_OUTPUTS / 4 };

/// The odd pitches start neighbouring rows in different banks.
typedef struct {
    uint2 pairs[BAND_ROWS][TILE_PAIRS + 1]; ///< A pixel has its colours in the low bytes of a word.
    int2 weights[TILE_WEIGHTS];
    uint run[3][BAND_ROWS][ROW_ITEMS + 1];
} Tile;

/// The four pixels of a row from `x` on.
INLINE uint4 load_pixels(__global const uchar* planes[3], int x, int row_bytes) {
    // Pixels beyond the row have no weight.
    const int x_bytes = min(x * formats.step, row_bytes - 1);
    uint words[4];
    UNROLL
    for (int i = 0; i < formats.planes; ++i) {
        read_shifted_words(words + i, planes[i] + x_bytes, formats.step,
                           min(row_bytes - x_bytes, 4 * formats.step));
    }
    uint pixels[4];
    UNROLL
    for (int i = 0; i < 4; ++i) {
        // The byte of `words` that has each colour. Separate planes have a word each, 4 bytes
        // apart.
        const int3 at = (int3)(0, 4, 8) * (formats.planes == 3 ? 1 : 0) + i * formats.step +
                        (int3)(formats.offsets[0], formats.offsets[1], formats.offsets[2]);
        // The selectors put the first two colours together, and then the third after them.
        const uint two =
            pick_bytes(words[at.x / 4], words[at.y / 4], at.x % 4 | (4 + at.y % 4) << 4);
        pixels[i] = pick_bytes(two, words[at.z / 4], 0x10 | (4 + at.z % 4) << 8);
    }
    return (uint4)(pixels[0], pixels[1], pixels[2], pixels[3]);
}

/// It takes all TILE_PAIRS from `origin` on, since a test for the last would keep the loads from
/// overlapping.
INLINE void load_tile(ITEM_PARAMETERS, const RowFilter* filter, int top, int origin,
                      __local Tile* tile) {
    const uint item = (uint)get_local_id(0);
    const int row = item / ROW_ITEMS;
    const int y = filter->top + min(top + row, filter->rows - 1);
    __global const uchar* planes[3];
    UNROLL
    for (int i = 0; i < formats.planes; ++i) {
        planes[i] = source_row(source_rows(ITEM, filter->planes[i]), y);
    }
    UNROLL_ON_GPU
    for (int first = 0; first < TILE_PAIRS; first += 2 * ROW_ITEMS) {
        const int pair = first + 2 * (item % ROW_ITEMS);
        const uint4 pixels = load_pixels(planes, 2 * (origin + pair), filter->source_row_bytes);
        tile->pairs[row][pair] = pixels.lo;
        tile->pairs[row][pair + 1] = pixels.hi;
    }
}

/// Puts each colour of one output into byte `index` of its word.
INLINE void filter_output(__local const uint2* pairs, __local const int* weights,
                          const RowFilter* filter, int index, uint words[3]) {
    int highs[4] = {0, 0, 0, 0};
    int lows[4] = {0, 0, 0, 0};
    UNROLL_A_FEW
    for (int word = 0; word < filter->words; ++word) {
        const int2 parts =
            formats.has_lows != 0 ? ((__local const int2*)weights)[word] : (int2)(weights[word], 0);
        add_weighted_bytes(highs, pairs[word].x, pairs[word].y, parts.x);
        if (formats.has_lows != 0) {
            add_weighted_bytes(lows, pairs[word].x, pairs[word].y, parts.y);
        }
    }
    UNROLL
    for (int i = 0; i < COLORS; ++i) {
        words[i] |= rounded_byte(highs[i], lows[i], filter) << 8 * index;
    }
}

__kernel IN_GROUPS void KERNEL(ITEM_PARAMETERS) {
    __local Tile tile;
    __global const RowFilter* own = (__global const RowFilter*)item_tables(tables, items);
    const RowFilter filter = *own;
    const Table firsts = firsts_of(own);
    const uint item = (uint)get_local_id(0);
    const uint across = (filter.outputs + filter.tile_outputs - 1) / (uint)filter.tile_outputs;
    const int top = (uint)get_group_id(0) / across * BAND_ROWS;
    const int left = (uint)get_group_id(0) % across * filter.tile_outputs;
    // Every item gets the work-groups that the largest needs.
    const int right = top < filter.rows ? min(left + filter.tile_outputs, filter.outputs) : left;
    const int origin = firsts[left];

    UNROLL_A_FEW
    for (int i = item; i < (right - left) * output_words(&filter) / 2; i += GROUP_SIZE) {
        tile.weights[i] = ((__global const int2*)weights_of(&filter, firsts, left))[i];
    }
    if (right > left) {
        load_tile(ITEM, &filter, top, origin, &tile);
    }
    Rows planes[3];
    UNROLL
    for (int i = 0; i < COLORS; ++i) {
        planes[i] = destination_rows(ITEM, i);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    NO_UNROLL
    for (int start = left; start < right; start += RUN_OUTPUTS) {
        const int first = start + item / BAND_ROWS * 4;
        uint words[3] = {0, 0, 0};
        if (first < right) {
            UNROLL_ON_GPU
            for (int i = 0; i < 4; ++i) {
                filter_output(&tile.pairs[item % BAND_ROWS][firsts[first + i] - origin],
                              (__local const int*)tile.weights +
                                  (first + i - left) * output_words(&filter),
                              &filter, i, words);
            }
        }
        // The run is transposed, since a GPU is slow to write parts of a sector of 32 bytes.
        UNROLL
        for (int i = 0; i < COLORS; ++i) {
            tile.run[i][item % BAND_ROWS][item / BAND_ROWS] = words[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        const int row = item / ROW_ITEMS;
        const int x = start + item % ROW_ITEMS * 4;
        if (x < right && top + row < filter.rows) {
            UNROLL
            for (int i = 0; i < COLORS; ++i) {
                *(__global uint*)(row_of(planes[i], top + row) + x) =
                    tile.run[i][row][item % ROW_ITEMS];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
