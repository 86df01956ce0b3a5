// Dividing work along rows. A picture has one or more *parts*, usually its planes; see Extent in
// wire/rows.h.
//
// In the GPU shape a work-item does one unit of a few rows. Unless rows start on chunks, the host
// has checked that the words which hold their bytes can be read. In the CPU shape a work-item does
// several whole rows, with vectors at any address. The general shape is the GPU's, a byte at a
// time.

#pragma once

#include "memory/items.h"
#include "memory/shifted_chunks.h"
#include "memory/whole_sectors.h"
#include "wire/rows.h"

enum { ROWS_ON_CHUNKS = ALIGNMENT == ALIGNED_ALL };

/// One work-item's rectangle of one part, which may be empty. `left`, `right` and `length` count
/// what the Extent's lengths do.
typedef struct {
    int part;
    int top;
    int bottom;
    int left;
    int right;
    int length;
} Work;

/// Work-groups count through the parts, of which there are at most the constant `most_parts`.
INLINE Work find_work(Extents extents, int most_parts) {
    const Extent* parts = extents.parts;
    const int group = (int)get_group_id(0);
    int part = 0;
    int within = group;
    UNROLL
    for (int i = 1; i < MAX_PLANES; ++i) {
        const bool is_later = i < most_parts && group >= parts[i - 1].groups_end;
        part = is_later ? i : part;
        within = is_later ? group - parts[i - 1].groups_end : within;
    }
    const int rows = PICK_MEMBER(part, parts, rows);
    const int units = PICK_MEMBER(part, parts, units);

    Work work;
    work.part = part;
    work.length = PICK_MEMBER(part, parts, length);
    const int band_rows = PICK_MEMBER(part, parts, band_rows);
    if (SHAPE == SHAPE_CPU) {
        work.top = within * band_rows;
        work.bottom = min(work.top + band_rows, rows);
        work.left = 0;
        work.right = work.length;
    } else {
        const uint unit = (uint)within * (uint)get_local_size(0) + (uint)get_local_id(0);
        // This divides by `units` with a multiplication. The result may be 1 too low, which the
        // test below corrects.
        work.top = (int)mul_hi(unit, PICK_MEMBER(part, parts, reciprocal));
        int index = (int)unit - work.top * units;
        if (index >= units) {
            index -= units;
            ++work.top;
        }
        work.top *= band_rows;
        work.bottom = min(work.top + band_rows, rows);
        const int unit_length = PICK_MEMBER(part, parts, unit_length);
        work.left = index * unit_length;
        work.right = work.left + unit_length;
        if (work.right > work.length) {
            const int whole = PICK_MEMBER(part, parts, whole_units);
            const int short_length = PICK_MEMBER(part, parts, short_length);
            work.left = whole * unit_length + (index - whole) * short_length;
            work.right = min(work.left + short_length, work.length);
        }
    }
    return work;
}

/// Whether `bytes` bytes from `start` can be accessed as chunks: the shape is a tuned one, and they
/// end by `end`.
INLINE bool in_chunks(int start, int bytes, int end) {
    return SHAPE != SHAPE_GENERAL && start + bytes <= end;
}

/// 16 bytes of a row, from a multiple of 16 within it if `on_chunk`.
INLINE uint4 read_chunk(__global const uchar* at, bool on_chunk) {
    if (SHAPE != SHAPE_GPU) {
        return as_uint4(LOAD(uchar16, __global, at));
    }
    if (ROWS_ON_CHUNKS && on_chunk) {
        return *(__global const uint4*)at;
    }
    uint words[4];
    read_shifted_words(words, at, 4, 16);
    return chunk_of(words);
}

/// Writes 16 bytes at a multiple of 16 within a row.
INLINE void write_chunk(__global uchar* at, uint4 chunk) {
    if (SHAPE != SHAPE_GPU) {
        STORE(uchar16, __global, at, as_uchar16(chunk));
    } else if (ROWS_ON_CHUNKS) {
        *(__global uint4*)at = chunk;
    } else {
        write_shifted_chunk(at, chunk);
    }
}

/// Writes `count` words, which is 1, 2 or 4, at a multiple of their size within a row.
INLINE void write_piece(__global uchar* at, const uint* words, int count) {
    if (count == 4) {
        write_chunk(at, chunk_of(words));
    } else if (SHAPE != SHAPE_GPU) {
        for (int i = 0; i < count; ++i) {
            store_word(at + 4 * i, words[i]);
        }
    } else if (ROWS_ON_CHUNKS) {
        write_words(at, words, count);
    } else {
        write_shifted_words(at, words, count);
    }
}

/// Writes `count` chunks, which is 1 or 3.
INLINE void write_chunks(__global uchar* at, const uint4 chunks[3], int count) {
    if (SHAPE == SHAPE_GPU && count == 3 ? ROWS_ON_CHUNKS : false) {
        write_aligned_chunks(at, chunks);
        return;
    }
    UNROLL
    for (int i = 0; i < count; ++i) {
        write_chunk(at + 16 * i, chunks[i]);
    }
}

INLINE uchar chunk_byte(uint4 chunk, int index) {
    const uint2 half_chunk = index < 8 ? chunk.lo : chunk.hi;
    return (uchar)((index % 8 < 4 ? half_chunk.x : half_chunk.y) >> (8 * (index % 4)));
}

/// The chunk at `words` for plane 0, or the one `stride` words on for each later plane.
INLINE uint4 chunk_for_plane(const uint* words, int stride, int plane) {
    return PICK4(plane, chunk_of(words), chunk_of(words + stride), chunk_of(words + 2 * stride),
                 chunk_of(words + 3 * stride));
}
