// Between stored samples and their values. Include one_lane.h or sixteen_lanes.h first: every
// kernel shape then runs this same arithmetic, at its own width.

#ifndef CLFRAME_SAMPLES_H
#define CLFRAME_SAMPLES_H

#include "planes.h"

INLINE uint code_mask(Coding coding) {
    return 0xFFFFFFFFU >> (32 - coding.bits);
}

/// The value of an integer sample. Bits of `stored` outside the significant ones are ignored.
INLINE Ints decode_integer(Uints stored, Coding coding) {
    if (coding.kind == KIND_SIGNED) {
        return as_ints(stored << (32 - coding.bits)) >> (32 - coding.bits);
    }
    return as_ints((stored >> coding.shift) & code_mask(coding));
}

INLINE Floats decode(Uints stored, Coding coding) {
    if (coding.kind == KIND_FLOAT) {
        return coding.bytes == 2 ? from_half_bits(stored) : as_floats(stored);
    }
    return to_floats(decode_integer(stored, coding));
}

/// Clips from 0 to 1.
INLINE Floats saturated(Floats value) {
#if defined(HAS_PTX) && LANES == 1
    __asm__("cvt.sat.f32.f32 %0, %0;" : "+f"(value));
    return value;
#else
    value = value > 0.0f ? value : (Floats)0.0f;
    return value < 1.0f ? value : (Floats)1.0f;
#endif
}

/// Clips to the code range and rounds to nearest even. For samples of up to 16 bits, and floats.
INLINE Uints encode(Floats value, Coding coding, bool may_be_nan) {
    if (coding.kind == KIND_FLOAT) {
        return coding.bytes == 2 ? to_half_bits(value) : as_uints(value);
    }
#if defined(HAS_PTX) && LANES == 1
    if (coding.kind == KIND_UNSIGNED && coding.bits == 8) {
        uint code;
        __asm__("cvt.rni.sat.u8.f32 %0, %1;" : "=r"(code) : "f"(value));
        return code;
    }
#endif
    const int lowest = coding.kind == KIND_SIGNED ? -(1 << (coding.bits - 1)) : 0;
    const Floats low = (float)lowest;
    const Floats high = (float)(lowest + (int)code_mask(coding));
    // Where the lowest code is 0, the comparison with it takes care of NaN.
    if (may_be_nan && lowest != 0) {
        value = value == value ? value : (Floats)0.0f;
    }
    value = value > low ? value : low;
    value = value < high ? value : high;
    // Floats near 1.5 * 2^23 are whole numbers, so this sum leaves the rounded value in the low
    // bits.
    return (as_uints(value + 12582912.0f) & code_mask(coding)) << coding.shift;
}

#if LANES == 1
/// The unsigned samples that fill a word.
INLINE uint encode_word(const float* values, Coding coding) {
    uint word = 0;
#if defined(HAS_PTX) && HAS_PTX >= 72
    if (coding.bytes == 1) {
        __asm__("{ .reg .s32 a, b, c, d;"
                "cvt.rni.s32.f32 a, %1; cvt.rni.s32.f32 b, %2;"
                "cvt.rni.s32.f32 c, %3; cvt.rni.s32.f32 d, %4;"
                "cvt.pack.sat.u8.s32.b32 c, d, c, 0; cvt.pack.sat.u8.s32.b32 %0, b, a, c; }"
                : "=r"(word)
                : "f"(values[0]), "f"(values[1]), "f"(values[2]), "f"(values[3]));
        return word;
    }
#endif
    UNROLL
    for (int i = 0; i < 4; ++i) {
        word |= i * coding.bytes < 4 ? encode(values[i], coding, false) << 8 * coding.bytes * i : 0;
    }
    return word;
}
#endif

#endif
