// Loading and storing 16 samples at a time, each in a lane of its own, for the CPU shapes.

#pragma once

#include "memory/rows.h"
#include "target/vectors.h"

/// 16 samples of 1, 2 or 4 bytes, each aligned to its size.
INLINE uint16 load_lanes(__global const uchar* at, int bytes) {
    if (bytes == 1) {
        return CONVERT(LOAD(uchar16, __global, at), uint16);
    }
    return bytes == 2 ? CONVERT(LOAD(ushort16, __global, at), uint16) : LOAD(uint16, __global, at);
}

/// Stores the low 3 bytes of each lane, as 48 bytes. The swizzles skip every fourth byte.
INLINE void store_triples(__global uchar* at, uint16 lanes) {
    const uchar16 a = as_uchar16(lanes.s0123);
    const uchar16 b = as_uchar16(lanes.s4567);
    const uchar16 c = as_uchar16(lanes.s89ab);
    const uchar16 d = as_uchar16(lanes.scdef);
    STORE(uchar16, __global, at, (uchar16)(a.s0124, a.s5689, a.sacde, b.s0124));
    STORE(uchar16, __global, at + 16, (uchar16)(b.s5689, b.sacde, c.s0124, c.s5689));
    STORE(uchar16, __global, at + 32, (uchar16)(c.sacde, d.s0124, d.s5689, d.sacde));
}

/// Stores the low `bytes` of the first `count` lanes, `stride` bytes apart.
INLINE void store_apart(__global uchar* at, uint16 lanes, int bytes, int stride, int count) {
    uint values[16];
    STORE(uint16, __private, values, lanes);
    NO_UNROLL
    for (int lane = 0; lane < count; ++lane) {
        store_bytes(at + lane * stride, values[lane], bytes);
    }
}

/// Stores the low `bytes` of every lane, side by side.
INLINE void store_lanes(__global uchar* at, uint16 lanes, int bytes) {
    if (!VECTORS_LIE_ANYWHERE && bytes != 3 && (size_t)at % bytes != 0) {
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

/// Interleaves three channels of 16 pixels, and stores them as three vectors.
INLINE void store_three_channels(__global uchar* at, const uint16 channels[3], int bytes) {
    UNROLL
    for (int i = 0; i < 3; ++i) {
        const uint16 samples =
            16 * (uint)i + (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        uint16 third = 0;
        UNROLL
        for (uint c = 0; c < 3; ++c) {
            third = samples % 3 == c ? SHUFFLE(channels[c], samples / 3) : third;
        }
        store_lanes(at + 16 * bytes * i, third, bytes);
    }
}
