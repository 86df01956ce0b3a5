// The types of samples.h, and the vector operations, for kernels that work on 16 lanes at a time.
//
// Where clang compiles straight to x86 these use its built-ins, since PoCL's library is slow. Each
// has a form in plain OpenCL C that gives the same result.

#ifndef CLFRAME_SIXTEEN_LANES_H
#define CLFRAME_SIXTEEN_LANES_H

#include "picture.h"
#include "unaligned.h"

#if defined(AVX2_BY_NAME)
#include "x86_by_name.h"
#define X86_BITS 256
#elif NATIVE_CLANG && defined(__AVX512BW__)
#define X86_BITS 512
#elif NATIVE_CLANG && defined(__AVX2__) && defined(__FMA__)
#define X86_BITS 256
#else
#define X86_BITS 0
#endif

#define LANES 16
#define first_lane(value) (value).s0

typedef int16 Ints;
typedef uint16 Uints;
typedef float16 Floats;

#define as_ints as_int16
#define as_uints as_uint16
#define as_floats as_float16

INLINE Floats to_floats(Ints value) {
    return CONVERT(value, float16);
}

INLINE Floats fused(Floats a, Floats b, Floats c) {
#if X86_BITS == 512
    return __builtin_ia32_vfmaddps512_mask(a, b, c, 0xFFFF, 4); // all lanes, the usual rounding
#elif X86_BITS == 256
    return (Floats)(as_float8(__builtin_ia32_vfmaddps256(a.lo, b.lo, c.lo)),
                    as_float8(__builtin_ia32_vfmaddps256(a.hi, b.hi, c.hi)));
#else
    return fma(a, b, c);
#endif
}

INLINE Floats from_half_bits(Uints bits) {
    const ushort16 stored = CONVERT(bits, ushort16);
    return vload_half16(0, (const half*)&stored);
}

INLINE Uints to_half_bits(Floats value) {
    ushort16 stored;
    vstore_half16_rte(value, 0, (half*)&stored);
    return CONVERT(stored, uint16);
}

/// 16 samples of 1, 2 or 4 bytes, each aligned to its size.
INLINE Uints load_lanes(__global const uchar* at, int bytes) {
    if (bytes == 1) {
        return CONVERT(LOAD(uchar16, __global, at), uint16);
    }
    return bytes == 2 ? CONVERT(LOAD(ushort16, __global, at), uint16) : LOAD(uint16, __global, at);
}

/// The low 3 bytes of each lane, as 48 bytes.
INLINE void store_triples(__global uchar* at, Uints lanes) {
    const uchar16 a = as_uchar16(lanes.s0123);
    const uchar16 b = as_uchar16(lanes.s4567);
    const uchar16 c = as_uchar16(lanes.s89ab);
    const uchar16 d = as_uchar16(lanes.scdef);
    STORE(uchar16, __global, at, (uchar16)(a.s0124, a.s5689, a.sacde, b.s0124));
    STORE(uchar16, __global, at + 16, (uchar16)(b.s5689, b.sacde, c.s0124, c.s5689));
    STORE(uchar16, __global, at + 32, (uchar16)(c.sacde, d.s0124, d.s5689, d.sacde));
}

/// The low `bytes` of the first `count` lanes, `stride` bytes apart.
INLINE void store_apart(__global uchar* at, Uints lanes, int bytes, int stride, int count) {
    uint values[16];
    STORE(uint16, __private, values, lanes);
    NO_UNROLL
    for (int lane = 0; lane < count; ++lane) {
        store_bytes(at + lane * stride, values[lane], bytes);
    }
}

/// The low `bytes` of every lane, side by side.
INLINE void store_lanes(__global uchar* at, Uints lanes, int bytes) {
    if (!NATIVE_CLANG && bytes != 3 && (size_t)at % bytes != 0) {
        store_apart(at, lanes, bytes, bytes, 16);
    } else if (bytes == 1) {
        STORE(uchar16, __global, at, CONVERT(lanes, uchar16));
    } else if (bytes == 2) {
        STORE(ushort16, __global, at, CONVERT(lanes, ushort16));
    } else if (bytes == 3) {
        store_triples(at, lanes);
    } else {
        STORE(uint16, __global, at, lanes);
    }
}

/// 16 pixels of three samples.
INLINE void store_three_channels(__global uchar* at, const Uints channels[3], int bytes) {
#define PIXEL(lane) channels[0].lane, channels[1].lane, channels[2].lane
    const Uints thirds[3] = {
        (Uints)(PIXEL(s0), PIXEL(s1), PIXEL(s2), PIXEL(s3), PIXEL(s4), channels[0].s5),
        (Uints)(channels[1].s5, channels[2].s5, PIXEL(s6), PIXEL(s7), PIXEL(s8), PIXEL(s9),
                channels[0].sa, channels[1].sa),
        (Uints)(channels[2].sa, PIXEL(sb), PIXEL(sc), PIXEL(sd), PIXEL(se), PIXEL(sf))};
    UNROLL
    for (int i = 0; i < 3; ++i) {
        store_lanes(at + 16 * bytes * i, thirds[i], bytes);
    }
}

INLINE void store_floats(__local float* at, Floats values) {
#if NATIVE_CLANG
    STORE(uint16, __local, at, as_uints(values));
#else
    vstore16(values, 0, at);
#endif
}

// *Pairs* are 32 signed 16-bit values, two to a lane.

/// 32 samples of 1 or 2 bytes.
INLINE Uints load_pairs(__global const uchar* at, int bytes) {
#if NATIVE_CLANG
    return bytes == 1 ? as_uints(CONVERT(LOAD(uchar32, __global, at), short32))
                      : LOAD(uint16, __global, at);
#else
    return (Uints)(as_uint8(convert_ushort16(load_lanes(at, bytes))),
                   as_uint8(convert_ushort16(load_lanes(at + 16 * bytes, bytes))));
#endif
}

INLINE void store_pairs(__local short* at, Uints pairs) {
#if NATIVE_CLANG
    STORE(uint16, __local, at, pairs);
#else
    vstore16(as_short16(pairs.lo), 0, at);
    vstore16(as_short16(pairs.hi), 1, at);
#endif
}

/// In each lane, low half times low half plus high half times high half.
INLINE Ints dot_pairs(Uints a, Uints b) {
#if X86_BITS == 512
    return __builtin_ia32_pmaddwd512(__builtin_astype(a, short32), __builtin_astype(b, short32));
#elif X86_BITS == 256
    return (Ints)(as_int8(__builtin_ia32_pmaddwd256(as_short16(a.lo), as_short16(b.lo))),
                  as_int8(__builtin_ia32_pmaddwd256(as_short16(a.hi), as_short16(b.hi))));
#else
    return (as_ints(a << 16) >> 16) * (as_ints(b << 16) >> 16) +
           (as_ints(a) >> 16) * (as_ints(b) >> 16);
#endif
}

/// Pairs each of the 32 values of `a` with that of `b`. The order of the lanes in `zipped` depends
/// on the device; unzip() undoes it.
INLINE void zip(Uints a, Uints b, Uints zipped[2]) {
#if X86_BITS != 0
#define FOUR_PAIRS(i) i, i + 32, i + 1, i + 33, i + 2, i + 34, i + 3, i + 35
    const short32 x = __builtin_astype(a, short32);
    const short32 y = __builtin_astype(b, short32);
    zipped[0] = as_uints(__builtin_shufflevector(x, y, FOUR_PAIRS(0), FOUR_PAIRS(8), FOUR_PAIRS(16),
                                                 FOUR_PAIRS(24)));
    zipped[1] = as_uints(__builtin_shufflevector(x, y, FOUR_PAIRS(4), FOUR_PAIRS(12),
                                                 FOUR_PAIRS(20), FOUR_PAIRS(28)));
#else
    zipped[0] = (a & 0xFFFF) | (b << 16);
    zipped[1] = (a >> 16) | (b & 0xFFFF0000);
#endif
}

/// Makes pairs of 32 results, in the order that zip() took. The results fit 16 bits.
INLINE Uints unzip(Ints first, Ints second) {
#if X86_BITS == 512
    return as_uints(__builtin_ia32_packssdw512(first, second));
#elif X86_BITS == 256
    return (Uints)(as_uint8(__builtin_ia32_packssdw256(first.lo, second.lo)),
                   as_uint8(__builtin_ia32_packssdw256(first.hi, second.hi)));
#else
    return (as_uints(first) & 0xFFFF) | (as_uints(second) << 16);
#endif
}

/// 16 bytes, from a multiple of 2.
INLINE uint4 load_quarter(__local const void* at) {
#if NATIVE_CLANG
    return LOAD(uint4, __local, at);
#else
    return as_uint4(vload8(0, (__local const ushort*)at));
#endif
}

/// Transposes the 4 x 4 lanes that lie in the same quarter of four vectors.
INLINE void transpose_quarters(Uints v[4]) {
#define FRONTS(a, b)                                                                               \
    (Uints)(a.s0, b.s0, a.s1, b.s1, a.s4, b.s4, a.s5, b.s5, a.s8, b.s8, a.s9, b.s9, a.sc, b.sc,    \
            a.sd, b.sd)
#define BACKS(a, b)                                                                                \
    (Uints)(a.s2, b.s2, a.s3, b.s3, a.s6, b.s6, a.s7, b.s7, a.sa, b.sa, a.sb, b.sb, a.se, b.se,    \
            a.sf, b.sf)
    const Uints even_fronts = FRONTS(v[0], v[2]);
    const Uints odd_fronts = FRONTS(v[1], v[3]);
    const Uints even_backs = BACKS(v[0], v[2]);
    const Uints odd_backs = BACKS(v[1], v[3]);
    v[0] = FRONTS(even_fronts, odd_fronts);
    v[1] = BACKS(even_fronts, odd_fronts);
    v[2] = FRONTS(even_backs, odd_backs);
    v[3] = BACKS(even_backs, odd_backs);
}

#if X86_BITS != 0
#include "x86_lanes.h"
#endif

#endif
