// A GPU's fast path for reading a warp's taps. Neighbouring outputs read different rows, which the
// cache serves slowly, so a work-group first copies the source under its tile to local memory. That
// rectangle is estimated from the tile's corners, and an output whose taps lie outside it reads
// global memory instead.

#pragma once

#include "memory/shifted_chunks.h"
#include "resample/warp_taps.h"

typedef uint4 WarpMemory;

/// The copy. An output's first tap may lie in `columns` by `lines` pixels from (`left`, `top`).
typedef struct {
    int at_bytes; ///< Of the pixel (`left`, `top`), in local memory.
    int pitch_bytes;
    int left;
    int top;
    uint columns;
    uint lines;
    __local const uchar* memory;
} NearTaps;

INLINE void copy_chunks(SourceRows rows, int row_bytes, int chunks, int lines, int pitch_chunks,
                        __local WarpMemory* to) {
    const int item = (int)get_local_id(0);
    // Eight neighbouring work-items copy 128 consecutive bytes, the size of a cache line.
    const int across = min(GROUP_SIZE, 8);
    NO_UNROLL
    for (int x = item % across; x < chunks; x += across) {
        UNROLL_A_FEW
        for (int y = item / across; y < lines; y += GROUP_SIZE / across) {
            __global const uchar* at = source_row(rows, y) + 16 * x;
            Chunk chunk;
            if (ALIGNMENT >= ALIGNED_SOURCES) {
                chunk = load_aligned_chunk(at);
            } else {
                read_shifted_words(chunk.words, at, 4, min(row_bytes - 16 * x, 16));
            }
            to[y * pitch_chunks + x] = chunk_of(chunk.words);
        }
    }
}

INLINE NearTaps bring_near(const Sampler* by, int feed, SourceRows rows, const float2 corners[4],
                           __local WarpMemory* memory) {
    const WarpFeed own = by->job->feeds[feed];
    __global const Recipe* recipe = &by->warping->formats.recipes[by->job->recipe];
    const int pixel_bytes = recipe->feed_steps[feed] * formats.source.bytes;
    const int room = LOCAL_BYTES / 16 / formats.most_feeds;
    const int4 read = footprint(by, own, corners);
    const int left = read.x;
    const int top = read.y;
    const int right = read.z;
    const int skipped_bytes = left * pixel_bytes & -16;
    const int chunks = (right * pixel_bytes - skipped_bytes + 15) / 16;
    // An odd pitch spreads the rows over the banks.
    const int pitch_chunks = chunks | 1;
    int lines = read.w - top;
    if (lines * pitch_chunks > room) {
        // Only the rows that fit are copied. If those are under half, the picture shrinks so much
        // that most of a copy would go unread, and none is made.
        lines = lines * pitch_chunks > 2 * room ? 0 : room / pitch_chunks;
    }
    rows.top = source_row(rows, top) + skipped_bytes;
    copy_chunks(rows, own.width * pixel_bytes - skipped_bytes, chunks, lines, pitch_chunks,
                memory + feed * room);
    const NearTaps near = {16 * feed * room + left * pixel_bytes - skipped_bytes,
                           16 * pitch_chunks,
                           left,
                           top,
                           max(right - left - tap_count(by) + 1, 0),
                           max(lines - tap_count(by) + 1, 0),
                           (__local const uchar*)memory};
    return near;
}

INLINE bool are_near(const NearTaps* near, const Taps* taps) {
    return (uint)taps->across.first - (uint)near->left < near->columns &&
           (uint)taps->down.first - (uint)near->top < near->lines;
}

INLINE uint load_local(__local const uchar* at, int bytes) {
    return bytes == 1 ? *at : (bytes == 2 ? *(__local const ushort*)at : *(__local const uint*)at);
}

/// The samples of every tap of one row.
INLINE void read_near(RecipePointer recipe, int feed, const NearTaps* near, const Taps* taps,
                      int count, int row, Floats samples[MOST_TAPS][MAX_INPUTS]) {
    const Coding coding = formats.source;
    const int pixel_bytes = recipe->feed_steps[feed] * coding.bytes;
    __local const uchar* first =
        near->memory + (near->at_bytes + (taps->down.first - near->top + row) * near->pitch_bytes +
                        (taps->across.first - near->left) * pixel_bytes);
    const bool is_one_load = pixel_bytes > coding.bytes && (pixel_bytes == 2 || pixel_bytes == 4);
    UNROLL
    for (int i = 0; i < count * MAX_INPUTS; ++i) {
        if (reads_feed(recipe, i % MAX_INPUTS, feed)) {
            __local const uchar* pixel = first + i / MAX_INPUTS * pixel_bytes;
            const int within = recipe->inputs[i % MAX_INPUTS].offset * coding.bytes;
            const uint stored = is_one_load ? load_local(pixel, pixel_bytes) >> 8 * within
                                            : load_local(pixel + within, coding.bytes);
            samples[i / MAX_INPUTS][i % MAX_INPUTS] = decode_quickly(stored, coding);
        }
    }
}
