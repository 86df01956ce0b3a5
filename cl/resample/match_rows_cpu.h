// match_rows.cl for a CPU. A work-item transposes its band of rows into a ring of pairs, just ahead
// of the outputs that read them, and transposes the outputs back.

#pragma once

#include "memory/lanes.h"

enum { QUARTER_BYTES = 16, BLOCK_PAIRS = QUARTER_BYTES / 2 };

typedef struct {
    __global const uchar* top;
    __global const uchar* end; ///< Of the last row that the item reads.
    uint pitch_bytes;
    int last_row; ///< The lanes below it repeat it.
} Band;

/// The bytes from `end` on have no weight, and may not exist.
STEP uint4 load_last_words(__global const uchar* at, __global const uchar* end) {
    uchar bytes[QUARTER_BYTES];
    NO_UNROLL
    for (int i = 0; i < QUARTER_BYTES; ++i) {
        bytes[i] = at + i < end ? at[i] : 0;
    }
    return as_uint4(LOAD(uchar16, __private, bytes));
}

INLINE uint4 load_row(const Band* band, int row, int x_bytes, bool is_near_end) {
    __global const uchar* at =
        band->top + (size_t)min(row, band->last_row) * band->pitch_bytes + x_bytes;
    return is_near_end && at + QUARTER_BYTES > band->end ? load_last_words(at, band->end)
                                                         : load_four_words(at);
}

INLINE Uints byte_of(const Uints* words, int index) {
    return words[index / 4] >> index % 4 * 8 & 255;
}

/// Puts BLOCK_PAIRS pairs, from `pair` on, into the ring.
INLINE void load_block(const Band* band, int pair, bool is_near_end, __local Uints* ring) {
    Uints words[4 * MAX_COMPONENTS];
    UNROLL
    for (int part = 0; part < formats.step; ++part) {
        const int x = 2 * pair * formats.step + part * QUARTER_BYTES;
        UNROLL
        for (int row = 0; row < 4; ++row) {
            words[4 * part + row] = (Uints)(load_row(band, row, x, is_near_end),
                                            load_row(band, row + 4, x, is_near_end),
                                            load_row(band, row + 8, x, is_near_end),
                                            load_row(band, row + 12, x, is_near_end));
        }
        transpose_quarters(words + 4 * part);
    }
    UNROLL
    for (int i = 0; i < BLOCK_PAIRS * formats.channels; ++i) {
        const int at =
            i / formats.channels * 2 * formats.step + formats.offsets[i % formats.channels];
        ring[(pair & (RING_PAIRS - 1)) * formats.channels + i] =
            byte_of(words, at) | byte_of(words, at + formats.step) << 16;
    }
}

STEP void load_last_block(const Band* band, int pair, __local Uints* ring) {
    load_block(band, pair, true, ring);
}

/// Gives each channel's byte of one output.
INLINE void filter_output(__local const Uints* ring, int first, Table weights,
                          const RowFilter* filter, Uints bytes[3]) {
    Ints highs[3] = {0, 0, 0};
    Ints lows[3] = {0, 0, 0};
    NO_UNROLL
    for (int word = 0; word < filter->words; ++word, weights += 1 + formats.has_lows) {
        __local const Uints* pairs = ring + ((first + word) & (RING_PAIRS - 1)) * formats.channels;
        UNROLL
        for (int i = 0; i < formats.channels; ++i) {
            highs[i] += dot_pairs(pairs[i], (uint)weights[0]);
            if (formats.has_lows != 0) {
                lows[i] += dot_pairs(pairs[i], (uint)weights[1]);
            }
        }
    }
    UNROLL
    for (int i = 0; i < formats.channels; ++i) {
        bytes[i] = rounded_byte(highs[i], lows[i], filter);
    }
}

/// `words` has 16 outputs from `x` on, four in each word.
INLINE void store_outputs(Uints words[4], Rows to, int x, int last_row) {
    transpose_quarters(words);
    UNROLL
    for (int row = 0; row < BAND_ROWS; ++row) {
        const Uints own = words[row % 4];
        if (row <= last_row) {
            STORE(uchar16, __global, row_of(to, row) + x,
                  as_uchar16(PICK4(row / 4, own.s0123, own.s4567, own.s89ab, own.scdef)));
        }
    }
}

STEP void filter_band(const Band* given, __global const RowFilter* tables, const Rows planes[3],
                      __local Uints* ring) {
    const Band band = *given;
    const RowFilter filter = *tables;
    const Table firsts = firsts_of(tables);
    const long bytes_to_end = band.end - (band.top + (size_t)band.last_row * band.pitch_bytes);
    Uints words[3][4];
    int loaded = firsts[0] & -BLOCK_PAIRS;
    NO_UNROLL
    for (int x = 0; x < ((filter.outputs + 15) & -16); ++x) {
        const int output = min(x, filter.outputs - 1);
        const int first = firsts[output];
        NO_UNROLL
        for (; loaded < first + filter.words; loaded += BLOCK_PAIRS) {
            if (2 * (loaded + BLOCK_PAIRS) * formats.step <= bytes_to_end) {
                load_block(&band, loaded, false, ring);
            } else {
                load_last_block(given, loaded, ring);
            }
        }
        Uints bytes[3];
        filter_output(ring, first, weights_of(&filter, firsts, output), &filter, bytes);
        UNROLL
        for (int i = 0; i < formats.channels; ++i) {
            words[i][x >> 2 & 3] =
                ((x & 3) != 0 ? words[i][x >> 2 & 3] : (Uints)0) | bytes[i] << (x & 3) * 8;
            if ((x & 15) == 15) {
                store_outputs(words[i], planes[i], x - 15, band.last_row);
            }
        }
    }
}

__kernel void KERNEL(ITEM_PARAMETERS) {
    __local Uints ring[RING_PAIRS * 3];
    __global const RowFilter* filter = (__global const RowFilter*)item_tables(tables, items);
    const int top = (int)get_group_id(0) * BAND_ROWS;
    const int layer = (int)get_group_id(2);
    if (top >= filter->rows) {
        return;
    }
    const SourceRows from = source_rows(ITEM, filter->planes[layer]);
    const Band band = {source_row(from, filter->top + top),
                       source_row(from, filter->top + filter->rows - 1) + filter->source_row_bytes,
                       from.pitch_bytes, min(filter->rows - top, BAND_ROWS) - 1};
    Rows planes[3];
    UNROLL
    for (int i = 0; i < formats.channels; ++i) {
        planes[i] = destination_rows(ITEM, layer + i);
        planes[i].top = row_of(planes[i], top);
    }
    filter_band(&band, filter, planes, ring);
}
