// Filtering down the source's columns into local memory, for tiles_gpu.h. Each work-item takes one
// chunk of a row.

#pragma once

#include "resample/tile_gpu.h"

#define CHUNK_SAMPLES (16 / formats.source.bytes)
#define BUFFER_PITCH (tuning.span + ROW_SLACK_BYTES / (int)sizeof(Middle))

/// The work-items form a grid of this many rows and columns. A row has a warp's 32 or more, unless
/// the whole group is smaller.
#define ITEM_ROWS (GROUP_SIZE < 32 * tuning.rows ? (GROUP_SIZE + 31) / 32 : tuning.rows)
#define ITEM_COLUMNS (GROUP_SIZE / ITEM_ROWS)

/// Runs `statement` for each `word` of an axis: unrolled where the tuning has their number, and
/// else in a loop that is unrolled as `HOW` says.
#define FOR_EACH_WORD(word, tuned_words, axis, HOW, statement)                                     \
    UNROLL                                                                                         \
    for (int word = 0; word < (tuned_words); ++word) {                                             \
        statement;                                                                                 \
    }                                                                                              \
    HOW for (int word = 0; word < ((tuned_words) == 0 ? (axis).words : 0); ++word) {               \
        statement;                                                                                 \
    }

/// The source rows under one chunk of an output row.
typedef struct {
    __global const uchar* at; ///< In the row of the next tap.
    uint pitch;
    int bytes_left;   ///< From `at` to the end of the row.
    int weighs;       ///< A constant: 1 if fixed-point colours are weighed by alpha.
    uint common_bits; ///< The AND of all the words read so far.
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
#define VALUE_OF(sum) (float)(sum)
#define FIRST_COLUMN_SUM column_rounding(&formats)

INLINE int weighed_byte(const Chunk* chunk, int index) {
    const int alpha = ALPHA_INDEX(&formats, index);
    return decode_integer(chunk_sample(chunk, index, 1), formats.source) *
           (index == alpha ? 1 : decode_integer(chunk_sample(chunk, alpha, 1), formats.source));
}

/// Adds the two rows that one word of weights covers. `taps` counts the rows that remain; if it is
/// 1, the second row has weight 0 and is not read.
INLINE void add_rows(Sum sums[16], ChunkColumn* column, int weights, int taps) {
    const Chunk a = load_chunk(column, 0);
    const Chunk b = load_chunk(column, taps > 1 ? column->pitch : 0);
    column->at += 2 * (size_t)column->pitch;
    if (column->weighs != 0) {
        UNROLL
        for (int i = 0; i < 16; ++i) {
            sums[i] += weighed_byte(&a, i) * low_weight(weights) +
                       weighed_byte(&b, i) * high_weight(weights);
        }
        return;
    }
    UNROLL
    for (int i = 0; i < 4; ++i) {
        column->common_bits &= a.words[i] & b.words[i];
    }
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

/// When colours are weighed, divides their sums by 255. Otherwise records in `met` whether the
/// chunk had an alpha that is not opaque, and one that is not clear.
INLINE void heed_alpha(Sum sums[16], const ChunkColumn* column, __local Alphas* met) {
    int visible = 0;
    UNROLL
    for (int i = 0; i < 16; ++i) {
        if (i == ALPHA_INDEX(&formats, i)) {
            visible |= sums[i];
        } else if (column->weighs != 0) {
            sums[i] = weighed_column_sum(sums[i] - FIRST_COLUMN_SUM);
        }
    }
    if (column->weighs == 0 && (~column->common_bits & alpha_bits(&formats)) != 0) {
        met->not_opaque = 1;
    }
    // keep_sums() drops the low 8 bits, so they do not count.
    if (column->weighs == 0 && visible >> 8 != 0) {
        met->not_clear = 1;
    }
}

INLINE void keep_sums(const Sum sums[16], __local uint4* filtered) {
    const int shift = column_shift(&formats);
    UNROLL
    for (int i = 0; i < CHUNK_SAMPLES; i += 8) {
        filtered[i / 8] = (uint4)(pack_shifted(sums[i], sums[i + 1], shift),
                                  pack_shifted(sums[i + 2], sums[i + 3], shift),
                                  pack_shifted(sums[i + 4], sums[i + 5], shift),
                                  pack_shifted(sums[i + 6], sums[i + 7], shift));
    }
}

#else

typedef FloatSum Sum;
#define FIRST_SUM empty_sum()
#define VALUE_OF(sum) finished(sum)
#define FIRST_COLUMN_SUM empty_sum()

INLINE float chunk_value(const Chunk* chunk, int index) {
    const uint stored = chunk_sample(chunk, index, formats.source.bytes);
    if (formats.source.kind == KIND_UNSIGNED && formats.source.bits == 8 * formats.source.bytes) {
        return sample_to_float(chunk->words[index * formats.source.bytes / 4],
                               index * formats.source.bytes % 4, formats.source.bytes);
    }
    return decode(stored, formats.source);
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
        add_weighed(&sums[i], sample, as_float(weight));
    }
}

INLINE void keep_sums(const Sum sums[16], __local uint4* filtered) {
    UNROLL
    for (int i = 0; i < CHUNK_SAMPLES; i += 4) {
        filtered[i / 4] = as_uint4((float4)(finished(sums[i]), finished(sums[i + 1]),
                                            finished(sums[i + 2]), finished(sums[i + 3])));
    }
}

#endif

INLINE void finish_sums(const Sum sums[MAX_INPUTS], int2 place, RecipePointer recipe,
                        const StageData* values, bool are_weighed, float pixel[MAX_COMPONENTS]) {
    UNROLL
    for (int i = 0; i < MAX_INPUTS; ++i) {
        pixel[i] = VALUE_OF(sums[i]);
    }
    finish_pixel(pixel, place, recipe, values, are_weighed);
}

INLINE void filter_chunk(ChunkColumn column, Axis down, Table weights, __local uint4* filtered,
                         __local Alphas* met) {
    Sum sums[16];
    UNROLL
    for (int i = 0; i < CHUNK_SAMPLES; ++i) {
        sums[i] = FIRST_COLUMN_SUM;
    }
    FOR_EACH_WORD(word, tuning.words_down, down, UNROLL_A_FEW,
                  add_rows(sums, &column, weights[word], down.taps - word * TAPS_PER_WORD))
#if FIXED
    if (WEIGHS_BYTES) {
        heed_alpha(sums, &column, met);
    }
#else
    (void)met;
#endif
    keep_sums(sums, filtered);
}

/// The sample of a feed's rows at which the tile's buffer starts.
INLINE int buffer_origin(const Tile* tile, Axis across, int step) {
    const int first = firsts(tile->resampling, across)[tile->left];
    return ((tuning.blurs != 0 ? first & -BLUR_GROUP : first) * step) & -CHUNK_SAMPLES;
}

INLINE __local Middle* feed_buffer(__local TileMemory* memory, int feed) {
    return (__local Middle*)memory + feed * tuning.rows * BUFFER_PITCH;
}

INLINE void filter_feed(const Tile* tile, int index, int step, bool weighs,
                        __local TileMemory* memory) {
    __local Middle* buffer = feed_buffer(memory, index);
    const Feed feed = tile->job->feeds[index];
    const SourceRows rows = tile->feeds[index];
    const Axis down = known(feed.down, tuning.words_down);
    const int origin = buffer_origin(tile, feed.across, step);
    const int end = footprint_end(tile, feed.across) * step;
    const uint item = (uint)get_local_id(0);
    // With one word of weights, a row has too few loads to keep the memory busy, so several rows
    // are unrolled together.
    const int together = tuning.words_down == 1 && !weighs ? tuning.rows / ITEM_ROWS : 1;
    NO_UNROLL
    for (int x = origin + (int)(item % ITEM_COLUMNS) * CHUNK_SAMPLES; x < end;
         x += ITEM_COLUMNS * CHUNK_SAMPLES) {
        NO_UNROLL
        for (int first = 0; first < tuning.rows / ITEM_ROWS; first += together) {
            UNROLL_ON_GPU
            for (int turn = 0; turn < together; ++turn) {
                const int row = (int)(item / ITEM_COLUMNS) + (first + turn) * ITEM_ROWS;
                // Rows below the tile repeat its last one. A branch that skipped them would keep
                // the loads of the unrolled rows from overlapping.
                const int y = min(tile->top + row, tile->bottom - 1);
                const ChunkColumn column = {
                    source_row(rows, firsts(tile->resampling, down)[y]) + x * formats.source.bytes,
                    rows.pitch_bytes, (feed.row_samples - x) * formats.source.bytes, weighs,
                    0xFFFFFFFFU};
                if (together > 1 || y == tile->top + row) {
                    filter_chunk(column, down, weights_down(tile->resampling, down, y),
                                 (__local uint4*)(buffer + row * BUFFER_PITCH + (x - origin)),
                                 alphas_met(memory));
                }
            }
        }
    }
}

/// The first filter. It is the same code for every recipe.
INLINE void filter_down(const Tile* tile, bool weighs, __local TileMemory* memory) {
    __global const Recipe* recipe = &tile->resampling->formats.recipes[tile->job->recipe];
    UNROLL
    for (int feed = 0; feed < formats.most_feeds; ++feed) {
        if (feed < recipe->feed_count) {
            filter_feed(tile, feed, recipe->feed_steps[feed], weighs, memory);
        }
    }
}
