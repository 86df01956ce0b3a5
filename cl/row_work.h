// Dividing work along rows. The host defines KERNEL, the kernel's name, SHAPE and ALIGNED.
//
// In the GPU shape a work-item does one unit of a few rows. With ALIGNED, the host has checked that
// rows start on 16 bytes and can be read to the end of their last 16; otherwise, that the words
// which hold their bytes can be. In the CPU shape a work-item does a band of rows, with vectors at
// any address. The general shape is the GPU's, a byte at a time.

#ifndef CLFRAME_ROW_WORK_H
#define CLFRAME_ROW_WORK_H

#include "picture.h"
#include "row_plans.h"
#include "shifted_chunks.h"
#include "unaligned.h"

#define SHAPE_GENERAL 1
#define SHAPE_GPU 2
#define SHAPE_CPU 3

/// One work-item's rows of one part, from `left` to `right` in its measure. It may be empty.
typedef struct {
    int part;
    uint picture;
    int top;
    int bottom;
    int left;
    int right;
    int length;
    PADDING_WORD(unused);
} Work;

/// Work-groups count through the parts along dimension 0, and pictures along dimension 1.
INLINE Work find_work(Extents extents) {
    const Extent a = extents.parts[0];
    const Extent b = extents.parts[1];
    const Extent c = extents.parts[2];
    const int group = (int)get_group_id(0);
    const int part = group < a.groups_end ? 0 : (group < b.groups_end ? 1 : 2);
    const int within = group - PICK(part, 0, a.groups_end, b.groups_end);
    const int rows = PICK(part, a.rows, b.rows, c.rows);
    const int units = PICK(part, a.units, b.units, c.units);

    Work work;
    work.part = part;
    work.picture = (uint)get_group_id(1);
    work.length = PICK(part, a.length, b.length, c.length);
    const int band_rows = PICK(part, a.band_rows, b.band_rows, c.band_rows);
    if (SHAPE == SHAPE_CPU) {
        work.top = within * band_rows;
        work.bottom = min(work.top + band_rows, rows);
        work.left = 0;
        work.right = work.length;
    } else {
        const uint unit = (uint)within * (uint)get_local_size(0) + (uint)get_local_id(0);
        // The product is the quotient, or one less.
        work.top = (int)mul_hi(unit, PICK(part, a.reciprocal, b.reciprocal, c.reciprocal));
        int index = (int)unit - work.top * units;
        if (index >= units) {
            index -= units;
            ++work.top;
        }
        work.top *= band_rows;
        work.bottom = min(work.top + band_rows, rows);
        const int unit_length = PICK(part, a.unit_length, b.unit_length, c.unit_length);
        work.left = index * unit_length;
        work.right = work.left + unit_length;
        if (work.right > work.length) {
            const int whole = PICK(part, a.whole_units, b.whole_units, c.whole_units);
            const int short_length = PICK(part, a.short_length, b.short_length, c.short_length);
            work.left = whole * unit_length + (index - whole) * short_length;
            work.right = min(work.left + short_length, work.length);
        }
    }
    return work;
}

/// Whether `bytes` bytes from `start` are to be accessed as chunks, given that they end by `end`.
INLINE bool in_chunks(int start, int bytes, int end) {
    return SHAPE != SHAPE_GENERAL && start + bytes <= end;
}

/// 16 bytes of a row, from a multiple of 16 within it if `on_chunk`.
INLINE uint4 read_chunk(__global const uchar* at, bool on_chunk) {
    if (SHAPE != SHAPE_GPU) {
        return as_uint4(LOAD(uchar16, __global, at));
    }
    if (ALIGNED && on_chunk) {
        return *(__global const uint4*)at;
    }
    uint words[4];
    read_shifted_words(words, at, 4, 16);
    return chunk_of(words);
}

/// At a multiple of 16 within a row.
INLINE void write_chunk(__global uchar* at, uint4 chunk) {
    if (SHAPE != SHAPE_GPU) {
        STORE(uchar16, __global, at, as_uchar16(chunk));
    } else if (ALIGNED) {
        *(__global uint4*)at = chunk;
    } else {
        write_shifted_chunk(at, chunk);
    }
}

/// One chunk or three.
INLINE void write_chunks(__global uchar* at, const uint4 chunks[3], int count) {
    if (SHAPE == SHAPE_GPU && count == 3 ? ALIGNED : false) {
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

/// One third of a plane's pattern.
INLINE uint4 pattern_chunk(const Pattern* pattern, int plane, int third) {
    const uint* words = pattern->words + 4 * third;
    return PICK(plane, chunk_of(words), chunk_of(words + PATTERN_WORDS),
                chunk_of(words + 2 * PATTERN_WORDS));
}

#endif
