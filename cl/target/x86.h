// The functions of wide.h in clang's built-ins for AVX2 and AVX-512, since PoCL's library is slow.

#pragma once

#include "target/vectors.h"

typedef char char64 __attribute__((ext_vector_type(64)));
typedef ushort ushort32 __attribute__((ext_vector_type(32)));

enum { HAS_BYTE_LANES = 1, HAS_WINDOW_PERMUTE = X86_BITS == 512 };

#if X86_BITS == 512

#define BINARY(name, type, a, b)                                                                   \
    as_uint16(__builtin_ia32_##name##512(__builtin_astype(a, type), __builtin_astype(b, type)))
#define X86_BYTES char64
#define X86_SHORTS short32
#define X86_INTS int16

OVERLOAD float16 fused(float16 a, float16 b, float16 c) {
    return __builtin_ia32_vfmaddps512_mask(a, b, c, 0xFFFF, 4); // all lanes, the usual rounding
}

INLINE int16 round_to_ints(float16 value) {
    return __builtin_ia32_cvtps2dq512_mask(value, (int16)0, 0xFFFF, 4);
}

/// The compiler finds the one instruction for this by itself.
INLINE uchar16 narrow_to_bytes(int16 lanes) {
    lanes = lanes > 0 ? lanes : 0;
    return CONVERT(lanes < 255 ? lanes : 255, uchar16);
}

INLINE uint16 permute_window(const uint16 window[2], int16 indexes, int bytes) {
    if (bytes == 2) {
        return as_uint16(__builtin_ia32_vpermi2varhi512(__builtin_astype(window[0], short32),
                                                        __builtin_astype(indexes, short32),
                                                        __builtin_astype(window[1], short32)));
    }
    return as_uint16(
        __builtin_ia32_vpermi2vard512(as_int16(window[0]), indexes, as_int16(window[1])));
}

#else

#define HALF(name, type, a, b)                                                                     \
    as_uint8(__builtin_ia32_##name##256(__builtin_astype(a, type), __builtin_astype(b, type)))
#define BINARY(name, type, a, b)                                                                   \
    (uint16)(HALF(name, type, a.lo, b.lo), HALF(name, type, a.hi, b.hi))
#define X86_BYTES char32
#define X86_SHORTS short16
#define X86_INTS int8

OVERLOAD float16 fused(float16 a, float16 b, float16 c) {
    return (float16)(as_float8(__builtin_ia32_vfmaddps256(a.lo, b.lo, c.lo)),
                     as_float8(__builtin_ia32_vfmaddps256(a.hi, b.hi, c.hi)));
}

INLINE int16 round_to_ints(float16 value) {
    return (int16)(as_int8(__builtin_ia32_cvtps2dq256(value.lo)),
                   as_int8(__builtin_ia32_cvtps2dq256(value.hi)));
}

INLINE uchar16 narrow_to_bytes(int16 lanes) {
    const short16 shorts = __builtin_ia32_packssdw256(lanes.lo, lanes.hi);
    return as_uchar16(as_uint4(__builtin_ia32_packuswb128(shorts.lo, shorts.hi)).s0213);
}

uint16 permute_window(const uint16 window[2], int16 indexes, int bytes);

#endif

INLINE int16 dot_pairs(uint16 a, uint16 b) {
    return as_int16(BINARY(pmaddwd, X86_SHORTS, a, b));
}

INLINE void zip(uint16 a, uint16 b, uint16 zipped[2]) {
#define FOUR_PAIRS(i) i, i + 32, i + 1, i + 33, i + 2, i + 34, i + 3, i + 35
    const short32 x = __builtin_astype(a, short32);
    const short32 y = __builtin_astype(b, short32);
    zipped[0] = as_uint16(__builtin_shufflevector(x, y, FOUR_PAIRS(0), FOUR_PAIRS(8),
                                                  FOUR_PAIRS(16), FOUR_PAIRS(24)));
    zipped[1] = as_uint16(__builtin_shufflevector(x, y, FOUR_PAIRS(4), FOUR_PAIRS(12),
                                                  FOUR_PAIRS(20), FOUR_PAIRS(28)));
}

INLINE uint16 unzip(int16 first, int16 second) {
    return BINARY(packssdw, X86_INTS, first, second);
}

INLINE uint16 permute_quarters(uint16 from, int16 byte_indexes) {
    return BINARY(pshufb, X86_BYTES, from, byte_indexes);
}

INLINE int16 indexes_in_piece(int16 byte_indexes, int piece) {
    const char64 at = __builtin_astype(byte_indexes, char64) - (char)(16 * piece);
    return as_int16(at | (at >= (char)16));
}

INLINE uint16 pack_bytes(int16 a, int16 b, int16 c, int16 d) {
    const uint16 fronts = BINARY(packssdw, X86_INTS, a, b);
    const uint16 backs = BINARY(packssdw, X86_INTS, c, d);
    const int4 order = (int4)(0x0C080400, 0x0D090501, 0x0E0A0602, 0x0F0B0703);
    return permute_quarters(BINARY(packuswb, X86_SHORTS, fronts, backs), order.s0123012301230123);
}

INLINE uint16 dot_byte_pairs(uint16 bytes, uint16 weights) {
    return BINARY(pmaddubsw, X86_BYTES, bytes, weights);
}

INLINE void zip_bytes(uint16 a, uint16 b, uint16 zipped[2]) {
#define FOUR_BYTES(i) i, i + 64, i + 1, i + 65, i + 2, i + 66, i + 3, i + 67
#define EIGHT_BYTES(i) FOUR_BYTES(i), FOUR_BYTES(i + 4)
    const char64 x = __builtin_astype(a, char64);
    const char64 y = __builtin_astype(b, char64);
    zipped[0] = as_uint16(__builtin_shufflevector(x, y, EIGHT_BYTES(0), EIGHT_BYTES(16),
                                                  EIGHT_BYTES(32), EIGHT_BYTES(48)));
    zipped[1] = as_uint16(__builtin_shufflevector(x, y, EIGHT_BYTES(8), EIGHT_BYTES(24),
                                                  EIGHT_BYTES(40), EIGHT_BYTES(56)));
}

INLINE uint16 add_pairs(uint16 a, uint16 b) {
    return as_uint16(__builtin_astype(a, ushort32) + __builtin_astype(b, ushort32));
}

INLINE uint16 scale_pairs(uint16 pairs, uint16 scale) {
    return BINARY(pmulhrsw, X86_SHORTS, pairs, scale);
}

INLINE void store_rounded_pairs(__global uchar* at, uint16 pairs, int bits) {
    ushort32 values = __builtin_astype(pairs, ushort32);
    if (bits > 0) {
        values += (values >> (ushort)bits & (ushort)1) + (ushort)((1 << bits >> 1) - 1);
        values >>= (ushort)bits;
    }
    STORE(uchar32, __global, at, CONVERT(values, uchar32));
}

INLINE void store_low_triples(__global uchar* at, uint16 lanes) {
    const int4 order = (int4)(0x04020100, 0x09080605, 0x0E0D0C0A, 0x0F0B0703);
    const uint16 quarters = permute_quarters(lanes, order.s0123012301230123);
    STORE(uchar32, __global, at, __builtin_astype(quarters.s01245689, uchar32));
    STORE(uchar16, __global, at + 32, as_uchar16(quarters.sacde));
}

INLINE bool any_negative(int16 lanes) {
    return __builtin_ia32_movmskps256(as_float8(lanes.lo | lanes.hi)) != 0;
}

INLINE int trailing_zeros(int value) {
    return __builtin_ctz(value);
}
