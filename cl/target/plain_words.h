// The functions of words.h in standard OpenCL C.

#pragma once

#include "target/vectors.h"

/// Clips from 0 to 1. NaN gives 0.
OVERLOAD float saturated(float value) {
    value = value > 0.0f ? value : 0.0f;
    return value < 1.0f ? value : 1.0f;
}

/// Each of the four low nibbles of `selector` picks a byte: 0 to 3 from `a`, and 4 to 7 from `b`.
INLINE uint pick_bytes(uint a, uint b, uint selector) {
    uint word = 0;
    UNROLL
    for (int i = 0; i < 4; ++i) {
        const uint index = selector >> 4 * i & 7;
        word |= ((index < 4 ? a : b) >> 8 * (index & 3) & 0xFF) << 8 * i;
    }
    return word;
}

/// Adds to each of four sums its byte of `a` times the low half of `weights`, and its byte of `b`
/// times the high half. The weights are signed.
INLINE void add_weighted_bytes(int sums[4], uint a, uint b, int weights) {
    UNROLL_PAIRED_PRODUCTS
    for (int i = 0; i < 4; ++i) {
        sums[i] += (int)(a >> (8 * i) & 255) * (short)weights +
                   (int)(b >> (8 * i) & 255) * (weights >> 16);
    }
}

/// Adds each unsigned sample of `word` times the byte of `weights` with its index.
INLINE uint add_weighted_word(uint sum, uint word, uint weights, int sample_bytes) {
    UNROLL
    for (int i = 0; i < 4; ++i) {
        sum += (word >> (8 * sample_bytes * i % 32) & (sample_bytes == 1 ? 0xFF : 0xFFFF)) *
               (weights >> 8 * i & 0xFF);
    }
    return sum;
}

/// These two take the unsigned halves of the words apart.
INLINE uint smaller_halves(uint a, uint b) {
    return as_uint(min(as_ushort2(a), as_ushort2(b)));
}

INLINE uint larger_halves(uint a, uint b) {
    return as_uint(max(as_ushort2(a), as_ushort2(b)));
}

/// The unsigned sample of 1 or 2 `bytes` that starts at byte `at` of `word`.
INLINE float sample_to_float(uint word, int at, int bytes) {
    return (float)(word >> 8 * at & (bytes == 1 ? 0xFF : 0xFFFF));
}

/// Byte `at` of `word` plus BYTE_BIAS, as a float. It is made by putting the byte into BYTE_BIAS's
/// mantissa, with no conversion.
INLINE float biased_byte(uint word, int at) {
    return as_float(as_uint(BYTE_BIAS) | (word >> 8 * at & 0xFF) << 8);
}

INLINE float whole_to_float(int value) {
    return (float)value;
}

/// Two sums, shifted right, as the halves of a word.
INLINE uint pack_shifted(int low, int high, int shift) {
    return ((uint)low >> shift & 0xFFFF) | ((uint)high >> shift << 16);
}

/// The word that starts `bytes`, from 0 to 3, into `low` and goes on into `high`.
INLINE uint shifted_word(uint low, uint high, uint bytes) {
    return (uint)(upsample(high, low) >> (8 * bytes));
}

/// Takes samples of 1 or 2 bytes from `a` and `b` in turn.
INLINE uint4 interleave_samples(uint2 a, uint2 b, int bytes) {
    if (bytes == 2) {
        const ushort8 both = (ushort8)(as_ushort4(a), as_ushort4(b));
        return as_uint4(both.s04152637);
    }
    const uchar16 both = (uchar16)(as_uchar8(a), as_uchar8(b));
    return as_uint4(both.s08192a3b4c5d6e7f);
}

/// Picks 16 bytes, by constant `indexes`, from `count` consecutive chunks. There are at most three.
INLINE uint4 pick_chunk(const uint4 chunks[3], int count, int16 indexes) {
    uint4 picked = 0;
    UNROLL
    for (int i = 0; i < count; ++i) {
        const uchar16 bytes = SHUFFLE(as_uchar16(chunks[i]), CONVERT(indexes & 15, uchar16));
        picked = as_uint4(CONVERT(indexes >> 4 == i, char16) ? bytes : as_uchar16(picked));
    }
    return picked;
}

// The functions below are worth calling only where the hardware has them, so callers ask the
// constant first.

enum { ROUNDS_TO_BYTE = 0, ROUNDS_TO_FOUR_BYTES = 0 };

/// Rounds to nearest even, and clips from 0 to 255. NaN gives 0.
INLINE uint round_to_byte(float value) {
    return convert_uchar_sat_rte(value);
}

INLINE uint round_to_four_bytes(const float values[4]) {
    return as_uint(convert_uchar4_sat_rte((float4)(values[0], values[1], values[2], values[3])));
}

enum { REQUESTS_LINES = 0 };

/// Prefetches the 128-byte line that holds `at` into the cache that all work-groups share.
INLINE void request_line(__global const uchar* at) {
    prefetch(at, 1);
}

/// Whether 32 neighbouring work-items, the *lanes* of a warp, can see each other's registers. Here
/// each is a warp by itself.
enum { HAS_WARPS = 0 };

/// A mask of the warp's lanes that are executing this call together.
INLINE uint active_lanes(void) {
    return 1;
}

INLINE uint own_lane(void) {
    return 0;
}

/// The `word` that an active `lane` passed to the same call.
INLINE uint word_of_lane(uint word, uint lane, uint active) {
    return (void)lane, (void)active, word;
}

INLINE uint word_of_lane_before(uint word, uint active) {
    return (void)active, word;
}

/// One bit for each active lane that passed a `flag` other than 0.
INLINE uint lanes_with(uint flag, uint active) {
    return flag != 0 ? active : 0;
}
