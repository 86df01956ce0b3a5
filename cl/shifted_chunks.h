// Reading and writing at any address on a GPU, in aligned accesses.

#ifndef CLFRAME_SHIFTED_CHUNKS_H
#define CLFRAME_SHIFTED_CHUNKS_H

#include "chunks.h"
#include "whole_sectors.h"

/// The word that starts `bytes`, from 0 to 3, into `low`.
INLINE uint shifted_word(uint low, uint high, uint bytes) {
#ifdef HAS_PTX
    uint word;
    __asm__("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(8 * bytes));
    return word;
#else
    return (uint)(upsample(high, low) >> (8 * bytes));
#endif
}

/// Reads `count` words, at most 4. It touches only the aligned words that hold the first `bytes`.
INLINE void read_shifted_words(uint* words, __global const uchar* at, int count, int bytes) {
    const uint skew = (uint)(size_t)at & 3;
    __global const uint* aligned = (__global const uint*)(at - skew);
    uint low = aligned[0];
    UNROLL
    for (int i = 0; i < 4; ++i) {
        if (i < count) {
            const uint high = 4 * i + 4 < bytes + (int)skew ? aligned[i + 1] : 0;
            words[i] = shifted_word(low, high, skew);
            low = high;
        }
    }
}

/// Writes `count` words, at most 4.
INLINE void write_shifted_words(__global uchar* at, const uint* words, int count) {
    const uint head = (0 - (uint)(size_t)at) & 3;
    UNROLL
    for (int i = 0; i < 3; ++i) {
        if ((uint)i < head) {
            at[i] = (uchar)(words[0] >> 8 * i);
        }
        if (head != 0 && (uint)i + 1 >= head) {
            at[4 * count - 3 + i] = (uchar)(words[count - 1] >> 8 * (i + 1));
        }
    }
    UNROLL
    for (int i = 0; i < 4; ++i) {
        if (i + 1 < count || (i + 1 == count && head == 0)) {
            *(__global uint*)(at + head + 4 * i) =
                shifted_word(words[i], words[i + 1 < count ? i + 1 : i], head);
        }
    }
}

/// Writes the first `bytes`, below 16, of a chunk whose address is a multiple of 16.
INLINE void write_chunk_head(__global uchar* at, uint4 chunk, uint bytes) {
    const uint2 two = (bytes & 8) != 0 ? chunk.hi : chunk.lo;
    const uint one = (bytes & 4) != 0 ? two.y : two.x;
    if ((bytes & 8) != 0) {
        *(__global uint2*)at = chunk.lo;
    }
    if ((bytes & 4) != 0) {
        *(__global uint*)(at + (bytes & 8)) = two.x;
    }
    if ((bytes & 2) != 0) {
        *(__global ushort*)(at + (bytes & 12)) = (ushort)one;
    }
    if ((bytes & 1) != 0) {
        at[bytes - 1] = (uchar)(one >> 8 * (bytes & 2));
    }
}

/// The same for the last `bytes`.
INLINE void write_chunk_tail(__global uchar* at, uint4 chunk, uint bytes) {
    const uint2 two = (bytes & 8) != 0 ? chunk.lo : chunk.hi;
    const uint one = (bytes & 4) != 0 ? two.x : two.y;
    if ((bytes & 8) != 0) {
        *(__global uint2*)(at + 8) = chunk.hi;
    }
    if ((bytes & 4) != 0) {
        *(__global uint*)(at + (12 - (bytes & 8))) = two.y;
    }
    if ((bytes & 2) != 0) {
        *(__global ushort*)(at + (14 - (bytes & 12))) = (ushort)(one >> 16);
    }
    if ((bytes & 1) != 0) {
        at[16 - bytes] = (uchar)(one >> 8 * (3 - (bytes & 2)));
    }
}

/// The last `bytes`, below 16, of `before`, and then the start of `chunk`.
INLINE uint4 shifted_chunk(uint4 before, uint4 chunk, uint bytes) {
    const uint8 all = (uint8)(before, chunk);
    const uint8 by_eight = (bytes & 8) != 0 ? all.s00012345 : all;
    const uint8 by_four = (bytes & 4) != 0 ? by_eight.s00123456 : by_eight;
    const uint back = (0 - bytes) & 3;
    const uint4 shifted = (uint4)(shifted_word(by_four.s3, by_four.s4, back),
                                  shifted_word(by_four.s4, by_four.s5, back),
                                  shifted_word(by_four.s5, by_four.s6, back),
                                  shifted_word(by_four.s6, by_four.s7, back));
    return back == 0 ? by_four.hi : shifted;
}

/// Writes 16 bytes. Where neighbouring work-items write neighbouring bytes, and can see each
/// other's registers, each takes the end of the one before and makes one aligned store.
INLINE void write_shifted_chunk(__global uchar* at, uint4 chunk) {
#ifdef HAS_PTX
    const uint active = active_lanes();
    const uint lane = own_lane();
    uint own[6] = {chunk.x, chunk.y, chunk.z, chunk.w, (uint)(size_t)at, (uint)((ulong)at >> 32)};
    uint before[6];
    UNROLL
    for (int i = 0; i < 6; ++i) {
        __asm__ volatile("shfl.sync.up.b32 %0, %1, 1, 0, %2;"
                         : "=r"(before[i])
                         : "r"(own[i]), "r"(active));
    }
    const uint follows =
        (active << 1 >> lane & 1) != 0 && upsample(before[5], before[4]) + 16 == (ulong)at;
    uint followers;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
                     : "=r"(followers)
                     : "r"(follows), "r"(active));

    const uint skew = own[4] & 15;
    const uint4 front =
        shifted_chunk((uint4)(before[0], before[1], before[2], before[3]), chunk, skew);
    if (follows != 0 || skew == 0) {
        *(__global uint4*)(at - skew) = front;
    } else {
        write_chunk_tail(at - skew, front, 16 - skew);
    }
    if ((followers >> 1 >> lane & 1) == 0) {
        write_chunk_head(at - skew + 16, shifted_chunk(chunk, chunk, skew), skew);
    }
#else
    const uint words[4] = {chunk.x, chunk.y, chunk.z, chunk.w};
    write_shifted_words(at, words, 4);
#endif
}

#endif
