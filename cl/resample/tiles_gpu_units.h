// The second filter where its taps have a period, for tiles_gpu.h; see wire/tiles.h. A work-item
// makes one unit of one row. Neighbouring work-items take different rows, which lie in different
// banks of local memory. `period` is a constant throughout, so that every index is one too, and
// every weight but a blur's.

#pragma once

#include "resample/tiles_gpu_down.h"

typedef __constant const Period* PeriodPointer;
typedef Sum UnitSums[MOST_UNIT_OUTPUTS][MAX_INPUTS];

INLINE void add_tap(Sum* sum, const uint* words, int sample, int weight) {
#if FIXED
    const int word = (int)words[sample / 2];
    *sum += (sample % 2 == 0 ? low_weight(word) : high_weight(word)) * weight;
#else
    add_weighed(sum, as_float(words[sample]), as_float(weight));
#endif
}

/// Adds the pixel that starts at `sample` to the inputs of one feed.
INLINE void add_pixel(RecipePointer recipe, int feed, const uint* words, int sample, int weight,
                      Sum sums[MAX_INPUTS]) {
    UNROLL
    for (int i = 0; i < formats.most_inputs; ++i) {
        if (reads_feed(recipe, i, feed)) {
            add_tap(&sums[i], words, sample + recipe->inputs[i].offset, weight);
        }
    }
}

/// Filters the inputs of one feed. `row` is indexed by the samples of the feed's whole row.
INLINE void weigh_unit(PeriodPointer period, int feed, int unit, __local const Middle* row,
                       UnitSums sums) {
    const RecipePointer recipe = &formats.recipes[period->recipe];
    __constant const PeriodicAxis* axis = &period->feeds[feed];
    __constant const int* firsts = tuning.numbers + axis->firsts_at;
    const int step = recipe->feed_steps[feed];
    const int piece = piece_words(axis->advance * step / TAPS_PER_WORD);
    const int start = firsts[0] * step & -(piece * TAPS_PER_WORD);
    const int end = (firsts[period->unit - 1] + axis->taps) * step;
    const int pieces = (end - start - 1) / (piece * TAPS_PER_WORD) + 1;

    __local const uint* at = (__local const uint*)(row + (unit * axis->advance * step + start));
    uint words[MOST_UNIT_WORDS];
    UNROLL_ON_GPU
    for (int i = 0; i < pieces; ++i) {
        read_local_words(words + i * piece, at + i * piece, piece);
    }
    UNROLL_ON_GPU
    for (int output = 0; output < period->unit; ++output) {
        UNROLL_ON_GPU
        for (int tap = 0; tap < axis->taps; ++tap) {
            add_pixel(recipe, feed, words, (firsts[output] + tap) * step - start,
                      tuning.numbers[axis->weights_at + output * axis->taps + tap], sums[output]);
        }
    }
}

/// The same for a blur, a group of taps at a time. A tap of no weight is skipped, since its sample
/// may lie outside what the first filter made.
INLINE void blur_unit(PeriodPointer period, const Tile* tile, int feed, int unit,
                      __local const Middle* row, UnitSums sums) {
    const RecipePointer recipe = &formats.recipes[period->recipe];
    const Axis across = tile->job->feeds[feed].across;
    const int step = recipe->feed_steps[feed];
    const int piece = BLUR_GROUP / TAPS_PER_WORD;
    const int first = firsts(tile->resampling, across)[unit * period->unit];
    __global const int4* groups =
        (__global const int4*)((Table)tile->resampling + tile->job->blur_weights_at);
    NO_UNROLL
    for (int x = first & -BLUR_GROUP; x < first + across.taps; x += BLUR_GROUP) {
        const int4 group = *groups++;
        const int weights[BLUR_GROUP] = {group.x, group.y, group.z, group.w};
        uint words[MOST_UNIT_WORDS];
        UNROLL_ON_GPU
        for (int i = 0; i < (period->unit / BLUR_GROUP + 1) * step * piece; i += piece) {
            read_local_words(words + i, (__local const uint*)(row + x * step) + i, piece);
        }
        UNROLL_ON_GPU
        for (int tap = 0; tap < BLUR_GROUP; ++tap) {
            if (weights[tap] != 0) {
                UNROLL_ON_GPU
                for (int output = 0; output < period->unit; ++output) {
                    add_pixel(recipe, feed, words, (output + tap) * step, weights[tap],
                              sums[output]);
                }
            }
        }
    }
}

/// Makes the tile's outputs from column `left` to `right`, which are whole units.
LATE void make_units(PeriodPointer period, const Tile* tile, int left, int right,
                     __local TileMemory* memory) {
    const RecipePointer recipe = &formats.recipes[period->recipe];
    const StageData values = {tile->call, tile->job->values};
    const int row = (int)((uint)get_local_id(0) % tuning.rows);
    const int y = tile->top + row;
    Rows planes[MAX_OUTPUTS];
    find_outputs(recipe, tile, planes);
    __local const Middle* rows[MAX_FEEDS];
    UNROLL
    for (int feed = 0; feed < formats.most_feeds; ++feed) {
        if (feed < recipe->feed_count) {
            rows[feed] =
                feed_buffer(memory, feed) + row * BUFFER_PITCH -
                buffer_origin(tile, tile->job->feeds[feed].across, recipe->feed_steps[feed]);
        }
    }
    const int end = y < tile->bottom ? (int)((uint)right / period->unit) : 0;
    NO_UNROLL
    for (int unit = (int)((uint)left / period->unit + (uint)get_local_id(0) / tuning.rows);
         unit < end; unit += GROUP_SIZE / tuning.rows) {
        UnitSums sums;
        UNROLL_ON_GPU
        for (int i = 0; i < MOST_UNIT_OUTPUTS * MAX_INPUTS; ++i) {
            sums[i / MAX_INPUTS][i % MAX_INPUTS] = FIRST_SUM;
        }
        if (tuning.blurs != 0) {
            FOR_EACH_INDEX(feed, recipe->feed_count,
                           blur_unit(period, tile, feed, unit, rows[feed], sums))
        } else {
            FOR_EACH_INDEX(feed, recipe->feed_count,
                           weigh_unit(period, feed, unit, rows[feed], sums))
        }
        const int x = unit * period->unit;
        const bool reverses = (formats.turn & TURN_REVERSES_X) != 0;
        float pixels[MOST_UNIT_OUTPUTS][MAX_COMPONENTS];
        UNROLL_ON_GPU
        for (int output = 0; output < period->unit; ++output) {
            float* pixel = pixels[reverses ? period->unit - 1 - output : output];
            finish_sums(sums[output], (int2)(x + output, y), recipe, &values, false, pixel);
            if (TRANSPOSES) {
                store_turned(pixel, (int2)(x + output, y), recipe, tile, planes);
            }
        }
        const int2 at = turned((int2)(reverses ? x + period->unit - 1 : x, y), tile->job, &formats);
        FOR_EACH_INDEX(i, TRANSPOSES ? 0 : recipe->chain.output_count,
                       store_unit(&recipe->chain, i, period->unit, pixels, planes[i], at))
    }
}
