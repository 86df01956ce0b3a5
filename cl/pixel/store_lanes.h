// Rounding, clipping and storing the outputs of 16 pixels, for the CPU shapes.

#pragma once

#include "memory/lanes.h"
#include "pixel/store.h"

/// Clips a value to the highest code, so that it is not too high for an int, as the functions below
/// require. They take care of values that are too low, and of NaN, which give the lowest code.
INLINE Floats bounded(Floats value, Coding coding) {
    const Floats high = (float)code_mask(coding);
    return coding.kind == KIND_UNSIGNED ? (high < value ? high : value) : value;
}

/// encode(), for values that are not too high for an int.
INLINE Uints encode_bounded(Floats value, Coding coding) {
    if (HAS_BYTE_LANES && coding.kind == KIND_UNSIGNED) {
        Ints code = round_to_ints(value);
        code = code > 0 ? code : 0;
        code = code < (int)code_mask(coding) ? code : (int)code_mask(coding);
        return as_uints(code) << coding.shift;
    }
    return encode(value, coding, true);
}

/// The first `count` channels of each pixel, as the low bytes of its lane.
INLINE Uints encode_channels(const Floats* channels, int count, Coding coding) {
    if (HAS_BYTE_LANES && coding.kind == KIND_UNSIGNED && coding.bytes == 1 && count > 1) {
        const Ints second = round_to_ints(channels[1]);
        const Ints third = count > 2 ? round_to_ints(channels[2]) : round_to_ints(channels[0]);
        return pack_bytes(round_to_ints(channels[0]), second, third,
                          count > 3 ? round_to_ints(channels[3]) : (count > 2 ? third : second));
    }
    Uints pixels = 0;
    UNROLL
    for (int i = 0; i < 4; ++i) {
        pixels |= i < count ? encode_bounded(channels[i], coding) << 8 * coding.bytes * i : 0;
    }
    return pixels;
}

/// Stores 16 pixels of `count` interleaved channels, which are bounded().
INLINE void store_channels(__global uchar* at, const Floats channels[4], int count, Coding coding) {
    const int bytes = count * coding.bytes;
    if (HAS_BYTE_LANES && bytes == 1 && coding.kind == KIND_UNSIGNED) {
        STORE(uchar16, __global, at, narrow_to_bytes(round_to_ints(channels[0])));
        return;
    }
    if (HAS_BYTE_LANES && bytes == 3) {
        store_low_triples(at, encode_channels(channels, count, coding));
        return;
    }
    if (bytes <= 4) {
        store_lanes(at, encode_channels(channels, count, coding), bytes);
        return;
    }
    Uints words[4];
    const int per_word = count == 3 ? 1 : 4 / coding.bytes;
    UNROLL
    for (int i = 0; i < 4; ++i) {
        words[i] =
            i * per_word < count ? encode_channels(channels + i * per_word, per_word, coding) : 0;
    }
    if (count == 3) {
        store_three_channels(at, words, coding.bytes);
        return;
    }
    // `words[i]` has word i of every pixel. Interleaving them, once for two vectors and twice for
    // four, puts the words in memory order.
    const int vectors = bytes / 4;
    UNROLL
    for (int round = 1; round < 4; round *= 2) {
        if (round < vectors) {
            Uints next[4];
            UNROLL
            for (int i = 0; i < 2; ++i) {
                const Uints fronts = (Uints)(words[i].lo, words[i + vectors / 2].lo);
                const Uints backs = (Uints)(words[i].hi, words[i + vectors / 2].hi);
                next[2 * i] = fronts.s08192a3b4c5d6e7f;
                next[2 * i + 1] = backs.s08192a3b4c5d6e7f;
            }
            UNROLL
            for (int i = 0; i < 4; ++i) {
                words[i] = next[i];
            }
        }
    }
    UNROLL
    for (int i = 0; i < 4; ++i) {
        if (i < vectors) {
            store_lanes(at + 64 * i, words[i], 4);
        }
    }
}

/// Whether the outputs leave no sample out of any plane that they lie in.
INLINE bool fills_planes(ChainPointer chain) {
    bool fills = true;
    UNROLL
    for (int i = 0; i < MAX_OUTPUTS; ++i) {
        fills = fills && (i >= chain->output_count || chain->outputs[i].fills != 0);
    }
    return fills;
}

/// Stores every lane, where fills_planes(). `are_bounded` says that no value is too high for an
/// int.
LATE void store_pixels(const Floats pixel[MAX_COMPONENTS], ChainPointer chain,
                       __global uchar* const rows[MAX_OUTPUTS], size_t x, bool are_bounded) {
    UNROLL
    for (int leader = 0; leader < MAX_OUTPUTS; ++leader) {
        Floats channels[MAX_OUTPUTS];
        UNROLL
        for (int i = 0; i < MAX_OUTPUTS; ++i) {
            if (follows(chain, i, leader)) {
                channels[chain->outputs[i].offset] =
                    are_bounded ? pixel[i] : bounded(pixel[i], chain->coding);
            }
        }
        if (leads_plane(chain, leader)) {
            store_channels(rows[leader] + x * pixel_bytes(chain, leader), channels,
                           chain->outputs[leader].step, chain->coding);
        }
    }
}

/// Stores the first `count` lanes of any outputs, a sample at a time.
INLINE void store_some_pixels(const Floats pixel[MAX_COMPONENTS], ChainPointer chain,
                              __global uchar* const rows[MAX_OUTPUTS], int x, int count) {
    UNROLL
    for (int i = 0; i < MAX_OUTPUTS; ++i) {
        if (i < chain->output_count) {
            store_apart(output_at(chain, rows, i, x),
                        encode(pixel[i], chain->coding, chain->may_be_nan != 0),
                        chain->coding.bytes, pixel_bytes(chain, i), count);
        }
    }
}
