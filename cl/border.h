// Filling the part of a tensor that a letterboxed picture leaves free.

#ifndef CLFRAME_BORDER_H
#define CLFRAME_BORDER_H

#include "picture.h"
#include "resize_plan.h"

/// The `group_size` work-items of a group share the pixels from `left` to `right`.
INLINE void fill_pixels(__global uchar* rows[3], int left, int right, int group_size,
                        const int samples[3], int step, int bytes, bool aligned) {
    for (int x = left + (group_size > 1 ? (int)get_local_id(0) : 0); x < right; x += group_size) {
        UNROLL
        for (int channel = 0; channel < 3; ++channel) {
            __global uchar* at = rows[channel] + (size_t)x * step * bytes;
            if (aligned) {
                store_aligned(at, samples[channel], bytes);
            } else {
                store_bytes(at, samples[channel], bytes);
            }
        }
    }
}

/// `step` is the Layout's `tensor_step`, and `bytes` the size of a sample.
INLINE void fill_border_row(FRAME_PARAMETERS(tensor), uint slot, Border border, int y,
                            int group_size, int step, int bytes, bool aligned) {
    __global uchar* rows[3];
    UNROLL
    for (int channel = 0; channel < 3; ++channel) {
        rows[channel] = step == 1 ? row_of(plane_rows(FRAME(tensor), channel, slot), y)
                                  : row_of(plane_rows(FRAME(tensor), 0, slot), y) + channel * bytes;
    }
    const bool beside_picture = y >= border.top && y < border.bottom;
    fill_pixels(rows, 0, beside_picture ? border.left : border.width, group_size, border.samples,
                step, bytes, aligned);
    fill_pixels(rows, beside_picture ? border.right : border.width, border.width, group_size,
                border.samples, step, bytes, aligned);
}

#endif
