// For users' own kernels, which get this file with #include "clframe.h".

#ifndef CLFRAME_H
#define CLFRAME_H

enum { CLFRAME_UNSIGNED, CLFRAME_SIGNED, CLFRAME_FLOAT };

/// A frame argument arrives as `__global uchar* data, clframe_plane plane` for each of its planes.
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
} clframe_plane;

static inline __global uchar* clframe_row(__global uchar* data, clframe_plane plane, size_t y,
                                          size_t picture) {
    return data + plane.offset_bytes + picture * plane.picture_stride_bytes + y * plane.pitch_bytes;
}

/// The width and the height.
static inline int2 clframe_size(clframe_plane plane) {
    return (int2)(plane.width, plane.height);
}

/// The value of one sample: its code, or its float. A pixel outside reads the nearest one inside.
static inline float clframe_load(__global uchar* data, clframe_plane plane, int2 pixel, int channel,
                                 size_t picture) {
    pixel = clamp(pixel, (int2)0, clframe_size(plane) - 1);
    const int index = pixel.x * plane.channels + channel;
    // A bit field is one of the three samples of a 4-byte word.
    const bool is_field = plane.sample_bytes == 0;
    __global uchar* at = clframe_row(data, plane, (size_t)pixel.y, picture) +
                         (is_field ? index / 3 * 4 : index * plane.sample_bytes);
    uint word = 0;
    for (int i = 0; i < (is_field ? 4 : plane.sample_bytes); ++i) {
        word |= (uint)at[i] << 8 * i;
    }
    if (plane.kind == CLFRAME_FLOAT) {
        const ushort half_bits = (ushort)word;
        return plane.bits == 16 ? vload_half(0, (const half*)&half_bits) : as_float(word);
    }
    word = word >> (is_field ? index % 3 * plane.bits : plane.shift) << (32 - plane.bits);
    return plane.kind == CLFRAME_SIGNED ? (float)(as_int(word) >> (32 - plane.bits))
                                        : (float)(word >> (32 - plane.bits));
}

/// The bilinear mean of the samples around a position in the plane's own pixels, the first of which
/// has its centre at (0.5, 0.5). It clamps at the edges, and is the same on every device.
static inline float clframe_sample(__global uchar* data, clframe_plane plane, float2 position,
                                   int channel, size_t picture) {
    const float2 place = fmin(fmax(position - 0.5f, 0.0f), convert_float2(clframe_size(plane) - 1));
    const int2 first = convert_int2(place);
    const float2 share = place - convert_float2(first);
    float rows[2];
    for (int i = 0; i < 2; ++i) {
        const float left = clframe_load(data, plane, first + (int2)(0, i), channel, picture);
        const float right = clframe_load(data, plane, first + (int2)(1, i), channel, picture);
        rows[i] = fma(right - left, share.x, left);
    }
    return fma(rows[1] - rows[0], share.y, rows[0]);
}

/// Rounds and clips a value, and stores it. A pixel outside is not stored, and neither is a sample
/// that shares its word.
static inline void clframe_store(__global uchar* data, clframe_plane plane, int2 pixel, int channel,
                                 size_t picture, float value) {
    if (pixel.x < 0 || pixel.y < 0 || pixel.x >= plane.width || pixel.y >= plane.height) {
        return;
    }
    uint word = as_uint(value);
    if (plane.kind != CLFRAME_FLOAT) {
        const bool is_signed = plane.kind == CLFRAME_SIGNED;
        const int highest = (int)(0xFFFFFFFFU >> (32 - plane.bits) >> (is_signed ? 1 : 0));
        word = (uint)clamp(convert_int_sat_rte(value), is_signed ? -highest - 1 : 0, highest)
               << plane.shift;
    } else if (plane.bits == 16) {
        ushort half_bits;
        vstore_half_rte(value, 0, (half*)&half_bits);
        word = half_bits;
    }
    __global uchar* at = clframe_row(data, plane, (size_t)pixel.y, picture) +
                         (pixel.x * plane.channels + channel) * plane.sample_bytes;
    for (int i = 0; i < plane.sample_bytes; ++i) {
        at[i] = (uchar)(word >> 8 * i);
    }
}

#endif
