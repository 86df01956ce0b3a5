// Loading and storing a few neighbouring samples for each lane, where the lanes are evenly spaced
// along a row. Each sample is loaded into the low bits of a word of its own, whose higher bits may
// hold the samples after it.

#pragma once

#include "memory/lanes.h"
#include "pixel/gathers.h"
#include "wire/wire.h"

/// Each lane has `count` samples, and the next lane's start `stride` samples on.
typedef struct {
    int count;
    int stride;
    int bytes;
} Spread;

/// Whether a GPU takes a lane's samples in one access.
INLINE bool is_one_access(Spread spread) {
    const int bytes = spread.count * spread.bytes;
    return SHAPE == SHAPE_GPU && ALIGNMENT >= ALIGNED_SOURCES && (bytes == 2 || bytes == 4);
}

/// Loads each lane's samples from its `first` on, which is a multiple of the count. `is_whole`
/// allows wide loads: it says that the lanes are evenly spaced and their samples exist, and on a
/// CPU that those of one more lane do. Otherwise no sample after `last` is read.
LATE void load_spread(__global const uchar* row, Ints first, int last, Spread spread, bool is_whole,
                      Uints samples[MAX_COMPONENTS]) {
    __global const uchar* at = row + first_lane(first) * spread.bytes;
    const bool is_quick = is_whole && (LANES == 16 ? VECTORS_LIE_ANYWHERE || (size_t)at % 4 == 0
                                                   : is_one_access(spread));
    const int stride_bytes = spread.stride * spread.bytes;
    const SourceRows rows = {row, 0};
    UNROLL
    for (int i = 0; i < MAX_COMPONENTS; ++i) {
        if (i < spread.count && is_quick) {
#if LANES == 16
            __global const uchar* word = at + i * spread.bytes / 4 * 4;
            if (stride_bytes == 8) {
                samples[i] = (Uints)(load_lanes(word, 4).even, load_lanes(word + 64, 4).even);
            } else {
                samples[i] = 4 % stride_bytes == 0
                                 ? load_lanes(word, stride_bytes)
                                 : gather_words(word, LANE_NUMBERS * stride_bytes);
            }
#else
            (void)stride_bytes;
            samples[i] = load_sample(at, spread.count * spread.bytes);
#endif
            samples[i] >>= 8 * (i * spread.bytes % 4);
        }
    }
    if (!is_quick) {
        UNROLL
        for (int i = 0; i < MAX_COMPONENTS; ++i) {
            if (i < spread.count) {
                const Ints index = first + i < last ? first + i : (Ints)last;
                samples[i] = gather_samples(rows, index * spread.bytes, 0, spread.bytes);
            }
        }
    }
}

/// Stores the samples of lanes that leave no gap between them, from sample `first` on. Unless
/// `is_whole`, it stops after sample `last`.
LATE void store_spread(__global uchar* row, int first, int last, Spread spread, bool is_whole,
                       const Uints samples[MAX_COMPONENTS]) {
    __global uchar* at = row + first * spread.bytes;
    const int bytes = spread.count * spread.bytes;
    if (is_whole && bytes <= 4 && (LANES == 16 || is_one_access(spread))) {
        Uints word = 0;
        UNROLL
        for (int i = 0; i < MAX_COMPONENTS; ++i) {
            if (i < spread.count) {
                word |= (samples[i] & 0xFFFFFFFFU >> (32 - 8 * spread.bytes))
                        << 8 * spread.bytes * i;
            }
        }
#if LANES == 16
        store_lanes(at, word, bytes);
#else
        store_sample(at, word, bytes);
#endif
        return;
    }
    UNROLL
    for (int i = 0; i < MAX_COMPONENTS; ++i) {
        if (i < spread.count && first + i <= last) {
            scatter(at + i * spread.bytes, samples[i], spread.bytes, bytes,
                    (last - first - i) / spread.count + 1);
        }
    }
}
