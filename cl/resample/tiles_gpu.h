// The tiled sampler for GPUs. A work-group first filters its tile's source columns into local
// memory, each work-item taking one chunk of a row. Then each work-item makes one destination
// column of the tile, so that a weight is fetched once for all its rows.
//
// Samples are aligned to their size, and the words that hold the source can be read. GROUP_SIZE is
// a power of two, and at most 32 times the tile's rows.

#pragma once

#include "memory/shifted_chunks.h"
#include "resample/tile.h"

typedef uint4 TileMemory;

enum {
    /// In the first filter, the work-items form this many rows and columns.
    ITEM_COLUMNS = GROUP_SIZE < 32 ? GROUP_SIZE : 32,
    ITEM_ROWS = GROUP_SIZE / ITEM_COLUMNS,
};

#define CHUNK_SAMPLES (16 / formats.source.bytes)

/// Runs `statement` for each `word` of an axis: unrolled where their number is known, and else in a
/// loop that stays one.
#define FOR_EACH_WORD(word, axis, statement)                                                       \
    UNROLL                                                                                         \
    for (int word = 0; word < tuning.words; ++word) {                                              \
        statement;                                                                                 \
    }                                                                                              \
    NO_UNROLL                                                                                      \
    for (int word = 0; tuning.words == 0 && word < (axis).words; ++word) {                         \
        statement;                                                                                 \
    }

/// The source rows under one chunk of an output row.
typedef struct {
    __global const uchar* at; ///< Of the next tap.
    uint pitch;
    int bytes_left; ///< From `at` to the end of the row.
} ChunkColumn;

INLINE Chunk load_chunk(const ChunkColumn* column, uint below) {
    if (ALIGNMENT >= ALIGNED_SOURCES) {
        return load_aligned_chunk(column->at + below);
    }
    Chunk chunk;
    read_shifted_words(chunk.words, column->at + below, 4, min(column->bytes_left, 16));
    return chunk;
}

#if FIXED

typedef int Sum;
#define FIRST_SUM 0
#define FIRST_COLUMN_SUM column_rounding(formats.source)

/// Adds the taps of one word of weights, of which there are `taps` from here on.
INLINE void add_rows(Sum sums[16], ChunkColumn* column, int weights, int taps) {
    const Chunk a = load_chunk(column, 0);
    const Chunk b = load_chunk(column, taps > 1 ? column->pitch : 0);
    column->at += 2 * (size_t)column->pitch;
    UNROLL_PAIRED_PRODUCTS
    for (int i = 0; i < CHUNK_SAMPLES; i += formats.source.bytes == 1 ? 4 : 1) {
        if (formats.source.bytes == 1) {
            add_weighted_bytes(&sums[i], a.words[i / 4], b.words[i / 4], weights);
        } else {
            sums[i] +=
                decode_integer(chunk_sample(&a, i, 2), formats.source) * low_weight(weights) +
                decode_integer(chunk_sample(&b, i, 2), formats.source) * high_weight(weights);
        }
    }
}

INLINE void keep_sums(const Sum sums[16], __local uint4* filtered) {
    const int shift = formats.source.bits;
    UNROLL
    for (int i = 0; i < CHUNK_SAMPLES; i += 8) {
        filtered[i / 8] = (uint4)(pack_shifted(sums[i], sums[i + 1], shift),
                                  pack_shifted(sums[i + 2], sums[i + 3], shift),
                                  pack_shifted(sums[i + 4], sums[i + 5], shift),
                                  pack_shifted(sums[i + 6], sums[i + 7], shift));
    }
}

INLINE Sum add_word(Sum sum, __local const Middle* samples, int step, int word) {
    return sum + samples[0] * low_weight(word) + samples[step] * high_weight(word);
}

#else

typedef float Sum;
#define FIRST_SUM EMPTY_SUM
#define FIRST_COLUMN_SUM EMPTY_SUM

INLINE float chunk_value(const Chunk* chunk, int index) {
    return decode(chunk_sample(chunk, index, formats.source.bytes), formats.source);
}

INLINE void add_rows(Sum sums[16], ChunkColumn* column, int weight, int taps) {
    (void)taps;
    const Chunk chunk = load_chunk(column, 0);
    column->at += column->pitch;
    UNROLL
    for (int i = 0; i < CHUNK_SAMPLES; ++i) {
        float sample = chunk_value(&chunk, i);
        if (formats.alpha_step != 0) {
            sample = weighed_by_alpha(sample, chunk_value(&chunk, ALPHA_INDEX(&formats, i)), i,
                                      &formats);
        }
        sums[i] = add_weighed(sums[i], sample, as_float(weight), formats.source);
    }
}

INLINE void keep_sums(const Sum sums[16], __local uint4* filtered) {
    UNROLL
    for (int i = 0; i < CHUNK_SAMPLES; i += 4) {
        filtered[i / 4] = as_uint4((float4)(sums[i], sums[i + 1], sums[i + 2], sums[i + 3]));
    }
}

INLINE Sum add_word(Sum sum, __local const Middle* samples, int step, int word) {
    (void)step;
    return add_weighed(sum, samples[0], as_float(word), formats.source);
}

#endif

INLINE void filter_chunk(ChunkColumn column, Axis down, Table weights, __local uint4* filtered) {
    Sum sums[16];
    UNROLL
    for (int i = 0; i < CHUNK_SAMPLES; ++i) {
        sums[i] = FIRST_COLUMN_SUM;
    }
    FOR_EACH_WORD(word, down,
                  add_rows(sums, &column, weights[word], down.taps - word * TAPS_PER_WORD))
    keep_sums(sums, filtered);
}

/// The sample of a feed's rows at which the tile's buffer starts.
INLINE int buffer_origin(const Tile* tile, Axis across, int step) {
    return (firsts(tile->resampling, across)[tile->left] * step) & -CHUNK_SAMPLES;
}

INLINE __local Middle* feed_buffer(__local TileMemory* memory, int feed) {
    return (__local Middle*)memory + feed * tuning.rows * tuning.span;
}

INLINE void filter_feed(const Tile* tile, int index, int step, __local Middle* buffer) {
    const Feed feed = tile->job->feeds[index];
    const SourceRows rows = tile->feeds[index];
    const Axis down = known(feed.down);
    const int origin = buffer_origin(tile, feed.across, step);
    const int end = footprint_end(tile, feed.across) * step;
    const uint item = (uint)get_local_id(0);
    NO_UNROLL
    for (int x = origin + (int)(item % ITEM_COLUMNS) * CHUNK_SAMPLES; x < end;
         x += ITEM_COLUMNS * CHUNK_SAMPLES) {
        UNROLL_ON_GPU
        for (int turn = 0; turn < tuning.rows / ITEM_ROWS; ++turn) {
            const int row = (int)(item / ITEM_COLUMNS) + turn * ITEM_ROWS;
            // Repeating the last row, where a branch would skip it, lets the turns' loads overlap.
            const int y = min(tile->top + row, tile->bottom - 1);
            const ChunkColumn column = {
                source_row(rows, firsts(tile->resampling, down)[y]) + x * formats.source.bytes,
                rows.pitch_bytes, (feed.row_samples - x) * formats.source.bytes};
            filter_chunk(column, down, weights_down(tile->resampling, down, y),
                         (__local uint4*)(buffer + row * tuning.span + (x - origin)));
        }
    }
}

/// The first filter. It is the same code for every recipe.
INLINE void filter_down(const Tile* tile, __local TileMemory* memory) {
    __global const Recipe* recipe = &tile->resampling->formats.recipes[tile->job->recipe];
    UNROLL
    for (int feed = 0; feed < formats.most_feeds; ++feed) {
        if (feed < recipe->feed_count) {
            filter_feed(tile, feed, recipe->feed_steps[feed], feed_buffer(memory, feed));
        }
    }
}

typedef Sum ColumnSums[MOST_TILE_ROWS][MAX_INPUTS];

/// Adds one word of weights to every row, for the inputs of one feed.
INLINE void add_columns(RecipePointer recipe, int feed, __local const Middle** samples, int weights,
                        ColumnSums sums) {
    const int step = recipe->feed_steps[feed];
    UNROLL
    for (int i = 0; i < formats.most_inputs; ++i) {
        if (reads_feed(recipe, i, feed)) {
            __local const Middle* own = *samples + recipe->inputs[i].offset;
            UNROLL_ON_GPU
            for (int row = 0; row < tuning.rows; ++row) {
                sums[row][i] = add_word(sums[row][i], own + row * tuning.span, step, weights);
            }
        }
    }
    *samples += TAPS_PER_WORD * step;
}

/// Filters destination column `x` of every row of the tile, for the inputs of one feed.
INLINE void filter_across(RecipePointer recipe, const Tile* tile, int feed, int x,
                          __local const Middle* buffer, ColumnSums sums) {
    const int step = recipe->feed_steps[feed];
    const Axis across = tile->job->feeds[feed].across;
    const Table weights = weights_across(tile->resampling, known(across), x);
    buffer += firsts(tile->resampling, across)[x] * step - buffer_origin(tile, across, step);
    FOR_EACH_WORD(word, across, add_columns(recipe, feed, &buffer, weights[word * BLOCK], sums))
}

/// The second filter, the stages and the store.
INLINE void make_columns(RecipePointer recipe, const Tile* tile, __local TileMemory* memory) {
    const StageValues values = tile->job->values;
    Rows planes[MAX_OUTPUTS];
    find_outputs(recipe, tile, planes);
    NO_UNROLL
    for (int x = tile->left + (int)get_local_id(0); x < tile->right; x += GROUP_SIZE) {
        ColumnSums sums;
        UNROLL
        for (int i = 0; i < tuning.rows * MAX_INPUTS; ++i) {
            sums[i / MAX_INPUTS][i % MAX_INPUTS] = FIRST_SUM;
        }
        UNROLL
        for (int feed = 0; feed < formats.most_feeds; ++feed) {
            if (feed < recipe->feed_count) {
                filter_across(recipe, tile, feed, x, feed_buffer(memory, feed), sums);
            }
        }
        UNROLL_ON_GPU
        for (int row = 0; row < tuning.rows; ++row) {
            const int y = tile->top + row;
            if (y < tile->bottom) {
                float pixel[MAX_COMPONENTS] = {(float)sums[row][0], (float)sums[row][1],
                                               (float)sums[row][2], (float)sums[row][3]};
                __global uchar* rows[MAX_OUTPUTS];
                find_rows(planes, &recipe->chain, y, rows);
                run_stages(pixel, (int2)(x, y), &recipe->chain, &values);
                store_pixel(pixel, &recipe->chain, rows, x);
            }
        }
    }
}

INLINE void make_tile(const Tile* tile, __local TileMemory* memory) {
    if (tile->kind == TILE_OF_OUTPUTS) {
        filter_down(tile, memory);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (tile->kind == TILE_OF_OUTPUTS) {
        WITH_RECIPE(make_columns, tile, memory)
    } else if (formats.has_border != 0 && tile->kind == TILE_OF_BORDER) {
        WITH_RECIPE(fill_border, tile, (int)get_local_id(0))
    }
}
