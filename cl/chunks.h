// Reading rows 16 bytes at a time, as GPUs like to.

#ifndef CLFRAME_CHUNKS_H
#define CLFRAME_CHUNKS_H

#include "prelude.h"

typedef struct {
    uint words[4];
} Chunk;

/// The words of the widest access that divides `count` of them.
INLINE int piece_words(int count) {
    return count % 4 == 0 ? 4 : (count % 2 == 0 ? 2 : 1);
}

INLINE uint4 chunk_of(const uint* words) {
    return (uint4)(words[0], words[1], words[2], words[3]);
}

/// Here and in write_words(), `at` is a multiple of the size of `count` words, which is 1, 2 or 4.
INLINE void read_words(uint* words, __global const uchar* at, int count) {
    if (count == 4) {
        const uint4 four = *(__global const uint4*)at;
        words[0] = four.x;
        words[1] = four.y;
        words[2] = four.z;
        words[3] = four.w;
    } else if (count == 2) {
        const uint2 two = *(__global const uint2*)at;
        words[0] = two.x;
        words[1] = two.y;
    } else {
        words[0] = *(__global const uint*)at;
    }
}

/// `at` is a multiple of 16.
INLINE Chunk load_aligned_chunk(__global const uchar* at) {
    Chunk chunk;
    read_words(chunk.words, at, 4);
    return chunk;
}

INLINE void write_words(__global uchar* at, const uint* words, int count) {
    if (count == 4) {
        *(__global uint4*)at = chunk_of(words);
    } else if (count == 2) {
        *(__global uint2*)at = (uint2)(words[0], words[1]);
    } else {
        *(__global uint*)at = words[0];
    }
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
    UNROLL_PAIRED_PRODUCTS
    for (int i = 0; i < 4; ++i) {
        sums[i] += (int)(a >> (8 * i) & 255) * (short)weights +
                   (int)(b >> (8 * i) & 255) * (weights >> 16);
    }
#endif
}

/// Adds each unsigned sample of `word` times the byte of `weights` with its index.
INLINE uint add_weighted_word(uint sum, uint word, uint weights, int sample_bytes) {
#ifdef HAS_PTX
    if (sample_bytes == 1) {
        __asm__("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(word), "r"(weights));
    } else {
        __asm__("dp2a.lo.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(word), "r"(weights));
    }
#else
    UNROLL
    for (int i = 0; i < 4; ++i) {
        sum += (word >> (8 * sample_bytes * i % 32) & (sample_bytes == 1 ? 0xFF : 0xFFFF)) *
               (weights >> 8 * i & 0xFF);
    }
#endif
    return sum;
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
