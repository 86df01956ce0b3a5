// Reading rows 16 bytes at a time, as GPUs like to.

#ifndef CLFRAME_CHUNKS_H
#define CLFRAME_CHUNKS_H

#include "prelude.h"

typedef struct {
    uint words[4];
} Chunk;

/// `at` is a multiple of 16.
INLINE Chunk load_aligned_chunk(__global const uchar* at) {
    const uint4 words = *(__global const uint4*)at;
    const Chunk chunk = {{words.x, words.y, words.z, words.w}};
    return chunk;
}

/// From any address, in aligned words. Touches up to 3 bytes before the chunk and 4 after it.
INLINE Chunk load_shifted_chunk(__global const uchar* at) {
    const uint skew = (uint)(size_t)at & 3;
    __global const uint* words = (__global const uint*)(at - skew);
    Chunk chunk;
    UNROLL
    for (int i = 0; i < 4; ++i) {
        chunk.words[i] = (uint)(upsample(words[i + 1], words[i]) >> (8 * skew));
    }
    return chunk;
}

/// From any address. Touches `bytes` bytes at most; the rest of the chunk is unspecified.
INLINE Chunk load_partial_chunk(__global const uchar* at, int bytes) {
    Chunk chunk = {{0}};
    UNROLL
    for (int i = 0; i < 16; ++i) {
        chunk.words[i / 4] |= (uint)at[min(i, bytes - 1)] << (8 * (i % 4));
    }
    return chunk;
}

/// Sample `index`, in the low bits; the higher ones may hold its neighbours.
INLINE uint chunk_sample(const Chunk* chunk, int index, int sample_bytes) {
    return chunk->words[index * sample_bytes / 4] >> (8 * (index * sample_bytes % 4));
}

#ifdef HAS_PTX
/// Each of the four low nibbles of `selector` picks a byte: 0 to 3 from `a`, and 4 to 7 from `b`.
INLINE uint pick_bytes(uint a, uint b, uint selector) {
    uint word;
    __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(a), "r"(b), "r"(selector));
    return word;
}
#endif

/// Adds to each of four sums its byte of `a` times the low half of `weights`, and its byte of `b`
/// times the high half. The weights are signed.
INLINE void add_weighted_bytes(int sums[4], uint a, uint b, int weights) {
#ifdef HAS_PTX
    const uint front = pick_bytes(a, b, 0x5140);
    const uint back = pick_bytes(a, b, 0x7362);
    __asm__("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sums[0]) : "r"(weights), "r"(front));
    __asm__("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sums[1]) : "r"(weights), "r"(front));
    __asm__("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sums[2]) : "r"(weights), "r"(back));
    __asm__("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sums[3]) : "r"(weights), "r"(back));
#else
    UNROLL
    for (int i = 0; i < 4; ++i) {
        sums[i] += (int)(a >> (8 * i) & 255) * (short)weights +
                   (int)(b >> (8 * i) & 255) * (weights >> 16);
    }
#endif
}

/// Two sums, shifted right, as the halves of a word.
INLINE uint pack_shifted(int low, int high, int shift) {
#ifdef HAS_PTX
    if (shift == 8) {
        return pick_bytes((uint)low, (uint)high, 0x6521);
    }
#endif
    return ((uint)low >> shift & 0xFFFF) | ((uint)high >> shift << 16);
}

#endif
