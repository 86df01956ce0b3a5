// The second filter where its taps have a period, for tiles_gpu.h; see wire/tiles.h. A work-item
// makes one unit of one row. Neighbouring work-items take different rows, which lie in different
// banks of local memory. `period` is a constant throughout, so that every index and weight is one
// too.

#pragma once

#include "resample/tiles_gpu_down.h"

typedef __constant const Period* PeriodPointer;
typedef Sum UnitSums[MOST_UNIT_OUTPUTS][MAX_INPUTS];

INLINE void read_local_words(uint* words, __local const uint* at, int count) {
    if (count == 4) {
        const uint4 four = *(__local const uint4*)at;
        words[0] = four.x;
        words[1] = four.y;
        words[2] = four.z;
        words[3] = four.w;
    } else if (count == 2) {
        const uint2 two = *(__local const uint2*)at;
        words[0] = two.x;
        words[1] = two.y;
    } else {
        words[0] = *at;
    }
}

INLINE void add_tap(Sum* sum, const uint* words, int sample, int weight) {
#if FIXED
    const int word = (int)words[sample / 2];
    *sum += (sample % 2 == 0 ? low_weight(word) : high_weight(word)) * weight;
#else
    add_weighed(sum, as_float(words[sample]), as_float(weight));
#endif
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
            const int weight = tuning.numbers[axis->weights_at + output * axis->taps + tap];
            UNROLL
            for (int i = 0; i < formats.most_inputs; ++i) {
                if (reads_feed(recipe, i, feed)) {
                    add_tap(&sums[output][i], words,
                            (firsts[output] + tap) * step + recipe->inputs[i].offset - start,
                            weight);
                }
            }
        }
    }
}

/// If output `leader` is the first in its plane, stores that plane's samples of `outputs`
/// neighbouring pixels, in whole words.
INLINE void store_unit(ChainPointer chain, int leader, int outputs,
                       float pixels[MOST_UNIT_OUTPUTS][MAX_COMPONENTS], Rows plane, int2 place) {
    if (!leads_plane(chain, leader)) {
        return;
    }
    __global uchar* at = row_of(plane, place.y) + place.x * pixel_bytes(chain, leader);
    float samples[MOST_UNIT_OUTPUTS * MAX_OUTPUTS];
    UNROLL_ON_GPU
    for (int x = 0; x < outputs; ++x) {
        UNROLL
        for (int i = 0; i < MAX_OUTPUTS; ++i) {
            if (follows(chain, i, leader)) {
                samples[x * chain->outputs[i].step + chain->outputs[i].offset] = pixels[x][i];
            }
        }
    }
    const int count = outputs * pixel_bytes(chain, leader) / 4;
    const int piece = piece_words(count);
    UNROLL_ON_GPU
    for (int first = 0; first < count; first += piece) {
        uint words[4];
        UNROLL
        for (int i = 0; i < 4; ++i) {
            if (i < piece) {
                words[i] =
                    encode_word(samples + (first + i) * 4 / chain->coding.bytes, chain->coding);
            }
        }
        write_words(at + 4 * first, words, piece);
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
        FOR_EACH_INDEX(feed, recipe->feed_count, weigh_unit(period, feed, unit, rows[feed], sums))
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
