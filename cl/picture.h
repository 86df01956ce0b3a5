// Finding the rows of a picture.

#ifndef CLFRAME_PICTURE_H
#define CLFRAME_PICTURE_H

#include "planes.h"
#include "prelude.h"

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

/// How a kernel takes a frame, and passes it on.
#define FRAME_PARAMETERS(name)                                                                     \
    __global uchar *name##0, __global uchar *name##1, __global uchar *name##2,                     \
        Addresses name##_addresses
#define FRAME(name) name##0, name##1, name##2, name##_addresses

/// The same for a source that no destination overlaps.
#define SOURCE_PARAMETERS                                                                          \
    __global const uchar *restrict source0, __global const uchar *restrict source1,                \
        __global const uchar *restrict source2, Addresses sources
#define SOURCE source0, source1, source2, sources

/// Indexing by a variable would move the kernel's arguments into memory.
#define PICK(index, a, b, c) ((index) == 0 ? (a) : ((index) == 1 ? (b) : (c)))

INLINE ulong picture_offset(PlaneAddress address, uint picture) {
    return address.offset_bytes + picture * address.picture_stride_bytes;
}

INLINE ulong plane_offset(Addresses addresses, int plane, uint picture) {
    return PICK(plane, picture_offset(addresses.planes[0], picture),
                picture_offset(addresses.planes[1], picture),
                picture_offset(addresses.planes[2], picture));
}

INLINE uint plane_pitch(Addresses addresses, int plane) {
    return (uint)PICK(plane, addresses.planes[0].pitch_bytes, addresses.planes[1].pitch_bytes,
                      addresses.planes[2].pitch_bytes);
}

/// A null buffer stands for the first plane's, which saves the driver time at each launch.
#define PLANE_BUFFER(plane, first, second, third)                                                  \
    ((plane) == 1 && second != 0 ? second : ((plane) == 2 && third != 0 ? third : first))

INLINE SourceRows source_rows(SOURCE_PARAMETERS, int plane, uint picture) {
    const SourceRows rows = {PLANE_BUFFER(plane, source0, source1, source2) +
                                 plane_offset(sources, plane, picture),
                             plane_pitch(sources, plane)};
    return rows;
}

INLINE Rows plane_rows(FRAME_PARAMETERS(frame), int plane, uint picture) {
    const Rows rows = {PLANE_BUFFER(plane, frame0, frame1, frame2) +
                           plane_offset(frame_addresses, plane, picture),
                       plane_pitch(frame_addresses, plane)};
    return rows;
}

INLINE __global const uchar* source_row(SourceRows rows, int y) {
    return rows.top + (size_t)(uint)y * rows.pitch_bytes;
}

INLINE __global uchar* row_of(Rows rows, int y) {
    return rows.top + (size_t)(uint)y * rows.pitch_bytes;
}

/// A hint that the cache line at any address will be read soon.
INLINE void fetch_line(__global const uchar* at) {
#if NATIVE_CLANG
    __builtin_prefetch((const void*)(size_t)at, 0, 2);
#else
    (void)at;
#endif
}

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

/// For these two, `at` is a multiple of `bytes`, which is 1, 2 or 4.
INLINE uint load_aligned(__global const uchar* at, int bytes) {
    return bytes == 1 ? *at
                      : (bytes == 2 ? *(__global const ushort*)at : *(__global const uint*)at);
}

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
