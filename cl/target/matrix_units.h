// Products of small matrices of bytes, which a warp of 32 work-items computes together. NVIDIA's
// matrix units take one instruction for each. The portable twin gives the same sums far more
// slowly, and is there so that the kernels built on this can be tested on any device.
//
// The left matrix has 16 rows of 16 bytes, and the right one has 8 columns of 16 bytes. Lane
// 4 * g + t has a *share* of each: word t of the left's rows g and g + 8, and word t of the right's
// column g. It gets the sums in columns 2 * t and 2 * t + 1, first of row g and then of row g + 8.

#pragma once

#include "target/compiler.h"

#if defined(HAS_PTX) && HAS_PTX >= 80

enum { LEFT_SHARES = 1, RIGHT_SHARES = 1 };

#define MATRIX_INSTRUCTION(types)                                                                  \
    __asm__ volatile("mma.sync.aligned.m16n8k16.row.col.s32." types                                \
                     ".s32 {%0, %1, %2, %3}, {%4, %5}, "                                           \
                     "{%6}, {%0, %1, %2, %3};"                                                     \
                     : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])                  \
                     : "r"(left[0].x), "r"(left[0].y), "r"(right[0]))

INLINE void add_byte_product(uint sums[4], const uint2 left[LEFT_SHARES], bool left_is_signed,
                             const uint right[RIGHT_SHARES], bool right_is_signed) {
    if (left_is_signed && right_is_signed) {
        MATRIX_INSTRUCTION("s8.s8");
    } else if (left_is_signed) {
        MATRIX_INSTRUCTION("s8.u8");
    } else if (right_is_signed) {
        MATRIX_INSTRUCTION("u8.s8");
    } else {
        MATRIX_INSTRUCTION("u8.u8");
    }
}

#else

/// A work-item cannot see the registers of others, so it reads all the shares that its sums need.
enum { LEFT_SHARES = 4, RIGHT_SHARES = 8 };

INLINE int4 bytes_of(uint word, bool is_signed) {
    const uint4 at_top = (uint4)word << (uint4)(24, 16, 8, 0);
    return is_signed ? as_int4(at_top) >> 24 : as_int4(at_top >> 24);
}

/// All of a warp's lanes call this together.
INLINE void add_byte_product(uint sums[4], const uint2 left[LEFT_SHARES], bool left_is_signed,
                             const uint right[RIGHT_SHARES], bool right_is_signed) {
    NO_UNROLL
    for (int i = 0; i < 16; ++i) {
        const int sum = i / 4;
        const int word = i % 4;
        const int4 products = bytes_of(sum < 2 ? left[word].x : left[word].y, left_is_signed) *
                              bytes_of(right[sum % 2 * 4 + word], right_is_signed);
        sums[sum] += (uint)(products.x + products.y + products.z + products.w);
    }
}

#endif

/// The lane whose share `lane` passes at that index of `left`.
INLINE int left_lane(int lane, int share) {
    return LEFT_SHARES == 1 ? lane : lane / 4 * 4 + share;
}

INLINE int right_lane(int lane, int share) {
    return RIGHT_SHARES == 1 ? lane : lane % 4 * 8 + share;
}
