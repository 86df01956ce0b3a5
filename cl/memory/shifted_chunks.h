// Reading and writing at any address on a GPU, in aligned accesses.

#pragma once

#include "memory/chunks.h"
#include "target/words.h"

/// Reads `count` words, at most 4, from any address. Only the first `bytes` of them need exist: it
/// touches no aligned word that holds none of those.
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

/// Writes `count` words, at most 4, at any address: single bytes up to the first aligned word, then
/// aligned words, and then the bytes that are left.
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

/// Writes the first `bytes`, below 16, of a chunk whose address is a multiple of 16. Each bit of
/// `bytes` stands for one aligned store of 8, 4, 2 or 1 bytes.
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
    // The swizzles move everything up by two words and by one. shifted_word() does the rest.
    const uint8 by_eight = (bytes & 8) != 0 ? all.s00012345 : all;
    const uint8 by_four = (bytes & 4) != 0 ? by_eight.s00123456 : by_eight;
    const uint back = (0 - bytes) & 3;
    const uint4 shifted = (uint4)(shifted_word(by_four.s3, by_four.s4, back),
                                  shifted_word(by_four.s4, by_four.s5, back),
                                  shifted_word(by_four.s5, by_four.s6, back),
                                  shifted_word(by_four.s6, by_four.s7, back));
    return back == 0 ? by_four.hi : shifted;
}

/// Where neighbouring lanes of a warp write consecutive chunks, each lane joins the end of the
/// previous lane's chunk to the start of its own, and makes one aligned store. Only the first and
/// the last lane of such a sequence write partial chunks.
INLINE void write_shifted_chunk_in_warp(__global uchar* at, uint4 chunk) {
    const uint active = active_lanes();
    const uint lane = own_lane();
    // Each lane passes its chunk and the two halves of its address to the next.
    uint own[6] = {chunk.x, chunk.y, chunk.z, chunk.w, (uint)(size_t)at, (uint)((ulong)at >> 32)};
    uint before[6];
    UNROLL
    for (int i = 0; i < 6; ++i) {
        before[i] = word_of_lane_before(own[i], active);
    }
    const uint follows =
        (active << 1 >> lane & 1) != 0 && upsample(before[5], before[4]) + 16 == (ulong)at;
    const uint followers = lanes_with(follows, active);

    const uint skew = own[4] & 15;
    const uint4 front = shifted_chunk(chunk_of(before), chunk, skew);
    if (follows != 0 || skew == 0) {
        *(__global uint4*)(at - skew) = front;
    } else {
        write_chunk_tail(at - skew, front, 16 - skew);
    }
    if ((followers >> 1 >> lane & 1) == 0) {
        write_chunk_head(at - skew + 16, shifted_chunk(chunk, chunk, skew), skew);
    }
}

/// Writes 16 bytes at any address.
INLINE void write_shifted_chunk(__global uchar* at, uint4 chunk) {
    if (HAS_WARPS) {
        write_shifted_chunk_in_warp(at, chunk);
    } else {
        const uint words[4] = {chunk.x, chunk.y, chunk.z, chunk.w};
        write_shifted_words(at, words, 4);
    }
}

/// 32 work-items, numbered by `lane`, copy `bytes` bytes from aligned local memory to any address.
/// `most_bytes` is a constant that bounds `bytes`. They first store the aligned chunks. Then lanes
/// 0 to 15 store a byte each of the unaligned start, and lanes 16 to 31 of the end. `buffer` must
/// be readable for one chunk past the last.
INLINE void write_buffered_row(__global uchar* row, __local const uint* buffer, int bytes,
                               int most_bytes, int lane) {
    const int head = min((int)((0 - (size_t)row) & 15), bytes);
    const int chunks = (bytes - head) >> 4;
    UNROLL_ON_GPU
    for (int first = 0; 16 * first < most_bytes; first += 32) {
        const int chunk = first + lane;
        if (chunk < chunks) {
            const uint4 low = ((__local const uint4*)buffer)[chunk];
            *(__global uint4*)(row + head + 16 * chunk) =
                head == 0
                    ? low
                    : shifted_chunk(low, ((__local const uint4*)buffer)[chunk + 1], 16 - head);
        }
    }
    const int at = lane < 16 ? lane : head + 16 * chunks + lane - 16;
    if (at < (lane < 16 ? head : bytes)) {
        row[at] = ((__local const uchar*)buffer)[at];
    }
}
