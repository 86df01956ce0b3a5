// Finding the rows of a picture.

#ifndef CLFRAME_PICTURE_H
#define CLFRAME_PICTURE_H

#include "planes.h"
#include "prelude.h"

typedef struct {
    __global const uchar* source[MAX_PLANES];
    __global uchar* destination[MAX_PLANES];
    uint source_pitch[MAX_PLANES];
    uint destination_pitch[MAX_PLANES];
} Picture;

/// The first parameters of a kernel that reads one frame and writes another.
#define FRAME_PARAMETERS                                                                           \
    __global const uchar *restrict source0, __global const uchar *restrict source1,                \
        __global const uchar *restrict source2, __global uchar *destination0,                      \
        __global uchar *destination1, __global uchar *destination2, Addresses addresses

#define FRAME_ARGUMENTS                                                                            \
    source0, source1, source2, destination0, destination1, destination2, addresses

INLINE Picture find_picture(FRAME_PARAMETERS, uint index) {
    Picture picture = {
        {source0, source1, source2}, {destination0, destination1, destination2}, {0}, {0}};
    UNROLL
    for (int plane = 0; plane < MAX_PLANES; ++plane) {
        const PlaneAddress from = addresses.source[plane];
        const PlaneAddress to = addresses.destination[plane];
        picture.source[plane] += from.offset_bytes + index * from.picture_stride_bytes;
        picture.destination[plane] += to.offset_bytes + index * to.picture_stride_bytes;
        picture.source_pitch[plane] = (uint)from.pitch_bytes;
        picture.destination_pitch[plane] = (uint)to.pitch_bytes;
    }
    return picture;
}

INLINE __global const uchar* source_row(const Picture* picture, int plane, int y) {
    return picture->source[plane] + (size_t)(uint)y * picture->source_pitch[plane];
}

INLINE __global uchar* destination_row(const Picture* picture, int plane, int y) {
    return picture->destination[plane] + (size_t)(uint)y * picture->destination_pitch[plane];
}

/// These two take any address.
INLINE uint load_bytes(__global const uchar* at, int bytes) {
    uint value = 0;
    for (int i = 0; i < bytes; ++i) {
        value |= (uint)at[i] << (8 * i);
    }
    return value;
}

INLINE void store_bytes(__global uchar* at, uint value, int bytes) {
    for (int i = 0; i < bytes; ++i) {
        at[i] = (uchar)(value >> (8 * i));
    }
}

/// `at` is a multiple of `bytes`, which is 1, 2 or 4.
INLINE void store_aligned(__global uchar* at, uint value, int bytes) {
    if (bytes == 1) {
        *at = (uchar)value;
    } else if (bytes == 2) {
        *(__global ushort*)at = (ushort)value;
    } else {
        *(__global uint*)at = value;
    }
}

#endif
