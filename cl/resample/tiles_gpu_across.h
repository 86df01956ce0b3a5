// The second filter, for tiles_gpu.h. Each work-item makes one destination column of the tile, so
// that a weight is fetched once for all its rows. Columns whose taps follow a period are made in
// units instead.

#pragma once

#include "resample/tiles_gpu_down.h"
#include "resample/tiles_gpu_units.h"

typedef Sum ColumnSums[MOST_COLUMN_ROWS][MAX_INPUTS];

INLINE void add_word(Sum* sum, __local const Middle* samples, int step, int word) {
#if FIXED
    *sum += samples[0] * low_weight(word) + samples[step] * high_weight(word);
#else
    (void)step;
    add_weighed(sum, samples[0], as_float(word));
#endif
}

/// Adds one word of weights to every row, for the inputs of one feed.
INLINE void add_columns(RecipePointer recipe, int feed, __local const Middle** samples, int weights,
                        int rows, ColumnSums sums) {
    const int step = recipe->feed_steps[feed];
    UNROLL
    for (int i = 0; i < formats.most_inputs; ++i) {
        if (reads_feed(recipe, i, feed)) {
            __local const Middle* own = *samples + recipe->inputs[i].offset;
            UNROLL_ON_GPU
            for (int row = 0; row < rows; ++row) {
                add_word(&sums[row][i], own + row * BUFFER_PITCH, step, weights);
            }
        }
    }
    *samples += TAPS_PER_WORD * step;
}

/// Filters destination column `x` of several `rows`, for the inputs of one feed.
INLINE void filter_across(RecipePointer recipe, const Tile* tile, int feed, int x,
                          __local const Middle* buffer, int rows, ColumnSums sums) {
    const int step = recipe->feed_steps[feed];
    const Axis across = tile->job->feeds[feed].across;
    const Table weights = weights_across(tile->resampling, known(across, tuning.words_across), x);
    buffer += firsts(tile->resampling, across)[x] * step - buffer_origin(tile, across, step);
    FOR_EACH_WORD(word, tuning.words_across, across, NO_UNROLL,
                  add_columns(recipe, feed, &buffer, weights[word * BLOCK], rows, sums))
}

/// The range of the tile's columns that follow the job's period: `.x` is its start and `.y` its
/// end.
INLINE int2 periodic_columns(const Tile* tile) {
    const int left = clamp(tile->job->tiles.periodic_left, tile->left, tile->right);
    return tuning.period_count == 0
               ? (int2)tile->right
               : (int2)(left, clamp(tile->job->tiles.periodic_right, left, tile->right));
}

/// For a transposing turn, stores a work-item's column from `place` down as a part of one
/// destination row. The tile must have all its rows, which makes the stores aligned.
INLINE void store_column(RecipePointer recipe, const Tile* tile, ColumnSums sums, int2 place,
                         const StageData* values, const Rows planes[MAX_OUTPUTS]) {
    const bool reverses = (formats.turn & TURN_REVERSES_Y) != 0;
    const int rows = tuning.rows_together;
    float pixels[MOST_UNIT_OUTPUTS][MAX_COMPONENTS];
    UNROLL_ON_GPU
    for (int row = 0; row < rows; ++row) {
        finish_sums(sums[row], place + (int2)(0, row), recipe, values, false,
                    pixels[reverses ? rows - 1 - row : row]);
    }
    const int2 at = turned(place + (int2)(0, reverses ? rows - 1 : 0), tile->job, &formats);
    FOR_EACH_INDEX(i, recipe->chain.output_count,
                   store_unit(&recipe->chain, i, rows, pixels, planes[i], at))
}

/// The second filter, the stages and the store, for the columns that make_units() leaves out. With
/// `are_weighed` this is a second visit to every column, which overwrites the unweighed colours
/// wherever alpha is not 0.
LATE void make_columns(RecipePointer recipe, const Tile* tile, __local TileMemory* memory,
                       bool are_weighed) {
    const StageData values = {tile->call, tile->job->values};
    Rows planes[MAX_OUTPUTS];
    find_outputs(recipe, tile, planes);
    const int2 skipped = are_weighed ? (int2)tile->right : periodic_columns(tile);
    const int count = skipped.y - skipped.x;
    // Neighbouring work-items take different rows of one column. Weighing needs more registers for
    // each row, so it takes only two rows at once; otherwise the kernel's register count would
    // rise, and slow opaque pictures too.
    const bool takes_two = are_weighed && tuning.rows_together > 2 && GROUP_SIZE >= tuning.rows;
    const int rows = takes_two ? 2 : tuning.rows_together;
    const int items = tuning.rows / rows;
    const int first_row = (int)((uint)get_local_id(0) % items) * rows;
    NO_UNROLL
    for (int next = tile->left + (int)((uint)get_local_id(0) / items); next < tile->right - count;
         next += GROUP_SIZE / items) {
        const int x = next < skipped.x ? next : next + count;
        ColumnSums sums;
        UNROLL
        for (int i = 0; i < rows * MAX_INPUTS; ++i) {
            sums[i / MAX_INPUTS][i % MAX_INPUTS] = FIRST_SUM;
        }
        UNROLL
        for (int feed = 0; feed < formats.most_feeds; ++feed) {
            if (feed < recipe->feed_count) {
                filter_across(recipe, tile, feed, x,
                              feed_buffer(memory, feed) + first_row * BUFFER_PITCH, rows, sums);
            }
        }
        if (TRANSPOSES && rows > 1 && !are_weighed && tile->bottom - tile->top == tuning.rows) {
            store_column(recipe, tile, sums, (int2)(x, tile->top + first_row), &values, planes);
            continue;
        }
        UNROLL_ON_GPU
        for (int row = 0; row < rows; ++row) {
            const int y = tile->top + first_row + row;
            if (y < tile->bottom &&
                !(are_weighed && VALUE_OF(sums[row][recipe->chain.alpha_input]) == 0.0f)) {
                float pixel[MAX_COMPONENTS];
                finish_sums(sums[row], (int2)(x, y), recipe, &values, are_weighed, pixel);
                store_turned(pixel, (int2)(x, y), recipe, tile, planes);
            }
        }
    }
}

INLINE void make_outputs(const Tile* tile, bool are_weighed, __local TileMemory* memory) {
    const int2 columns = periodic_columns(tile);
    FOR_EACH_INDEX(
        i, are_weighed ? 0 : tuning.period_count, if (tile->job->tiles.period == i) {
            make_units(&tuning.periods[i], tile, columns.x, columns.y, memory);
        })
    WITH_RECIPE(recipe, tile, make_columns(recipe, tile, memory, are_weighed))
}
