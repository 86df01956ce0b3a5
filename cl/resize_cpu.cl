// The resize for CPUs. A work-group is one work-item, which makes a band of rows, ROWS at a time.
// It filters the source columns into a row buffer for each input, which stays in the core's cache.
// Then it filters along those rows, for a run of RUN_BLOCKS blocks of outputs at a time, and
// converts and stores the run. The two filters are the same code for every recipe.
//
// Beyond what resize_tiles.h needs, the host defines ROWS, which divides TILE_ROWS, and RUN_BLOCKS.
// Tiles start on a multiple of BLOCK, and samples are aligned to their size.

#include "resize_cpu_across.h"

typedef struct {
    Sums filtered[INPUTS][RUN_BLOCKS * ROWS];   ///< After both filters.
    Middle buffers[INPUTS][ROWS][BUFFER_PITCH]; ///< After the first.
    Middle line[BUFFER_PITCH]; ///< An interleaved feed, before it is dealt to the buffers.
} Workspace;

/// The pixel of a feed's rows at which the tile's buffers start: early enough for a vector that
/// ends with the row.
INLINE int buffer_origin(const Tile* tile, Feed feed, int step) {
    const int latest = max(feed.row_samples - VECTOR_SAMPLES, 0) / step;
    return min(firsts(tile->plan, feed.across)[tile->left], latest) & -VECTOR_SAMPLES;
}

/// For rows that are shorter than a vector.
INLINE Uints load_few(__global const uchar* at, int samples, int first) {
    uint values[16];
    NO_UNROLL
    for (int lane = 0; lane < 16; ++lane) {
        const int sample = min(first + lane, samples - 1);
        values[lane] = load_bytes(at + sample * SOURCE_BYTES, SOURCE_BYTES);
    }
    return LOAD(uint16, __private, values);
}

#if FIXED

INLINE Uints load_vector(__global const uchar* at, int samples) {
    const Uints pairs = samples >= VECTOR_SAMPLES
                            ? load_pairs(at, SOURCE_BYTES)
                            : (Uints)(as_uint8(CONVERT(load_few(at, samples, 0), ushort16)),
                                      as_uint8(CONVERT(load_few(at, samples, 16), ushort16)));
    return SOURCE_BYTES == 1 ? pairs
                             : pairs >> layout.source.shift & code_mask(layout.source) * 0x10001;
}

INLINE void filter_vector(__global const uchar* at, int samples, size_t pitch, Axis down,
                          Table weights, __local Middle* filtered) {
    Ints sums[2] = {(Ints)column_rounding(layout.source), (Ints)column_rounding(layout.source)};
    NO_UNROLL
    for (int word = 0; word < down.words; ++word, at += 2 * pitch) {
        Uints zipped[2];
        zip(load_vector(at, samples),
            load_vector(at + (2 * word + 1 < down.taps ? pitch : 0), samples), zipped);
        sums[0] += dot_pairs(zipped[0], (uint)weights[word]);
        sums[1] += dot_pairs(zipped[1], (uint)weights[word]);
    }
    store_pairs(filtered, unzip(sums[0] >> layout.source.bits, sums[1] >> layout.source.bits));
}

#else

INLINE void filter_vector(__global const uchar* at, int samples, size_t pitch, Axis down,
                          Table weights, __local Middle* filtered) {
    Floats sums = EMPTY_SUM;
    NO_UNROLL
    for (int word = 0; word < down.words; ++word, at += pitch) {
        const Uints stored =
            samples >= VECTOR_SAMPLES ? load_lanes(at, SOURCE_BYTES) : load_few(at, samples, 0);
        Floats values = decode(stored, layout.source);
        if (layout.straight_alpha != 0) {
            Floats alphas = values.s33337777bbbbffff;
            alphas.s37bf = (float4)1.0f;
            values *= alphas;
        }
        sums = fused(values, as_float(weights[word]), sums);
    }
    store_floats(filtered, sums);
}

#endif

/// Filters the columns of `length` samples, in a row that has `samples` from `at` to its end.
STEP void filter_columns(__global const uchar* at, int length, int samples, size_t pitch, Axis down,
                         Table weights, __local Middle* filtered) {
    if (samples < VECTOR_SAMPLES) {
        filter_vector(at, samples, pitch, known(down), weights, filtered);
        return;
    }
    NO_UNROLL
    for (int next = 0; next < length; next += VECTOR_SAMPLES) {
        const int x = min(next, samples - VECTOR_SAMPLES);
        filter_vector(at + x * SOURCE_BYTES, VECTOR_SAMPLES, pitch, known(down), weights,
                      filtered + x);
    }
}

/// Copies every `step`th sample, a vector at a time so that the compiler makes shuffles of it.
INLINE void deal(__local const Middle* restrict line, int step, int pixels,
                 __local Middle* restrict buffer) {
    NO_UNROLL
    for (int x = 0; x < (pixels + 15) / 16 * 16; ++x) {
        buffer[x] = line[x * step];
    }
}

/// The first pass, for one feed and destination row `y`.
INLINE void filter_down(int recipe, const Tile* tile, int index, int y, __local Workspace* work) {
    const int step = layout.recipes[recipe].feed_steps[index];
    const Feed feed = tile->job->feeds[index];
    const SourceRows rows = tile->feeds[index];
    const int origin = buffer_origin(tile, feed, step);
    const int pixels = footprint_end(tile, feed.across) - origin;

    __local Middle* filtered = work->line;
    UNROLL
    for (int i = 0; i < INPUTS; ++i) {
        if (step == 1 && reads_feed(recipe, i, index)) {
            filtered = work->buffers[i][y % ROWS];
        }
    }
    filter_columns(source_row(rows, firsts(tile->plan, feed.down)[y]) +
                       origin * step * SOURCE_BYTES,
                   pixels * step, feed.row_samples - origin * step, rows.pitch_bytes, feed.down,
                   weights_down(tile->plan, feed.down, y), filtered);
    UNROLL
    for (int i = 0; i < INPUTS; ++i) {
        if (step > 1 && reads_feed(recipe, i, index)) {
            deal(work->line + layout.recipes[recipe].inputs[i].offset, step, pixels,
                 work->buffers[i][y % ROWS]);
        }
    }
}

/// The last pass, for one run of row `y`.
INLINE void store_row(int recipe, const Tile* tile, int left, int right, int y,
                      __local const Workspace* work, const Blend blends[OUTPUTS]) {
    __global uchar* rows[OUTPUTS];
    UNROLL
    for (int i = 0; i < OUTPUTS; ++i) {
        rows[i] = row_of(tile->outputs[i], y);
    }
    NO_UNROLL
    for (int x = left, at = y % ROWS; x < right; x += BLOCK, at += ROWS) {
        Floats inputs[INPUTS];
        UNROLL
        for (int i = 0; i < INPUTS; ++i) {
            inputs[i] = CONVERT(work->filtered[i][at], float16);
        }
        if (layout.straight_alpha != 0) {
            divide_by_alpha(inputs, blends[OUTPUTS - 1]);
        }
        const int count = min(right - x, BLOCK);
        if (packs_pixels(recipe)) {
            const int bytes = layout.recipes[recipe].pixel_bytes;
            store_lanes(rows[0] + x * bytes, make_pixel(recipe, inputs, blends), bytes, bytes,
                        count);
            continue;
        }
        if (count == BLOCK && layout.recipes[recipe].pixel_bytes == 3 * layout.destination.bytes) {
            Uints samples[3];
            UNROLL
            for (int i = 0; i < OUTPUTS && i < 3; ++i) {
                samples[layout.recipes[recipe].outputs[i].offset] =
                    make_output(recipe, i, inputs, blends);
            }
            store_three_channels(rows[0] + x * layout.recipes[recipe].pixel_bytes, samples,
                                 layout.destination.bytes);
            continue;
        }
        UNROLL
        for (int i = 0; i < OUTPUTS; ++i) {
            const Output output = layout.recipes[recipe].outputs[i];
            const int bytes = layout.destination.bytes;
            if (i < layout.recipes[recipe].output_count) {
                store_lanes(rows[i] + (x * output.step + output.offset) * bytes,
                            make_output(recipe, i, inputs, blends), bytes, output.step * bytes,
                            count);
            }
        }
    }
}

/// Filters along the ROWS rows from `top` on and stores them, a run of outputs at a time.
INLINE void make_rows(int recipe, const Tile* tile, int top, __local Workspace* work) {
    Blend blends[OUTPUTS];
    read_blends(tile, blends);
    NO_UNROLL
    for (int left = tile->left; left < tile->right; left += RUN_BLOCKS * BLOCK) {
        const int right = min(left + RUN_BLOCKS * BLOCK, tile->right);
        UNROLL
        for (int i = 0; i < INPUTS; ++i) {
            const int index = layout.recipes[recipe].inputs[i].feed;
            if (i < layout.recipes[recipe].input_count) {
                const Feed feed = tile->job->feeds[index];
                const int origin =
                    buffer_origin(tile, feed, layout.recipes[recipe].feed_steps[index]);
                filter_across(tile->plan, feed.across, left, right, work->buffers[i][0] - origin,
                              work->filtered[i]);
            }
        }
        NO_UNROLL
        for (int y = top; y < min(top + ROWS, tile->bottom); ++y) {
            store_row(recipe, tile, left, right, y, work, blends);
        }
    }
}

INLINE void make_band(int recipe, const Tile* tile, __local Workspace* work) {
    NO_UNROLL
    for (int top = tile->top; top < tile->bottom; top += ROWS) {
        NO_UNROLL
        for (int y = top; y < min(top + ROWS, tile->bottom); ++y) {
            UNROLL
            for (int feed = 0; feed < FEEDS; ++feed) {
                if (feed < layout.recipes[recipe].feed_count) {
                    filter_down(recipe, tile, feed, y, work);
                }
            }
        }
        make_rows(recipe, tile, top, work);
    }
}

STEP void make_tile(const Tile* tile, __local Workspace* work){WITH_RECIPE(make_band, tile, work)}

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void resize_cpu(
    SOURCE_PARAMETERS, FRAME_PARAMETERS(destination), Table restrict tables, int tables_at) {
    __local Workspace work;
    const Tile tile = find_tile(SOURCE, FRAME(destination), tables + tables_at);
    if (tile.border_strip < 0) {
        make_tile(&tile, &work);
    } else {
        fill_border_strip(FRAME(destination), &tile, 1);
    }
}
