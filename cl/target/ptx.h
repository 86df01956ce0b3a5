// The functions of words.h in NVIDIA's inline PTX. HAS_PTX is the compute capability, from 61.

#pragma once

#include "target/vectors.h"

OVERLOAD float saturated(float value) {
    __asm__("cvt.sat.f32.f32 %0, %0;" : "+f"(value));
    return value;
}

INLINE uint pick_bytes(uint a, uint b, uint selector) {
    uint word;
    __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(a), "r"(b), "r"(selector));
    return word;
}

INLINE void add_weighted_bytes(int sums[4], uint a, uint b, int weights) {
    // The selectors interleave the bytes, as a0 b0 a1 b1 and a2 b2 a3 b3. Each dp2a then takes the
    // low or the high pair.
    const uint front = pick_bytes(a, b, 0x5140);
    const uint back = pick_bytes(a, b, 0x7362);
    __asm__("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sums[0]) : "r"(weights), "r"(front));
    __asm__("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sums[1]) : "r"(weights), "r"(front));
    __asm__("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sums[2]) : "r"(weights), "r"(back));
    __asm__("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sums[3]) : "r"(weights), "r"(back));
}

INLINE uint add_weighted_word(uint sum, uint word, uint weights, int sample_bytes) {
    if (sample_bytes == 1) {
        __asm__("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(word), "r"(weights));
    } else {
        __asm__("dp2a.lo.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(word), "r"(weights));
    }
    return sum;
}

INLINE uint smaller_halves(uint a, uint b) {
#if HAS_PTX >= 90
    __asm__("min.u16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return as_uint(min(as_ushort2(a), as_ushort2(b)));
#endif
}

INLINE uint larger_halves(uint a, uint b) {
#if HAS_PTX >= 90
    __asm__("max.u16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return as_uint(max(as_ushort2(a), as_ushort2(b)));
#endif
}

/// A conversion takes four times as long as a subtraction, so this puts the sample into the low
/// mantissa bits of 2^23, which is 0x4B000000, and subtracts 2^23.
INLINE float sample_to_float(uint word, int at, int bytes) {
    // From the lowest byte up: the sample's one or two bytes, zeros (4), and the 0x4B (7).
    const uint selector = 0x7400 | (bytes == 1 ? 4 : at + 1) << 4 | at;
    return as_float(pick_bytes(word, 0x4B000000, selector)) - 0x1p23f;
}

INLINE float biased_byte(uint word, int at) {
    // The selector replaces byte 1 of BYTE_BIAS with byte `at` of `word`, and keeps the rest.
    return as_float(pick_bytes(as_uint(BYTE_BIAS), word, 0x3040 | at << 4));
}

/// Left to itself, the compiler picks a conversion that takes four times as long when it knows that
/// a number is small.
INLINE float whole_to_float(int value) {
    float converted;
    __asm__("cvt.rn.f32.s32 %0, %1;" : "=f"(converted) : "r"(value));
    return converted;
}

INLINE uint pack_shifted(int low, int high, int shift) {
    // 0x6521 picks bytes 1 and 2 of each sum.
    return shift == 8 ? pick_bytes((uint)low, (uint)high, 0x6521)
                      : ((uint)low >> shift & 0xFFFF) | ((uint)high >> shift << 16);
}

INLINE uint shifted_word(uint low, uint high, uint bytes) {
    uint word;
    __asm__("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(8 * bytes));
    return word;
}

INLINE uint4 interleave_samples(uint2 a, uint2 b, int bytes) {
    // These interleave the low halves of two words, and the high halves, by bytes or by pairs of
    // bytes.
    const uint front = bytes == 1 ? 0x5140 : 0x5410;
    const uint back = bytes == 1 ? 0x7362 : 0x7632;
    return (uint4)(pick_bytes(a.x, b.x, front), pick_bytes(a.x, b.x, back),
                   pick_bytes(a.y, b.y, front), pick_bytes(a.y, b.y, back));
}

/// Each result word takes one pick_bytes() for each source word that it has bytes from.
INLINE uint4 pick_chunk(const uint4 chunks[3], int count, int16 indexes) {
    const int4 quarters[4] = {indexes.s0123, indexes.s4567, indexes.s89ab, indexes.scdef};
    uint words[4] = {0};
    UNROLL
    for (int i = 0; i < 4 * 4 * count; ++i) {
        const int word = i / 4;
        const int4 at = quarters[i % 4] - 4 * word;
        const int4 nibbles = at >= 0 && at < 4 ? at + 4 : (int4)(0, 1, 2, 3);
        const uint selector = nibbles.x | nibbles.y << 4 | nibbles.z << 8 | nibbles.w << 12;
        const uint2 two = word % 4 < 2 ? chunks[word / 4].lo : chunks[word / 4].hi;
        // 0x3210 would keep the result word as it is.
        if (selector != 0x3210) {
            words[i % 4] = pick_bytes(words[i % 4], word % 2 == 0 ? two.x : two.y, selector);
        }
    }
    return (uint4)(words[0], words[1], words[2], words[3]);
}

// cvt.pack needs compute capability 7.2.
enum { ROUNDS_TO_BYTE = 1, ROUNDS_TO_FOUR_BYTES = HAS_PTX >= 72 };

INLINE uint round_to_byte(float value) {
    uint code;
    __asm__("cvt.rni.sat.u8.f32 %0, %1;" : "=r"(code) : "f"(value));
    return code;
}

INLINE uint round_to_four_bytes(const float values[4]) {
    uint word;
    __asm__("{ .reg .s32 a, b, c, d;"
            "cvt.rni.s32.f32 a, %1; cvt.rni.s32.f32 b, %2;"
            "cvt.rni.s32.f32 c, %3; cvt.rni.s32.f32 d, %4;"
            "cvt.pack.sat.u8.s32.b32 c, d, c, 0; cvt.pack.sat.u8.s32.b32 %0, b, a, c; }"
            : "=r"(word)
            : "f"(values[0]), "f"(values[1]), "f"(values[2]), "f"(values[3]));
    return word;
}

enum { REQUESTS_LINES = 1 };

INLINE void request_line(__global const uchar* at) {
    __asm__ volatile("prefetch.global.L2 [%0];" : : "l"((ulong)at));
}

enum { HAS_WARPS = 1 };

INLINE uint active_lanes(void) {
    uint active;
    __asm__ volatile("activemask.b32 %0;" : "=r"(active));
    return active;
}

INLINE uint own_lane(void) {
    uint lane;
    __asm__("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
}

INLINE uint word_of_lane(uint word, uint lane, uint active) {
    // 31 is the highest lane that may be read, so the shuffle spans the whole warp.
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, %2;" : "+r"(word) : "r"(lane), "r"(active));
    return word;
}

INLINE uint word_of_lane_before(uint word, uint active) {
    uint before;
    __asm__ volatile("shfl.sync.up.b32 %0, %1, 1, 0, %2;" : "=r"(before) : "r"(word), "r"(active));
    return before;
}

INLINE uint lanes_with(uint flag, uint active) {
    uint lanes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
                     : "=r"(lanes)
                     : "r"(flag), "r"(active));
    return lanes;
}
