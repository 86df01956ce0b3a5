// The rows of a plane, and single samples in them.

#pragma once

#include "target/compiler.h"

/// One plane of one picture.
typedef struct {
    __global const uchar* top;
    uint pitch_bytes;
    PADDING_WORD(unused);
} SourceRows;

typedef struct {
    __global uchar* top;
    uint pitch_bytes;
    PADDING_WORD(unused);
} Rows;

INLINE __global const uchar* source_row(SourceRows rows, int y) {
    return rows.top + (size_t)(uint)y * rows.pitch_bytes;
}

INLINE __global uchar* row_of(Rows rows, int y) {
    return rows.top + (size_t)(uint)y * rows.pitch_bytes;
}

/// These select by comparisons, because indexing an array by a variable would move a kernel's
/// arguments, or its registers, into memory.
#define PICK(index, a, b, c) ((index) == 0 ? (a) : ((index) == 1 ? (b) : (c)))
#define PICK4(index, a, b, c, d) ((index) == 3 ? (d) : PICK(index, a, b, c))
#define PICK_MEMBER(index, four, member)                                                           \
    PICK4(index, (four)[0].member, (four)[1].member, (four)[2].member, (four)[3].member)

/// These two take any address. A sample is 1, 2 or 4 bytes.
INLINE uint load_bytes(__global const uchar* at, int bytes) {
    uint value = at[0];
    value |= bytes > 1 ? (uint)at[1] << 8 : 0;
    return value | (bytes > 2 ? (uint)at[2] << 16 | (uint)at[3] << 24 : 0);
}

INLINE void store_bytes(__global uchar* at, uint value, int bytes) {
    for (int i = 0; i < bytes; ++i) {
        at[i] = (uchar)(value >> (8 * i));
    }
}

/// For these two, `at` is a multiple of `bytes` in a tuned shape, and any address in the general.
INLINE uint load_sample(__global const uchar* at, int bytes) {
    if (SHAPE == SHAPE_GENERAL) {
        return load_bytes(at, bytes);
    }
    return bytes == 1 ? *at
                      : (bytes == 2 ? *(__global const ushort*)at : *(__global const uint*)at);
}

INLINE void store_sample(__global uchar* at, uint value, int bytes) {
    if (SHAPE == SHAPE_GENERAL) {
        store_bytes(at, value, bytes);
    } else if (bytes == 1) {
        *at = (uchar)value;
    } else if (bytes == 2) {
        *(__global ushort*)at = (ushort)value;
    } else {
        *(__global uint*)at = value;
    }
}
