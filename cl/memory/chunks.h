// Reading and writing rows a *chunk* of 16 bytes at a time, which is a GPU's widest access.

#pragma once

#include "target/compiler.h"

typedef struct {
    uint words[4];
} Chunk;

/// The width, in words, of the widest loads or stores that cover `count` words exactly: 4, 2 or 1.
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

/// A choice between two elements of an array would become a variable index, which moves the array
/// out of registers. Here both have been read already.
INLINE uint either_word(bool takes_first, uint first, uint second) {
    return takes_first ? first : second;
}

/// Writes any `count` of words at a multiple of the size of their pieces. Pieces of 1 or 2 words
/// come in an odd number, so all but the first or the last go out in aligned pairs. On a GPU, the
/// number of stores can count for more than their size.
INLINE void write_pieces(__global uchar* at, const uint* words, int count) {
    const int piece = piece_words(count);
    const int single = piece < 4 ? piece : 0;
    const int wide = piece + single;
    const bool is_first = count > piece && ((size_t)at & 4 * single) != 0;
    uint own[4];
    UNROLL_ON_GPU
    for (int first = 0; first < count - single; first += wide) {
        UNROLL
        for (int i = 0; i < 4; ++i) {
            own[i] =
                i < wide ? either_word(is_first, words[first + single + i], words[first + i]) : 0;
        }
        write_words(at + 4 * (first + (is_first ? single : 0)), own, wide);
    }
    if (single != 0) {
        own[0] = either_word(is_first, words[0], words[count - single]);
        own[1] = either_word(is_first, words[single - 1], words[count - 1]);
        write_words(at + (is_first ? 0 : 4 * (count - single)), own, single);
    }
}

/// Sample `index`, in the low bits; the higher ones may hold its neighbours.
INLINE uint chunk_sample(const Chunk* chunk, int index, int sample_bytes) {
    return chunk->words[index * sample_bytes / 4] >> (8 * (index * sample_bytes % 4));
}
