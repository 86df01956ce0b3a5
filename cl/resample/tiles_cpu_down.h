// Filtering down the source's columns into a row buffer, for tiles_cpu.h. A *step* filters
// STEP_SAMPLES neighbouring columns.

#pragma once

#include "memory/lanes.h"
#include "resample/tile.h"

enum { STEP_SAMPLES = 32 };

/// The source rows of one output row, from the first sample that is wanted.
typedef struct {
    __global const uchar* at;
    size_t pitch;
    int length;  ///< The samples wanted.
    int samples; ///< The samples from `at` to the end of the row.
    Axis down;
    Table weights;
    __global const uchar* next; ///< The first source row that only the next output row reads.
    int next_rows;
    int weighs; ///< 1 if fixed-point colours are weighed by alpha.
} Columns;

/// Loads 16 samples from `first` on, one by one, from a row that is shorter than a step. Lanes
/// beyond the row repeat its last sample.
INLINE Uints load_few(__global const uchar* at, int samples, int first) {
    uint values[16];
    NO_UNROLL
    for (int lane = 0; lane < 16; ++lane) {
        const int sample = min(first + lane, samples - 1);
        values[lane] = load_bytes(at + sample * formats.source.bytes, formats.source.bytes);
    }
    return LOAD(uint16, __private, values);
}

/// The distance between the two rows that the last word of weights covers. With an odd number of
/// taps the second has weight 0 and may not exist, so the first is read twice.
INLINE size_t last_pitch(Columns columns) {
    return columns.down.taps % 2 == 0 ? columns.pitch : 0;
}

#if FIXED

INLINE Uints load_vector(__global const uchar* at, int samples) {
    const Uints pairs = samples >= STEP_SAMPLES
                            ? load_pairs(at, formats.source.bytes)
                            : (Uints)(as_uint8(CONVERT(load_few(at, samples, 0), ushort16)),
                                      as_uint8(CONVERT(load_few(at, samples, 16), ushort16)));
    // Multiplying by 0x10001 repeats the mask in both halves of a lane.
    return formats.source.bytes == 1
               ? pairs
               : pairs >> formats.source.shift & code_mask(formats.source) * 0x10001;
}

INLINE void add_word(__global const uchar* at, size_t pitch, int samples, int weights,
                     Ints sums[2]) {
    Uints zipped[2];
    zip(load_vector(at, samples), load_vector(at + pitch, samples), zipped);
    sums[0] += dot_pairs(zipped[0], (uint)weights);
    sums[1] += dot_pairs(zipped[1], (uint)weights);
}

/// Filters the columns from `x` on: STEP_SAMPLES of them, or all of a row that has fewer `samples`.
INLINE void filter_step(Columns columns, int x, int samples, __local Middle* filtered) {
    __global const uchar* at = columns.at + x * formats.source.bytes;
    const int last = columns.down.words - 1;
    Ints sums[2] = {(Ints)column_rounding(&formats), (Ints)column_rounding(&formats)};
    add_word(at + 2 * last * columns.pitch, last_pitch(columns), samples, columns.weights[last],
             sums);
    NO_UNROLL
    for (int word = 0; word < last; ++word, at += 2 * columns.pitch) {
        add_word(at, columns.pitch, samples, columns.weights[word], sums);
    }
    store_pairs(filtered + x,
                unzip(sums[0] >> column_shift(&formats), sums[1] >> column_shift(&formats)));
}

/// filter_step() for 16 columns of bytes, with the colours weighed by alpha.
INLINE void filter_weighed_step(Columns columns, int x, __local short* filtered) {
    const Ints alpha_lanes = ALPHA_INDEX(&formats, LANE_NUMBERS);
    __global const uchar* at = columns.at + x;
    Ints products = 0;
    NO_UNROLL
    for (int tap = 0; tap < columns.down.taps; ++tap, at += columns.pitch) {
        const Uints samples =
            columns.samples >= LANES ? load_lanes(at, 1) : load_few(at, columns.samples, 0);
        const Uints alphas =
            alpha_lanes == LANE_NUMBERS ? (Uints)255 : SHUFFLE(samples, as_uints(alpha_lanes));
        const int word = columns.weights[tap / 2];
        products +=
            as_ints(samples * alphas) * (tap % 2 == 0 ? low_weight(word) : high_weight(word));
    }
    STORE(ushort16, __local, filtered + x, CONVERT(weighed_column_sum(products) >> 8, ushort16));
}

#else

/// Adds the taps from `first` to `end` of the columns from `x` on.
INLINE void add_taps(Columns columns, int x, int samples, int first, int end, FloatSum sums[2]) {
    __global const uchar* at = columns.at + first * columns.pitch + x * formats.source.bytes;
    NO_UNROLL
    for (int word = first; word < end; ++word, at += columns.pitch) {
        UNROLL
        for (int i = 0; i < 2; ++i) {
            const Uints stored =
                samples >= STEP_SAMPLES
                    ? load_lanes(at + 16 * i * formats.source.bytes, formats.source.bytes)
                    : load_few(at, samples, 16 * i);
            Floats values = decode(stored, formats.source);
            if (formats.alpha_step != 0) {
                const Floats alphas =
                    SHUFFLE(values, as_uints(ALPHA_INDEX(&formats, LANE_NUMBERS)));
                values = weighed_by_alpha(values, alphas, LANE_NUMBERS, &formats);
            }
            add_weighed(&sums[i], values, as_float(columns.weights[word]));
        }
    }
}

INLINE void keep_sums(const FloatSum sums[2], bool are_whole, __local Middle* at) {
    store_local_floats(at, are_whole ? finished(sums[0]) : sums[0].value);
    store_local_floats(at + 16, are_whole ? finished(sums[1]) : sums[1].value);
}

INLINE void filter_step(Columns columns, int x, int samples, __local Middle* filtered) {
    FloatSum sums[2] = {empty_sum(), empty_sum()};
    add_taps(columns, x, samples, 0, columns.down.words, sums);
    keep_sums(sums, true, filtered + x);
}

/// A core's prefetcher follows only a limited number of rows at once. So filter_in_rounds() adds
/// the taps of a long filter this many at a time, and keeps the partial sums in the row buffer.
enum { MOST_ROWS_AT_ONCE = 12 };

INLINE bool filter_in_rounds(Columns columns, __local Middle* filtered) {
    const int taps = columns.down.words;
    if (taps <= 2 * MOST_ROWS_AT_ONCE || tuning.arithmetic == ARITHMETIC_COMPENSATED) {
        return false;
    }
    NO_UNROLL
    for (int first = 0; first < taps; first += MOST_ROWS_AT_ONCE) {
        const int end = min(first + MOST_ROWS_AT_ONCE, taps);
        NO_UNROLL
        for (int next = 0; next < columns.length; next += STEP_SAMPLES) {
            // The last step is moved back to end with the row, and overlaps the one before. Its
            // partial sums are kept at `next`, where they do not overwrite that step's.
            const int x = min(next, columns.samples - STEP_SAMPLES);
            FloatSum sums[2] = {empty_sum(), empty_sum()};
            if (first != 0) {
                sums[0].value = as_floats(LOAD(uint16, __local, filtered + next));
                sums[1].value = as_floats(LOAD(uint16, __local, filtered + next + 16));
            }
            add_taps(columns, x, STEP_SAMPLES, first, end, sums);
            keep_sums(sums, end == taps, filtered + (end == taps ? x : next));
        }
    }
    return true;
}

#endif

/// Prefetches the next output row's source while this one is computed.
INLINE void fetch_ahead(Columns columns, int x) {
    NO_UNROLL
    for (int row = 0; row < columns.next_rows; ++row) {
        fetch_line(columns.next + row * columns.pitch + x * formats.source.bytes);
    }
}

enum { MOST_SPLIT_WORDS = 8 };

/// A vector multiplies twice as many bytes as 16-bit values. So each weight is split into two
/// signed bytes, as 256 * high + 2^shift * low. A word of `highs` or `lows` holds the bytes of two
/// taps, and the same again in its upper half.
typedef struct {
    int shift;
    uint highs[MOST_SPLIT_WORDS];
    uint lows[MOST_SPLIT_WORDS];
} SplitWeights;

/// Returns false if there are too many weights, or if a sum of products could overflow 16 bits.
INLINE bool split_weights(Axis down, Table weights, SplitWeights* split) {
    if (down.words > MOST_SPLIT_WORDS) {
        return false;
    }
    // `shift` is the number of trailing zeros that all weights share. Starting with bit 7 set
    // limits it to 7.
    int all_bits = 0x80;
    for (int word = 0; word < down.words; ++word) {
        all_bits |= weights[word] | weights[word] >> 16;
    }
    split->shift = trailing_zeros(all_bits);
    int gains = 0;
    int losses = 0;
    bool fits = true;
    NO_UNROLL
    for (int word = 0; word < down.words; ++word) {
        const int2 both = (int2)(low_weight(weights[word]), high_weight(weights[word]));
        const int2 high = (both + 128) >> 8;
        const int2 low = (both - high * 256) >> split->shift;
        gains += (low.x > 0 ? low.x : 0) + (low.y > 0 ? low.y : 0);
        losses -= (low.x < 0 ? low.x : 0) + (low.y < 0 ? low.y : 0);
        const int2 size = high < 0 ? -high : high;
        // 128 * 255 is the most that fits a signed 16-bit value. That bounds each pair of high
        // bytes, whose dot product would saturate, and all the positive or negative low bytes
        // together.
        fits = fits && size.x + size.y < 128;
        split->highs[word] = ((high.x & 255) | (high.y & 255) << 8) * 0x10001U;
        split->lows[word] = ((low.x & 255) | (low.y & 255) << 8) * 0x10001U;
    }
    return fits && gains <= 128 && losses <= 128;
}

/// Adds the two taps of one word of weights: the row at `at`, and the one `pitch` below it.
INLINE void add_split_word(__global const uchar* at, size_t pitch, int word,
                           const SplitWeights* split, Uints highs[2], Uints lows[2]) {
    Uints zipped[2];
    zip_bytes(LOAD(uint16, __global, at), LOAD(uint16, __global, at + pitch), zipped);
    UNROLL
    for (int i = 0; i < 2; ++i) {
        highs[i] = add_pairs(highs[i], dot_byte_pairs(zipped[i], split->highs[word]));
        lows[i] = add_pairs(lows[i], dot_byte_pairs(zipped[i], split->lows[word]));
    }
}

/// Gives what filter_step() would, 64 samples at a time, if the weights allow.
INLINE bool filter_bytes(Columns columns, __local short* filtered) {
    SplitWeights split;
    if (columns.samples < 64 || !split_weights(columns.down, columns.weights, &split)) {
        return false;
    }
    NO_UNROLL
    for (int next = 0; next < columns.length; next += 64) {
        const int x = next < columns.samples - 64 ? next : columns.samples - 64;
        fetch_ahead(columns, x);
        Uints highs[2] = {0, 0};
        Uints lows[2] = {0, 0};
        __global const uchar* at = columns.at + x;
        const int last = columns.down.words - 1;
        add_split_word(at + 2 * last * columns.pitch, last_pitch(columns), last, &split, highs,
                       lows);
        NO_UNROLL
        for (int word = 0; word < last; ++word, at += 2 * columns.pitch) {
            add_split_word(at, columns.pitch, word, &split, highs, lows);
        }
        // The result is (256 * highs + 2^shift * lows) / 256, rounded. scale_pairs() divides by
        // 2^15, so each half of `scale` is 2^(7 + shift).
        const uint scale = 0x00800080U << split.shift;
        const Uints a = add_pairs(highs[0], scale_pairs(lows[0], scale));
        const Uints b = add_pairs(highs[1], scale_pairs(lows[1], scale));
        // zip_bytes() worked within each 16 bytes, and this puts the columns back in order.
        store_pairs(filtered + x, (Uints)(a.s0123, b.s0123, a.s4567, b.s4567));
        store_pairs(filtered + x + 32, (Uints)(a.s89ab, b.s89ab, a.scdef, b.scdef));
    }
    return true;
}

STEP void filter_columns(const Columns* source, __local Middle* filtered) {
    Columns columns = *source;
    columns.down = known(columns.down, tuning.words_down);
#if FIXED
    if (WEIGHS_BYTES && columns.weighs != 0) {
        NO_UNROLL
        for (int next = 0; next < columns.length; next += LANES) {
            filter_weighed_step(columns, max(min(next, columns.samples - LANES), 0), filtered);
        }
        return;
    }
#endif
    if (columns.samples < STEP_SAMPLES) {
        filter_step(columns, 0, columns.samples, filtered);
        return;
    }
#if FIXED
    if (HAS_BYTE_LANES && column_shift(&formats) == 8 && filter_bytes(columns, filtered)) {
        return;
    }
#else
    if (filter_in_rounds(columns, filtered)) {
        return;
    }
#endif
    NO_UNROLL
    for (int next = 0; next < columns.length; next += STEP_SAMPLES) {
        const int x = min(next, columns.samples - STEP_SAMPLES);
        // One prefetch for each cache line.
        if (next * formats.source.bytes % 64 == 0) {
            fetch_ahead(columns, x);
        }
        filter_step(columns, x, STEP_SAMPLES, filtered);
    }
}
