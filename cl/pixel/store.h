// Rounding, clipping and storing one pixel's outputs. `rows` has the row of each output's plane.

#pragma once

#include "memory/rows.h"
#include "pixel/samples.h"
#include "pixel/stages.h"

/// Whether output `i` exists, and is the first of those in its plane.
INLINE bool leads_plane(ChainPointer chain, int i) {
    return i < chain->output_count && chain->outputs[i].leader == i;
}

/// Whether output `i` lies in the plane that `leader` leads.
INLINE bool follows(ChainPointer chain, int i, int leader) {
    return i < chain->output_count && chain->outputs[i].leader == leader;
}

INLINE int pixel_bytes(ChainPointer chain, int i) {
    return chain->outputs[i].step * chain->coding.bytes;
}

INLINE __global uchar* output_at(ChainPointer chain, __global uchar* const rows[MAX_OUTPUTS], int i,
                                 int x) {
    const Output output = chain->outputs[i];
    return rows[output.leader] + (x * output.step + output.offset) * chain->coding.bytes;
}

/// Whether output `i` is stored with the others of its plane, in one access of 2 or 4 bytes.
INLINE bool stores_together(ChainPointer chain, int i) {
    return SHAPE == SHAPE_GPU && ALIGNMENT >= ALIGNED_SOURCES && chain->outputs[i].fills != 0 &&
           (pixel_bytes(chain, i) == 2 || pixel_bytes(chain, i) == 4);
}

/// Stores the first lane.
INLINE void store_pixel(const Floats pixel[MAX_COMPONENTS], ChainPointer chain,
                        __global uchar* const rows[MAX_OUTPUTS], int x) {
    uint together[MAX_OUTPUTS] = {0};
    UNROLL
    for (int i = 0; i < MAX_OUTPUTS; ++i) {
        if (i < chain->output_count) {
            const uint sample = first_lane(encode(pixel[i], chain->coding, chain->may_be_nan != 0));
            if (stores_together(chain, i)) {
                together[chain->outputs[i].leader] |=
                    sample << 8 * chain->outputs[i].offset * chain->coding.bytes;
            } else {
                store_sample(output_at(chain, rows, i, x), sample, chain->coding.bytes);
            }
        }
    }
    UNROLL
    for (int i = 0; i < MAX_OUTPUTS; ++i) {
        if (leads_plane(chain, i) && stores_together(chain, i)) {
            store_sample(rows[i] + x * pixel_bytes(chain, i), together[i], pixel_bytes(chain, i));
        }
    }
}

/// Stores samples that are encoded already.
INLINE void store_encoded(const uint samples[MAX_OUTPUTS], ChainPointer chain,
                          __global uchar* const rows[MAX_OUTPUTS], int x) {
    UNROLL
    for (int i = 0; i < MAX_OUTPUTS; ++i) {
        if (i < chain->output_count) {
            store_sample(output_at(chain, rows, i, x), samples[i], chain->coding.bytes);
        }
    }
}

/// Row `y` of each of `planes`.
INLINE void find_rows(const Rows planes[MAX_OUTPUTS], ChainPointer chain, int y,
                      __global uchar* rows[MAX_OUTPUTS]) {
    UNROLL
    for (int i = 0; i < MAX_OUTPUTS; ++i) {
        rows[i] = leads_plane(chain, i) ? row_of(planes[i], y) : 0;
    }
}
