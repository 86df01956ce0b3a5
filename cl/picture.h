// Finding the rows of a picture.

#ifndef CLFRAME_PICTURE_H
#define CLFRAME_PICTURE_H

#include "planes.h"
#include "prelude.h"

/// One plane of one picture.
typedef struct {
    __global const uchar* top;
    uint pitch_bytes;
} SourceRows;

typedef struct {
    __global uchar* top;
    uint pitch_bytes;
} DestinationRows;

/// How a kernel takes a frame that it reads, and one that it writes.
#define SOURCE_PARAMETERS                                                                          \
    __global const uchar *restrict source0, __global const uchar *restrict source1,                \
        __global const uchar *restrict source2, Addresses sources
#define DESTINATION_PARAMETERS                                                                     \
    __global uchar *destination0, __global uchar *destination1, __global uchar *destination2,      \
        Addresses destinations
#define SOURCE source0, source1, source2, sources
#define DESTINATION destination0, destination1, destination2, destinations

/// Indexing by a variable would move the kernel's arguments into memory.
#define PICK(index, a, b, c) ((index) == 0 ? (a) : ((index) == 1 ? (b) : (c)))

INLINE ulong picture_offset(PlaneAddress address, uint picture) {
    return address.offset_bytes + picture * address.picture_stride_bytes;
}

INLINE SourceRows source_rows(SOURCE_PARAMETERS, int plane, uint picture) {
    const PlaneAddress a = sources.planes[0];
    const PlaneAddress b = sources.planes[1];
    const PlaneAddress c = sources.planes[2];
    const SourceRows rows = {PICK(plane, source0 + picture_offset(a, picture),
                                  source1 + picture_offset(b, picture),
                                  source2 + picture_offset(c, picture)),
                             (uint)PICK(plane, a.pitch_bytes, b.pitch_bytes, c.pitch_bytes)};
    return rows;
}

INLINE DestinationRows destination_rows(DESTINATION_PARAMETERS, int plane, uint picture) {
    const PlaneAddress a = destinations.planes[0];
    const PlaneAddress b = destinations.planes[1];
    const PlaneAddress c = destinations.planes[2];
    const DestinationRows rows = {PICK(plane, destination0 + picture_offset(a, picture),
                                       destination1 + picture_offset(b, picture),
                                       destination2 + picture_offset(c, picture)),
                                  (uint)PICK(plane, a.pitch_bytes, b.pitch_bytes, c.pitch_bytes)};
    return rows;
}

INLINE __global const uchar* source_row(SourceRows rows, int y) {
    return rows.top + (size_t)(uint)y * rows.pitch_bytes;
}

INLINE __global uchar* destination_row(DestinationRows rows, int y) {
    return rows.top + (size_t)(uint)y * rows.pitch_bytes;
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
