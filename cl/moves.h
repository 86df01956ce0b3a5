// What mirror.cl and rotate.cl share.

#ifndef CLFRAME_MOVES_H
#define CLFRAME_MOVES_H

#include "row_work.h"

/// The bytes at constant `indexes` of up to three chunks.
INLINE uint4 pick_chunk(const uint4 chunks[3], int count, int16 indexes) {
    uint4 picked = 0;
#ifdef HAS_PTX
    const int4 quarters[4] = {indexes.s0123, indexes.s4567, indexes.s89ab, indexes.scdef};
    uint words[4] = {0};
    UNROLL
    for (int i = 0; i < 4 * 4 * count; ++i) {
        const int word = i / 4;
        const int4 at = quarters[i % 4] - 4 * word;
        const int4 nibbles = at >= 0 && at < 4 ? at + 4 : (int4)(0, 1, 2, 3);
        const uint selector = nibbles.x | nibbles.y << 4 | nibbles.z << 8 | nibbles.w << 12;
        const uint4 chunk = chunks[word / 4];
        if (selector != 0x3210) {
            words[i % 4] = pick_bytes(
                words[i % 4],
                word % 4 == 0 ? chunk.x : PICK(word % 4 - 1, chunk.y, chunk.z, chunk.w), selector);
        }
    }
    picked = chunk_of(words);
#else
    UNROLL
    for (int i = 0; i < count; ++i) {
        const uchar16 mask = CONVERT(indexes & 15, uchar16);
#if NATIVE_CLANG
        const uchar16 bytes = __builtin_shufflevector(as_uchar16(chunks[i]), mask);
#else
        const uchar16 bytes = shuffle(as_uchar16(chunks[i]), mask);
#endif
        picked = as_uint4(CONVERT(indexes >> 4 == i, char16) ? bytes : as_uchar16(picked));
    }
#endif
    return picked;
}

/// One work-item's plane.
typedef struct {
    Work work;
    SourceRows from;
    Rows to;
    MovedPlane plane;
    int across;
    int down;
    int packed_luma;
    int packed_pixels;
    PADDING_WORD(unused);
} Mover;

INLINE Mover find_mover(Extents extents, SOURCE_PARAMETERS, FRAME_PARAMETERS(destination),
                        Move move) {
    Mover mover;
    mover.work = find_work(extents);
    const int part = mover.work.part;
    mover.from = source_rows(SOURCE, part, mover.work.picture);
    mover.to = plane_rows(FRAME(destination), part, mover.work.picture);
    const MovedPlane first = move.planes[0];
    const MovedPlane later = move.planes[1];
    mover.plane.element_bytes = part == 0 ? first.element_bytes : later.element_bytes;
    mover.plane.width = part == 0 ? first.width : later.width;
    mover.plane.height = part == 0 ? first.height : later.height;
    mover.plane.straight_end = part == 0 ? first.straight_end : later.straight_end;
    mover.plane.reversed_start = part == 0 ? first.reversed_start : later.reversed_start;
    mover.across = move.across;
    mover.down = move.down;
    mover.packed_luma = move.packed_luma;
    mover.packed_pixels = move.packed_pixels;
    return mover;
}

/// For `index` of `count` in the destination.
INLINE int source_index(int order, int index, int count) {
    const int opposite = count - 1 - index;
    return PICK(order, index, opposite, min(index, opposite));
}

#endif
