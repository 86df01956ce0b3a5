// The resize for GPUs. A work-group first filters its tile's source columns into local memory,
// each work-item taking 16 bytes of a row. Then each work-item makes one destination column of the
// tile, so that a weight is fetched once for all its rows.
//
// Beyond what resize_tiles.h needs, the host defines:
//   GROUP_SIZE  a power of two, at most 32 * TILE_ROWS
//   ALIGNED     1 if source rows can be read in aligned chunks, and destination rows start on a
//               multiple of 4. Otherwise samples are aligned, and the source's words can be read.

#include "one_lane.h"
#include "shifted_chunks.h"

#include "resize_tiles.h"

#if WORDS != 0
#define UNROLL_WORDS UNROLL
#else
#define UNROLL_WORDS NO_UNROLL
#endif

enum {
    CHUNK_SAMPLES = 16 / SOURCE_BYTES,
    /// In the first pass, the work-items form this many rows and columns.
    ITEM_COLUMNS = GROUP_SIZE < 32 ? GROUP_SIZE : 32,
    ITEM_ROWS = GROUP_SIZE / ITEM_COLUMNS,
};

/// The sample of a feed's rows at which the tile's buffer starts.
INLINE int buffer_origin(const Tile* tile, Axis across, int step) {
    return (firsts(tile->plan, across)[tile->left] * step) & -CHUNK_SAMPLES;
}

/// `after` is the number of bytes from `at` to the end of the row.
INLINE Chunk load_chunk(__global const uchar* at, int after) {
    if (ALIGNED) {
        return load_aligned_chunk(at);
    }
    Chunk chunk;
    read_shifted_words(chunk.words, at, 4, min(after, 16));
    return chunk;
}

#if FIXED

typedef int Sum;
#define FIRST_SUM 0

INLINE void filter_chunk(__global const uchar* at, int after, uint pitch, Axis down, Table weights,
                         __local uint4* filtered) {
    int sums[CHUNK_SAMPLES];
    UNROLL
    for (int i = 0; i < CHUNK_SAMPLES; ++i) {
        sums[i] = column_rounding(layout.source);
    }
    UNROLL_WORDS
    for (int word = 0; word < down.words; ++word, at += 2 * (size_t)pitch) {
        const int pair = weights[word];
        const Chunk a = load_chunk(at, after);
        const Chunk b = load_chunk(at + (2 * word + 1 < down.taps ? pitch : 0), after);
        UNROLL_PAIRED_PRODUCTS
        for (int i = 0; i < CHUNK_SAMPLES; i += SOURCE_BYTES == 1 ? 4 : 1) {
            if (SOURCE_BYTES == 1) {
                add_weighted_bytes(&sums[i], a.words[i / 4], b.words[i / 4], pair);
            } else {
                sums[i] +=
                    decode_integer(chunk_sample(&a, i, 2), layout.source) * low_weight(pair) +
                    decode_integer(chunk_sample(&b, i, 2), layout.source) * high_weight(pair);
            }
        }
    }
    const int shift = layout.source.bits;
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

INLINE void filter_chunk(__global const uchar* at, int after, uint pitch, Axis down, Table weights,
                         __local uint4* filtered) {
    float sums[CHUNK_SAMPLES];
    UNROLL
    for (int i = 0; i < CHUNK_SAMPLES; ++i) {
        sums[i] = EMPTY_SUM;
    }
    UNROLL_WORDS
    for (int word = 0; word < down.words; ++word, at += pitch) {
        const float weight = as_float(weights[word]);
        const Chunk chunk = load_chunk(at, after);
        UNROLL
        for (int i = 0; i < CHUNK_SAMPLES; ++i) {
            float sample = decode(chunk_sample(&chunk, i, SOURCE_BYTES), layout.source);
            if (layout.straight_alpha != 0 && i % 4 != 3) {
                sample *= decode(chunk_sample(&chunk, i | 3, SOURCE_BYTES), layout.source);
            }
            sums[i] = fma(sample, weight, sums[i]);
        }
    }
    UNROLL
    for (int i = 0; i < CHUNK_SAMPLES; i += 4) {
        filtered[i / 4] = as_uint4((float4)(sums[i], sums[i + 1], sums[i + 2], sums[i + 3]));
    }
}

INLINE Sum add_word(Sum sum, __local const Middle* samples, int step, int word) {
    (void)step;
    return fma(samples[0], as_float(word), sum);
}

#endif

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
        for (int turn = 0; turn < TILE_ROWS / ITEM_ROWS; ++turn) {
            const int row = (int)(item / ITEM_COLUMNS) + turn * ITEM_ROWS;
            // Repeating the last row, where a branch would skip it, lets the turns' loads overlap.
            const int y = min(tile->top + row, tile->bottom - 1);
            filter_chunk(source_row(rows, firsts(tile->plan, down)[y]) + x * SOURCE_BYTES,
                         (feed.row_samples - x) * SOURCE_BYTES, rows.pitch_bytes, down,
                         weights_down(tile->plan, down, y),
                         (__local uint4*)(buffer + row * SPAN + (x - origin)));
        }
    }
}

/// The first pass. It is the same code for every recipe.
INLINE void filter_down(const Tile* tile, __local Middle* buffers) {
    __global const Recipe* recipe = &tile->plan->layout.recipes[tile->job->recipe];
    UNROLL
    for (int feed = 0; feed < FEEDS; ++feed) {
        if (feed < recipe->feed_count) {
            filter_feed(tile, feed, recipe->feed_steps[feed], buffers + feed * TILE_ROWS * SPAN);
        }
    }
}

/// Filters destination column `x` of every row of the tile, for the inputs of one feed.
INLINE void filter_across(int recipe, const Tile* tile, int feed, int x,
                          __local const Middle* buffer, Sum sums[TILE_ROWS][INPUTS]) {
    const int step = layout.recipes[recipe].feed_steps[feed];
    const Axis across = known(tile->job->feeds[feed].across);
    const Table weights = weights_across(tile->plan, across, x);
    buffer += firsts(tile->plan, across)[x] * step - buffer_origin(tile, across, step);
    UNROLL_WORDS
    for (int word = 0; word < across.words; ++word, buffer += TAPS_PER_WORD * step) {
        const int weight = weights[word * BLOCK];
        UNROLL
        for (int i = 0; i < INPUTS; ++i) {
            if (reads_feed(recipe, i, feed)) {
                __local const Middle* samples = buffer + layout.recipes[recipe].inputs[i].offset;
                UNROLL_ON_GPU
                for (int row = 0; row < TILE_ROWS; ++row) {
                    sums[row][i] = add_word(sums[row][i], samples + row * SPAN, step, weight);
                }
            }
        }
    }
}

/// Whether a recipe's outputs are stored together, as one pixel of at most 32 bits.
INLINE bool packs_pixels(int recipe) {
    return layout.recipes[recipe].pixel_bytes != 0 && layout.recipes[recipe].pixel_bytes <= 4;
}

INLINE Uints make_pixel(int recipe, const Floats inputs[INPUTS], const Blend blends[OUTPUTS]) {
    Uints pixel = 0;
    UNROLL
    for (int i = 0; i < OUTPUTS; ++i) {
        const Output output = layout.recipes[recipe].outputs[i];
        if (i < layout.recipes[recipe].output_count) {
            pixel |= make_output(recipe, i, inputs, blends)
                     << (8 * output.offset * layout.destination.bytes);
        }
    }
    return pixel;
}

INLINE void store_pixel(int recipe, const Tile* tile, int x, int y, const Sum sums[INPUTS],
                        const Blend blends[OUTPUTS]) {
    float inputs[INPUTS];
    UNROLL
    for (int i = 0; i < INPUTS; ++i) {
        inputs[i] = (float)sums[i];
    }
    if (layout.straight_alpha != 0) {
        divide_by_alpha(inputs, blends[OUTPUTS - 1]);
    }
    const int pixel_bytes = layout.recipes[recipe].pixel_bytes;
    if (ALIGNED && packs_pixels(recipe) && pixel_bytes != 3) {
        store_aligned(row_of(tile->outputs[0], y) + x * pixel_bytes,
                      make_pixel(recipe, inputs, blends), pixel_bytes);
        return;
    }
    UNROLL
    for (int i = 0; i < OUTPUTS; ++i) {
        const Output output = layout.recipes[recipe].outputs[i];
        if (i < layout.recipes[recipe].output_count) {
            store_aligned(row_of(tile->outputs[pixel_bytes != 0 ? 0 : i], y) +
                              (x * output.step + output.offset) * layout.destination.bytes,
                          make_output(recipe, i, inputs, blends), layout.destination.bytes);
        }
    }
}

/// The second pass.
INLINE void make_columns(int recipe, const Tile* tile, __local const Middle* buffers) {
    Blend blends[OUTPUTS];
    read_blends(tile, blends);
    NO_UNROLL
    for (int x = tile->left + (int)get_local_id(0); x < tile->right; x += GROUP_SIZE) {
        Sum sums[TILE_ROWS][INPUTS];
        UNROLL
        for (int i = 0; i < TILE_ROWS * INPUTS; ++i) {
            sums[i / INPUTS][i % INPUTS] = FIRST_SUM;
        }
        UNROLL
        for (int feed = 0; feed < FEEDS; ++feed) {
            if (feed < layout.recipes[recipe].feed_count) {
                filter_across(recipe, tile, feed, x, buffers + feed * TILE_ROWS * SPAN, sums);
            }
        }
        UNROLL_ON_GPU
        for (int row = 0; row < TILE_ROWS; ++row) {
            if (tile->top + row < tile->bottom) {
                store_pixel(recipe, tile, x, tile->top + row, sums[row], blends);
            }
        }
    }
}

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
resize_gpu(SOURCE_PARAMETERS, FRAME_PARAMETERS(destination), Table restrict tables, int tables_at) {
    __local uint4 storage[FEEDS * TILE_ROWS * SPAN * sizeof(Middle) / sizeof(uint4)];
    __local Middle* buffers = (__local Middle*)storage;
    const Tile tile =
        find_tile(SOURCE, FRAME(destination), tables + tables_at, (int)get_group_id(0));
    if (tile.border_strip < 0) {
        filter_down(&tile, buffers);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (tile.border_strip < 0) {
        WITH_RECIPE(make_columns, &tile, buffers)
    } else {
        fill_border_strip(FRAME(destination), &tile, GROUP_SIZE);
    }
}
