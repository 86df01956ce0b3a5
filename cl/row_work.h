// Dividing work along rows. The host defines KERNEL, the kernel's name, and SHAPE.
//
// In the GPU shape a work-item does one unit, with aligned accesses: the host has checked that rows
// start on 16 bytes and can be read to the end of their last 16. In the CPU shape it does a band of
// rows, with vectors at any address. The general shape is the GPU's, a byte at a time.

#ifndef CLFRAME_ROW_WORK_H
#define CLFRAME_ROW_WORK_H

#include "chunks.h"
#include "picture.h"
#include "row_plans.h"
#include "unaligned.h"

#define SHAPE_GENERAL 1
#define SHAPE_GPU 2
#define SHAPE_CPU 3

/// One work-item's rows and units of one part. It may be empty.
typedef struct {
    int part;
    uint picture;
    int top;
    int bottom;
    int left;
    int right;
    int length;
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
    if (SHAPE == SHAPE_CPU) {
        const int band_rows = PICK(part, a.band_rows, b.band_rows, c.band_rows);
        work.top = within * band_rows;
        work.bottom = min(work.top + band_rows, rows);
        work.left = 0;
        work.right = units;
    } else {
        const uint unit = (uint)within * (uint)get_local_size(0) + (uint)get_local_id(0);
        work.top = (int)(unit / (uint)units);
        work.bottom = min(work.top + 1, rows);
        work.left = (int)(unit % (uint)units);
        work.right = work.left + 1;
    }
    return work;
}

/// Whether `bytes` bytes from `start` are to be accessed as chunks, given that they end by `end`.
INLINE bool in_chunks(int start, int bytes, int end) {
    return SHAPE != SHAPE_GENERAL && start + bytes <= end;
}

/// 16 bytes of a row, from a multiple of 16 within it.
INLINE uint4 read_chunk(__global const uchar* at) {
    return SHAPE == SHAPE_GPU ? *(__global const uint4*)at : as_uint4(LOAD(uchar16, __global, at));
}

INLINE uint4 read_chunk_anywhere(__global const uchar* at) {
    if (SHAPE == SHAPE_GPU && (size_t)at % 16 != 0) {
        const Chunk chunk = load_shifted_chunk(at);
        return (uint4)(chunk.words[0], chunk.words[1], chunk.words[2], chunk.words[3]);
    }
    return read_chunk(at);
}

INLINE void write_chunk(__global uchar* at, uint4 chunk) {
    if (SHAPE == SHAPE_GPU) {
        *(__global uint4*)at = chunk;
    } else {
        STORE(uchar16, __global, at, as_uchar16(chunk));
    }
}

INLINE uchar chunk_byte(uint4 chunk, int index) {
    const uint2 half_chunk = index < 8 ? chunk.lo : chunk.hi;
    return (uchar)((index % 8 < 4 ? half_chunk.x : half_chunk.y) >> (8 * (index % 4)));
}

/// One third of a plane's pattern.
INLINE uint4 pattern_chunk(const Pattern* pattern, int plane, int third) {
#define THIRD(words)                                                                               \
    (uint4)(words[4 * third], words[4 * third + 1], words[4 * third + 2], words[4 * third + 3])
    return PICK(plane, THIRD(pattern->words[0]), THIRD(pattern->words[1]),
                THIRD(pattern->words[2]));
#undef THIRD
}

#endif
