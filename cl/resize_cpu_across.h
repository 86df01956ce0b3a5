// Filtering along the row buffers of resize_cpu.cl. Each lane makes one output, so the work is to
// bring every lane its own source samples: by a permute where they lie close together, and
// otherwise by a transposition.

#ifndef CLFRAME_RESIZE_CPU_ACROSS_H
#define CLFRAME_RESIZE_CPU_ACROSS_H

#include "store_pixels.h"

#include "resize_tiles.h"

enum {
    /// The samples in one vector of the row buffers.
    VECTOR_SAMPLES = 16 * TAPS_PER_WORD,
    /// Whole vectors are written and read, so a row has room for them to overshoot.
    BUFFER_PITCH = SPAN + 96,
};

#if FIXED
typedef Ints Sums;
#define FIRST_SUMS 0

INLINE Sums add_words(Sums sums, Uints samples, Uints weights) {
    return sums + dot_pairs(samples, weights);
}
#else
typedef Floats Sums;
#define FIRST_SUMS EMPTY_SUM

INLINE Sums add_words(Sums sums, Uints samples, Uints weights) {
    return fused(as_floats(samples), as_floats(weights), sums);
}
#endif

/// The taps of 16 outputs.
typedef struct {
    Table firsts;
    __global const Uints* weights;
    int words;
} Block;

/// Quarter q of the result is the four words of samples that output `lane` + 4 q starts with.
INLINE Uints load_quarters(__local const Middle* row, Block block, int lane) {
    return (Uints)(load_quarter(row + block.firsts[lane]),
                   load_quarter(row + block.firsts[lane + 4]),
                   load_quarter(row + block.firsts[lane + 8]),
                   load_quarter(row + block.firsts[lane + 12]));
}

INLINE void add_by_transposing(Block block, __local const Middle* buffer, Sums sums[ROWS]) {
    NO_UNROLL
    for (int word = 0; word < block.words; word += 4, buffer += 4 * TAPS_PER_WORD) {
        UNROLL
        for (int row = 0; row < ROWS; ++row) {
            Uints samples[4];
            UNROLL
            for (int i = 0; i < 4; ++i) {
                samples[i] = load_quarters(buffer + row * BUFFER_PITCH, block, i);
            }
            transpose_quarters(samples);
            UNROLL
            for (int i = 0; i < 4; ++i) {
                if (word + i < block.words) {
                    sums[row] = add_words(sums[row], samples[i], block.weights[word + i]);
                }
            }
        }
    }
}

#if FIXED && X86_BITS != 0

/// Where a row is halved, the pairs of samples that the lanes want lie side by side as they are.
INLINE bool add_in_place(Block block, __local const Middle* buffer, Sums sums[ROWS]) {
    const Ints halving = (Ints)(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    if (block.firsts[15] - block.firsts[0] != 30 ||
        any_negative(*(__global const Ints*)block.firsts != halving + block.firsts[0])) {
        return false;
    }
    buffer += block.firsts[0];
    NO_UNROLL
    for (int word = 0; word < block.words; ++word, buffer += TAPS_PER_WORD) {
        UNROLL
        for (int row = 0; row < ROWS; ++row) {
            sums[row] = add_words(sums[row], LOAD(uint16, __local, buffer + row * BUFFER_PITCH),
                                  block.weights[word]);
        }
    }
    return true;
}

#else
#define add_in_place(block, buffer, sums) false
#endif

#if X86_BITS == 512

/// A window of two vectors serves as many words as the last output finds inside it.
INLINE bool add_by_permuting(Block block, __local const Middle* buffer, Sums sums[ROWS]) {
    const int first = block.firsts[0];
    const int words_in_window = (2 * VECTOR_SAMPLES - (block.firsts[15] - first)) / TAPS_PER_WORD;
    if (words_in_window <= 0) {
        return false;
    }
    const Ints offsets = *(__global const Ints*)block.firsts - first;
    NO_UNROLL
    for (int word = 0; word < block.words;) {
        Uints windows[ROWS][2];
        UNROLL
        for (int row = 0; row < ROWS; ++row) {
            __local const Middle* at = buffer + row * BUFFER_PITCH + first + word * TAPS_PER_WORD;
            windows[row][0] = LOAD(uint16, __local, at);
            windows[row][1] = LOAD(uint16, __local, at + VECTOR_SAMPLES);
        }
        Ints indexes = FIXED ? (offsets << 16) + offsets + 0x10000 : offsets;
        const int end = word + words_in_window;
        NO_UNROLL
        do {
            UNROLL
            for (int row = 0; row < ROWS; ++row) {
                sums[row] = add_words(sums[row], permute(windows[row], indexes, sizeof(Middle)),
                                      block.weights[word]);
            }
            indexes += FIXED ? 0x20002 : 1;
        } while (++word < block.words && word < end);
    }
    return true;
}

#elif X86_BITS == 256 && FIXED

/// Four outputs share a window of 8 samples, which is enough for shrinking by up to 2.
INLINE bool add_by_permuting(Block block, __local const Middle* buffer, Sums sums[ROWS]) {
    const Ints starts = *(__global const Ints*)block.firsts;
    const Ints offsets = starts - starts.s000044448888cccc;
    if (any_negative(6 - offsets)) {
        return false;
    }
    const Ints indexes = offsets * 0x02020202 + 0x03020100;
    NO_UNROLL
    for (int word = 0; word < block.words; ++word, buffer += TAPS_PER_WORD) {
        UNROLL
        for (int row = 0; row < ROWS; ++row) {
            const Uints windows = load_quarters(buffer + row * BUFFER_PITCH, block, 0);
            sums[row] =
                add_words(sums[row], permute_quarters(windows, indexes), block.weights[word]);
        }
    }
    return true;
}

#else
#define add_by_permuting(block, buffer, sums) false
#endif

/// Filters outputs `left` to `right` in each row of one input, into `filtered[block][row]`.
/// `buffer` is indexed by source pixel.
STEP void filter_across(PlanPointer plan, Axis axis, int left, int right,
                        __local const Middle* buffer, __local Sums* filtered) {
    const Axis across = known(axis);
    Block block = {firsts(plan, across) + left,
                   (__global const Uints*)weights_across(plan, across, left), across.words};
    NO_UNROLL
    for (int x = left; x < right; x += BLOCK, block.firsts += BLOCK, block.weights += block.words) {
        Sums sums[ROWS];
        UNROLL
        for (int row = 0; row < ROWS; ++row) {
            sums[row] = FIRST_SUMS;
        }
        const bool done =
            add_in_place(block, buffer, sums) ? true : add_by_permuting(block, buffer, sums);
        if (!done) {
            add_by_transposing(block, buffer, sums);
        }
        UNROLL
        for (int row = 0; row < ROWS; ++row) {
            *filtered++ = sums[row];
        }
    }
}

#endif
