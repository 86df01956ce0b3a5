// The first filter on matrix units, for tiles_gpu.h. A warp makes one strip of the tile's columns
// at a time. The left matrix is the tile's panel, and the right ones are the source's samples.
//
// For each step, a lane reads one quad of pixels from four rows, and a strip is eight quads wide.
// Each sample of a quad goes to a right matrix of its own, so the sums come out sorted by
// component.

#pragma once

#include "memory/requests.h"
#include "resample/panels.h"

/// A pixel has up to 4 bytes.
enum { MOST_QUAD_WORDS = 4, MOST_QUAD_SAMPLES = 16 };

/// The source under a strip.
typedef struct {
    SourceRows rows;
    int first_quad;
    int row_bytes; ///< Of the whole row.
    int step;      ///< A constant: the samples of a pixel.
    int weighs;    ///< A constant: 1 if colours are weighed by alpha.
} SourceStrip;

/// A quad's words in the four rows of each step, for each share.
typedef uint QuadRows[MOST_STEPS_AT_ONCE * RIGHT_SHARES][4][MOST_QUAD_WORDS];

/// Four sums for each sample of a quad: for two quads in one row, and then in another.
typedef uint QuadSums[MOST_QUAD_SAMPLES][4];

INLINE int quad_words(const SourceStrip* strip) {
    return strip->step * formats.source.bytes;
}

/// A constant. Three steps of pixels of two or four bytes are faster one at a time, by up to a
/// sixth on an H200.
INLINE int steps_at_once(const SourceStrip* strip) {
    return STEPS_DOWN == 3 && formats.source.bytes == 1 && strip->step % 2 == 0 ? 1 : STEPS_DOWN;
}

/// Quads beyond the row repeat its last, and rows beyond the panel repeat its last. Those have no
/// weight.
INLINE void read_quad(uint rows[4][MOST_QUAD_WORDS], const SourceStrip* strip, Panel panel,
                      int step, int lane) {
    const int count = quad_words(strip);
    const int last_quad = (int)((uint)(strip->row_bytes - 1) / (4 * count));
    const int offset = min(strip->first_quad + (lane >> 2), last_quad) * 4 * count;
    const int bytes_left = strip->row_bytes - offset;
    UNROLL
    for (int row = 0; row < 4; ++row) {
        const int y = min(panel.first + PANEL_SIDE * step + 4 * (lane & 3) + row, panel.last);
        __global const uchar* at = source_row(strip->rows, y) + offset;
        if (ALIGNMENT < ALIGNED_SOURCES) {
            read_shifted_words(rows[row], at, count, min(bytes_left, 4 * count));
        } else if (count == 3) {
            UNROLL
            for (int i = 0; i < 3; ++i) {
                rows[row][i] = 4 * i < bytes_left ? ((__global const uint*)at)[i] : 0;
            }
        } else {
            read_words(rows[row], at, count);
        }
    }
}

/// Two 16-bit samples of a word: its codes, or else its low or its high two bytes times its alpha.
/// Alpha itself is weighed by 255, since weighed_column_sum() divides every sum by that.
INLINE uint wide_samples(uint word, int half_index, bool weighs) {
    if (!weighs) {
        return word >> formats.source.shift & code_mask(formats.source) * 0x10001;
    }
    const uint alpha = word >> 8 * formats.alpha_offset & 0xFF;
    return pick_bytes(word | alpha_bits(&formats), 0, half_index == 0 ? 0x4140 : 0x4342) * alpha;
}

/// Adds the products for the samples in word `word` of a quad.
INLINE void add_word(QuadSums sums, const Left* weights, QuadRows rows, int steps, int word,
                     bool weighs) {
    const int digits = weighs ? 2 : formats.source.bytes;
    UNROLL
    for (int part = 0; part < (weighs ? 2 : 1); ++part) {
        Right samples[4][MOST_STEPS_AT_ONCE];
        UNROLL_ON_GPU
        for (int share = 0; share < steps * RIGHT_SHARES; ++share) {
            uint own[4];
            UNROLL
            for (int row = 0; row < 4; ++row) {
                own[row] = digits == 1 ? rows[share][row][word]
                                       : wide_samples(rows[share][row][word], part, weighs);
            }
            // Each word is to hold one byte of all four rows.
            const uint4 pairs =
                interleave_samples((uint2)(own[0], own[2]), (uint2)(own[1], own[3]), 1);
            const uint4 turned = interleave_samples(pairs.lo, pairs.hi, 2);
            const uint columns[4] = {turned.x, turned.y, turned.z, turned.w};
            UNROLL
            for (int i = 0; i < 4; ++i) {
                samples[i / digits][share / RIGHT_SHARES].digits[i % digits][share % RIGHT_SHARES] =
                    columns[i];
            }
        }
        UNROLL
        for (int i = 0; i < 4; ++i) {
            if (i < 4 / digits) {
                add_products(sums[word * 4 / formats.source.bytes + 2 * part + i], steps, weights,
                             -WEIGHT_DIGITS, samples[i], digits);
            }
        }
    }
}

/// The digits of one input's quad, from the sums with index `which`.
INLINE uint2 quad_digits(QuadSums sums, int offset, int which, const SourceStrip* strip) {
    int values[QUAD];
    UNROLL
    for (int i = 0; i < QUAD; ++i) {
        const uint sum = sums[offset + i * strip->step][which];
        values[i] = !FIXED ? (int)matched_code(sum)
                           : (strip->weighs != 0 ? weighed_column_sum((int)sum) : (int)sum);
    }
    const int shift = FIXED ? column_shift(&formats) : 0;
    const uint front = pack_shifted(values[0], values[1], shift);
    const uint back = pack_shifted(values[2], values[3], shift);
    // These pick the even bytes, and the odd ones.
    return (uint2)(pick_bytes(front, back, 0x6420), pick_bytes(front, back, 0x7531));
}

/// Writes one input's sums to local memory. `at` is the strip's first quad.
INLINE void keep_input(QuadSums sums, int offset, const SourceStrip* strip, int lane,
                       __local uint* at) {
    UNROLL
    for (int i = 0; i < 2; ++i) {
        const uint2 upper = quad_digits(sums, offset, i, strip);
        const uint2 lower = quad_digits(sums, offset, i + 2, strip);
        if (MIDDLE_DIGITS == 2) {
            ((__local uint4*)at)[2 * (lane & 3) + i] = (uint4)(upper.x, lower.x, upper.y, lower.y);
        } else {
            ((__local uint2*)at)[2 * (lane & 3) + i] = (uint2)(upper.x, lower.x);
        }
    }
}

/// `bits` gathers the AND and the OR of all the words that are read.
INLINE void filter_strip(QuadSums sums, const Tile* tile, const SourceStrip* strip, Panel panel,
                         int lane, uint2* bits) {
    const uint rounding = FIXED ? column_rounding(&formats) : 1U << (MATCHED_BITS - 1);
    UNROLL
    for (int i = 0; i < 4 * MOST_QUAD_SAMPLES; ++i) {
        sums[i / 4][i % 4] = strip->weighs != 0 ? 0 : rounding;
    }
    const int steps = steps_at_once(strip);
    NO_UNROLL
    for (int step = 0; step == 0 || (steps != tuning.words_down && step < panel.steps);
         step += steps) {
        QuadRows rows;
        UNROLL_ON_GPU
        for (int i = 0; i < steps * RIGHT_SHARES; ++i) {
            read_quad(rows[i], strip, panel, step + i / RIGHT_SHARES,
                      right_lane(lane, i % RIGHT_SHARES));
        }
        Left weights[MOST_STEPS_AT_ONCE];
        __global const uint2* table = panel_weights(tile, panel, step);
        UNROLL_ON_GPU
        for (int i = 0; i < steps * WEIGHT_DIGITS * LEFT_SHARES; ++i) {
            const int matrix = i / LEFT_SHARES;
            weights[matrix / WEIGHT_DIGITS].digits[matrix % WEIGHT_DIGITS][i % LEFT_SHARES] =
                table[matrix * WARP + left_lane(lane, i % LEFT_SHARES)];
        }
        FOR_EACH_INDEX(word, quad_words(strip),
                       add_word(sums, weights, rows, steps, word, strip->weighs != 0))
        UNROLL_ON_GPU
        for (int i = 0; i < steps * RIGHT_SHARES * 4 * 4 * WEIGHS_BYTES; ++i) {
            bits->x &= rows[i / 16][i / 4 % 4][i % 4];
            bits->y |= rows[i / 16][i / 4 % 4][i % 4];
        }
    }
}

LATE void filter_feed(RecipePointer recipe, const Tile* tile, int index, bool weighs,
                      __local TileMemory* memory) {
    const Feed feed = tile->job->feeds[index];
    const int step = recipe->feed_steps[index];
    const int lane = (int)((uint)get_local_id(0) % WARP);
    const Panel panel = find_panel(tile, feed.down, tile->top);
    const int origin = tile_origin(tile, index);
    const int end = find_panel(tile, feed.across, tile->right - 1).last + 1;
    // A warp has few loads under way at a time, so the group first asks for all the lines of 128
    // bytes that the tile reads.
    if (!weighs) {
        const int bytes = step * formats.source.bytes;
        request_rows(tile->feeds[index],
                     (int4)(origin * bytes & -128, panel.first, end * bytes, panel.last + 1));
    }
    uint2 bits = (uint2)(0xFFFFFFFFU, 0);
    NO_UNROLL
    for (int x = (int)((uint)get_local_id(0) / WARP) * STRIP_PIXELS; origin + x < end;
         x += WARPS * STRIP_PIXELS) {
        const SourceStrip strip = {tile->feeds[index], (int)((uint)(origin + x) / QUAD),
                                   feed.row_samples * formats.source.bytes, step, weighs};
        QuadSums sums;
        filter_strip(sums, tile, &strip, panel, lane, &bits);
        FOR_EACH_INDEX(
            i, recipe->chain.input_count, if (recipe->inputs[i].feed == index) {
                keep_input(sums, recipe->inputs[i].offset, &strip, lane,
                           quad_at(memory, tile, i, lane, (int)((uint)x / QUAD)));
            })
    }
    if (WEIGHS_BYTES && !weighs && (~bits.x & alpha_bits(&formats)) != 0) {
        alphas_met(memory)->not_opaque = 1;
    }
    if (WEIGHS_BYTES && !weighs && (bits.y & alpha_bits(&formats)) != 0) {
        alphas_met(memory)->not_clear = 1;
    }
}

INLINE void filter_down(const Tile* tile, bool weighs, __local TileMemory* memory) {
    WITH_RECIPE(
        recipe, tile,
        FOR_EACH_INDEX(feed, recipe->feed_count, filter_feed(recipe, tile, feed, weighs, memory)))
}
