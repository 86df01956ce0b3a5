// Writing three-byte pixels on a GPU. A work-item's unit then takes three stores, and each store of
// a warp fills only part of the 32-byte memory sectors that it touches, which is slow. Where the
// lanes of a warp can read each other's registers, they trade values so that every store fills its
// sectors.

#pragma once

#include "memory/rows.h"
#include "target/words.h"

INLINE uint4 chunk_of_lane(uint4 chunk, uint lane, uint active) {
    return (uint4)(word_of_lane(chunk.x, lane, active), word_of_lane(chunk.y, lane, active),
                   word_of_lane(chunk.z, lane, active), word_of_lane(chunk.w, lane, active));
}

/// Whether `lane` is active, and its own `at` lies `bytes` after this lane's.
INLINE bool lane_is_at(__global uchar* at, int bytes, uint lane, uint active) {
    const ulong other = upsample(word_of_lane((uint)((ulong)at >> 32), lane, active),
                                 word_of_lane((uint)(size_t)at, lane, active));
    return (active >> lane & 1) != 0 && other == (ulong)at + bytes;
}

/// Writes 48 bytes at a multiple of 16. Two neighbouring lanes that hold six consecutive chunks
/// trade their middle ones. The first lane then stores chunks 0, 2 and 4, and the second 1, 3 and
/// 5, so that each store covers 32 consecutive bytes.
INLINE void write_aligned_chunks(__global uchar* at, const uint4 chunks[3]) {
    __global uint4* to = (__global uint4*)at;
    if (HAS_WARPS) {
        const uint active = active_lanes();
        const uint partner = own_lane() ^ 1;
        const bool is_first = (partner & 1) != 0;
        const bool paired = lane_is_at(at, is_first ? 48 : -48, partner, active);
        const uint4 traded = chunk_of_lane(chunks[1], partner, active);
        if (paired) {
            to[is_first ? 0 : -2] = is_first ? chunks[0] : traded;
            to[is_first ? 2 : 0] = is_first ? chunks[2] : chunks[0];
            to[is_first ? 4 : 2] = is_first ? traded : chunks[2];
            return;
        }
    }
    to[0] = chunks[0];
    to[1] = chunks[1];
    to[2] = chunks[2];
}

/// Writes 12 bytes at a multiple of 4. If a whole warp calls this, lanes n, n + 4, ..., n + 28 must
/// hold 24 consecutive words. Those eight lanes trade them, so that store i covers words 8 i to 8 i
/// + 7.
INLINE void write_aligned_words(__global uchar* at, const uint words[3]) {
    __global uint* to = (__global uint*)at;
    if (HAS_WARPS && active_lanes() == ~0U) {
        // This lane holds words 3 * place to 3 * place + 2, and is to store place, place + 8 and
        // place + 16. Exactly one of those is the `words[i]` of some lane, and shuffle i fetches
        // it.
        const uint place = own_lane() / 4;
        uint dealt[3];
        UNROLL
        for (uint i = 0; i < 3; ++i) {
            const uint word = place + 8 * ((2 * i + place) % 3);
            dealt[i] = word_of_lane(words[i], word / 3 * 4 + own_lane() % 4, ~0U);
        }
        UNROLL
        for (uint i = 0; i < 3; ++i) {
            to[(int)(8 * i - 2 * place)] = PICK((place + 2 * i) % 3, dealt[0], dealt[1], dealt[2]);
        }
        return;
    }
    to[0] = words[0];
    to[1] = words[1];
    to[2] = words[2];
}
