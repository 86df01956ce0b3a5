// For users' own kernels, which get this file with #include "clframe.h". docs/kernels.md is its
// manual. The host renames whatever does not start with clframe_ or CLFRAME_, here and in the
// included files, so users see none of that.

#ifndef CLFRAME_H
#define CLFRAME_H

#define SHAPE SHAPE_GPU
#define SAMPLER SAMPLER_ROWS
#define LIGHT 0
#define ADJUSTS 0

#include "memory/groups.h"
#include "memory/rows.h"
#include "pixel/samples.h"
#include "pixel/stages.h"
#include "pixel/transfers.h"
#include "wire/measures.h"

// Planes

enum { CLFRAME_UNSIGNED = KIND_UNSIGNED, CLFRAME_SIGNED = KIND_SIGNED, CLFRAME_FLOAT = KIND_FLOAT };

/// A frame argument arrives as `global uchar* data, clframe_plane plane` for each of its planes.
typedef struct {
    ulong offset_bytes;
    ulong picture_stride_bytes;
    ulong pitch_bytes;
    int width; ///< In the plane's own pixels: 960 for the chroma of 1080p NV12.
    int height;
    int channels;     ///< The samples of each of those pixels, in the order of memory.
    int kind;         ///< One of the three above.
    int sample_bytes; ///< 0 where three samples share a word, as in v210.
    int bits;         ///< The significant ones of a sample,
    int shift;        ///< and the padding below them.
    int pictures;
    int is_aligned; ///< 1 if every sample's address is a multiple of its size.
    PADDING_WORD(unused);
} clframe_plane;

INLINE size_t row_offset(clframe_plane plane, size_t y, size_t picture) {
    return plane.offset_bytes + picture * plane.picture_stride_bytes + y * plane.pitch_bytes;
}

OVERLOAD __global uchar* clframe_row(__global uchar* data, clframe_plane plane, size_t y,
                                     size_t picture) {
    return data + row_offset(plane, y, picture);
}

OVERLOAD __global const uchar* clframe_row(__global const uchar* data, clframe_plane plane,
                                           size_t y, size_t picture) {
    return data + row_offset(plane, y, picture);
}

/// The width and the height.
INLINE int2 clframe_size(clframe_plane plane) {
    return (int2)(plane.width, plane.height);
}

// Samples

/// The host starts a kernel with this call for each of its planes, and compiles it for each
/// launch's formats. The plane has these values already, but the compiler then knows them.
INLINE void clframe_assume(const clframe_plane* given, int channels, int kind, int sample_bytes,
                           int bits, int shift, int is_aligned) {
    clframe_plane* plane = (clframe_plane*)given;
    plane->channels = channels;
    plane->kind = kind;
    plane->sample_bytes = sample_bytes;
    plane->bits = bits;
    plane->shift = shift;
    plane->is_aligned = is_aligned;
}

INLINE Coding coding_of(clframe_plane plane) {
    const Coding coding = {plane.kind, plane.sample_bytes, plane.bits, plane.shift};
    return coding;
}

/// For a pixel that is inside its row.
INLINE float load_in_row(__global const uchar* row, clframe_plane plane, int x, int channel) {
    const int bytes = plane.sample_bytes;
    if (bytes == 0) {
        // A bit field is one of the three samples of a 4-byte word.
        const int index = x * plane.channels + channel;
        return decode(load_bytes(row + index / 3 * 4, 4) >> index % 3 * plane.bits,
                      coding_of(plane));
    }
    __global const uchar* at = row + ((long)x * plane.channels + channel) * bytes;
    return decode(plane.is_aligned != 0 ? load_sample(at, bytes) : load_bytes(at, bytes),
                  coding_of(plane));
}

INLINE __global const uchar* nearest_row(__global const uchar* data, clframe_plane plane, int y,
                                         size_t picture) {
    return clframe_row(data, plane, (size_t)clamped(y, 0, plane.height - 1), picture);
}

/// The value of one sample: its code, or its float. A pixel outside reads the nearest one inside.
INLINE float clframe_load(__global const uchar* data, clframe_plane plane, int2 pixel, int channel,
                          size_t picture) {
    __global const uchar* row = nearest_row(data, plane, pixel.y, picture);
    if (!VECTORIZES_LOOPS) {
        return load_in_row(row, plane, clamped(pixel.x, 0, plane.width - 1), channel);
    }
    // A CPU runs neighbouring work-items as one vector only if their addresses follow each other,
    // which clamped ones need not do.
    const float first = load_in_row(row, plane, 0, channel);
    const float last = load_in_row(row, plane, plane.width - 1, channel);
    float value = pixel.x < 0 ? first : last;
    if ((uint)pixel.x < (uint)plane.width) {
        value = load_in_row(row, plane, pixel.x, channel);
    }
    return value;
}

/// The bilinear mean of the samples around a position in the plane's own pixels, the first of which
/// has its centre at (0.5, 0.5). It clamps at the edges.
INLINE float clframe_sample(__global const uchar* data, clframe_plane plane, float2 position,
                            int channel, size_t picture) {
    const float x = smaller(larger(position.x - 0.5f, 0.0f), (float)(plane.width - 1));
    const float y = smaller(larger(position.y - 0.5f, 0.0f), (float)(plane.height - 1));
    const int column = (int)x;
    float rows[2];
    UNROLL
    for (int i = 0; i < 2; ++i) {
        __global const uchar* row = nearest_row(data, plane, (int)y + i, picture);
        const float left = load_in_row(row, plane, column, channel);
        const float right =
            load_in_row(row, plane, clamped(column + 1, 0, plane.width - 1), channel);
        rows[i] = fused(right - left, x - (float)column, left);
    }
    return fused(rows[1] - rows[0], y - (float)(int)y, rows[0]);
}

/// Rounds and clips a value, and stores it. A pixel outside is not stored, and neither is a sample
/// that shares its word.
INLINE void clframe_store(__global uchar* data, clframe_plane plane, int2 pixel, int channel,
                          size_t picture, float value) {
    if ((uint)pixel.x >= (uint)plane.width || (uint)pixel.y >= (uint)plane.height) {
        return;
    }
    const int bytes = plane.sample_bytes;
    const uint word = plane.kind == KIND_SIGNED && bytes == 4
                          ? (uint)convert_int_sat_rte(value)
                          : encode(value, coding_of(plane), true);
    __global uchar* at = clframe_row(data, plane, (size_t)pixel.y, picture) +
                         ((long)pixel.x * plane.channels + channel) * bytes;
    if (plane.is_aligned != 0 && bytes != 0) {
        store_sample(at, word, bytes);
    } else {
        store_bytes(at, word, bytes);
    }
}

// Colour

enum {
    CLFRAME_TRANSFER_BT709 = TRANSFER_BT709,
    CLFRAME_TRANSFER_GAMMA22 = TRANSFER_GAMMA22,
    CLFRAME_TRANSFER_SRGB = TRANSFER_SRGB,
    CLFRAME_TRANSFER_LINEAR = TRANSFER_LINEAR,
    CLFRAME_TRANSFER_PQ = TRANSFER_PQ,
    CLFRAME_TRANSFER_HLG = TRANSFER_HLG
};

/// From a signal to light, both from 0 to 1. For HLG that is the scene's light.
INLINE float clframe_to_light(float signal, int transfer) {
    return transfer == TRANSFER_LINEAR ? signal
                                       : signal_to_light(saturated(signal), transfer, true);
}

INLINE float clframe_to_signal(float light, int transfer) {
    return transfer == TRANSFER_LINEAR ? light : light_to_signal(saturated(light), transfer, true);
}

/// What the host's matrix_between() gives.
typedef struct {
    MatrixRow rows[MAX_OUTPUTS];
} clframe_matrix;

__constant int clframe_own_all_inputs[MAX_OUTPUTS] = {15, 15, 15, 15};

INLINE float4 clframe_apply(clframe_matrix matrix, float4 pixel) {
    float values[MAX_COMPONENTS] = {pixel.x, pixel.y, pixel.z, pixel.w};
    apply_matrix(values, clframe_own_all_inputs, matrix.rows);
    return (float4)(values[0], values[1], values[2], values[3]);
}

// Sums

typedef Sums clframe_sums;

/// Every work-item of a group must make the same call, and each gets the result. `scratch` has an
/// element for each of them. These take `int`, `uint`, `long`, `ulong` and `float`.
#define clframe_group_sum(value, scratch) group_sum(value, scratch)
#define clframe_group_min(value, scratch) group_min(value, scratch)
#define clframe_group_max(value, scratch) group_max(value, scratch)

#endif
