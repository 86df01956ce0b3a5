// A CPU's fast path for reading a warp's taps. Where the taps of all 16 lanes lie inside the
// picture, each lane loads a row of its taps as a few words. The hardware cannot predict those
// addresses, so a tile starts by prefetching its source.

#pragma once

#include "resample/warp_taps.h"

typedef uint4 WarpMemory;

/// A plane, and the number of columns and rows in which an output's first tap may lie.
typedef struct {
    SourceRows rows;
    uint columns;
    uint lines;
} NearTaps;

INLINE NearTaps bring_near(const Sampler* by, int feed, SourceRows rows, const float2 corners[4],
                           __local WarpMemory* memory) {
    (void)memory;
    const WarpFeed own = by->job->feeds[feed];
    const int pixel_bytes =
        by->warping->formats.recipes[by->job->recipe].feed_steps[feed] * formats.source.bytes;
    const int4 read = footprint(by, own, corners);
    // Nothing is prefetched for a footprint of over 8 pixels for each output. A cache line has 64
    // bytes.
    if ((read.z - read.x) * (read.w - read.y) <= 8 * WARP_TILE_WIDTH * WARP_TILE_HEIGHT) {
        NO_UNROLL
        for (int y = read.y; y < read.w; ++y) {
            NO_UNROLL
            for (int at = read.x * pixel_bytes; at < read.z * pixel_bytes + 63; at += 64) {
                fetch_line(source_row(rows, y) + at);
            }
        }
    }
    // A row of taps is read in whole words, which may go up to 3 bytes past the last tap, so the
    // last columns are left out. Offsets have 31 bits, so a larger plane has no near taps at all.
    const int spare = (-tap_count(by) * pixel_bytes & 3) + pixel_bytes - 1;
    const int columns = own.width - tap_count(by) + 1 - spare / max(pixel_bytes, 1);
    const bool is_small = (ulong)rows.pitch_bytes * (ulong)own.height <= INT_MAX;
    const NearTaps near = {rows, is_small ? max(columns, 0) : 0,
                           max(own.height - tap_count(by) + 1, 0)};
    return near;
}

INLINE bool are_near(const NearTaps* near, const Taps* taps) {
    return !in_any_lane(as_uints(taps->across.first) >= near->columns ||
                        as_uints(taps->down.first) >= near->lines);
}

/// The samples of every tap of one row.
INLINE void read_near(RecipePointer recipe, int feed, const NearTaps* near, const Taps* taps,
                      int count, int row, Floats samples[MOST_TAPS][MAX_INPUTS]) {
    const int bytes = formats.source.bytes;
    const int step = recipe->feed_steps[feed];
    const Ints offsets =
        taps->down.first * (int)near->rows.pitch_bytes + taps->across.first * (step * bytes);
    __global const uchar* base = source_row(near->rows, row);
    const int word_count = (count * step * bytes + 3) / 4;
    Uints words[MOST_TAPS * MAX_INPUTS];
    UNROLL
    for (int word = 0; word < word_count; word += 2) {
        if (word + 1 < word_count) {
            gather_two_words(base + 4 * word, offsets, words + word);
        } else {
            words[word] = gather_words(base + 4 * word, offsets);
        }
    }
    UNROLL
    for (int i = 0; i < count * MAX_INPUTS; ++i) {
        if (reads_feed(recipe, i % MAX_INPUTS, feed)) {
            const int at = (i / MAX_INPUTS * step + recipe->inputs[i % MAX_INPUTS].offset) * bytes;
            samples[i / MAX_INPUTS][i % MAX_INPUTS] =
                decode(words[at / 4] >> 8 * (at % 4), formats.source);
        }
    }
}
