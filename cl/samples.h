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
    value = value > 0.0f ? value : (Floats)0.0f;
    return value < 1.0f ? value : (Floats)1.0f;
}

/// Clips to the code range and rounds to nearest even. For samples of up to 16 bits, and floats.
INLINE Uints encode(Floats value, Coding coding, bool may_be_nan) {
    if (coding.kind == KIND_FLOAT) {
        return coding.bytes == 2 ? to_half_bits(value) : as_uints(value);
    }
    const int lowest = coding.kind == KIND_SIGNED ? -(1 << (coding.bits - 1)) : 0;
    const Floats low = (float)lowest;
    const Floats high = (float)(lowest + (int)code_mask(coding));
    if (may_be_nan) {
        value = value == value ? value : (Floats)0.0f;
    }
    value = value > low ? value : low;
    value = value < high ? value : high;
    // Floats near 1.5 * 2^23 are whole numbers, so this sum leaves the rounded value in the low
    // bits.
    return (as_uints(value + 12582912.0f) & code_mask(coding)) << coding.shift;
}

#endif
