// For users' own kernels, which get this file with #include "clframe.h".

#ifndef CLFRAME_H
#define CLFRAME_H

/// A frame argument arrives as `__global uchar* data, clframe_plane plane` for each of its planes.
typedef struct {
    ulong offset_bytes;
    ulong picture_stride_bytes;
    ulong pitch_bytes;
} clframe_plane;

static inline __global uchar* clframe_row(__global uchar* data, clframe_plane plane, size_t y,
                                          size_t picture) {
    return data + plane.offset_bytes + picture * plane.picture_stride_bytes + y * plane.pitch_bytes;
}

#endif
