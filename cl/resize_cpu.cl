// The resize for CPUs. A work-group is one work-item, which makes a band of rows, ROWS at a time.
// It filters the source columns into a row buffer for each input, which stays in the core's cache.
// Then it filters along those rows, for a run of RUN_BLOCKS blocks of outputs at a time, and
// converts and stores the run. The two filters are the same code for every recipe.
//
// Beyond what resize_tiles.h needs, the host defines ROWS, which divides TILE_ROWS, and RUN_BLOCKS.
// Tiles start on a multiple of BLOCK, and samples are aligned to their size.

#include "resize_cpu_across.h"

#include "resize_cpu_down.h"

typedef struct {
    Sums filtered[INPUTS][RUN_BLOCKS * ROWS];   ///< After both filters.
    Middle buffers[INPUTS][ROWS][BUFFER_PITCH]; ///< After the first.
    Middle line[BUFFER_PITCH]; ///< An interleaved feed, before it is dealt to the buffers.
} Workspace;

/// The pixel of a feed's rows at which the tile's buffers start: early enough for a step that
/// ends with the row.
INLINE int buffer_origin(const Tile* tile, Feed feed, int step) {
    const int latest = max(feed.row_samples - STEP_SAMPLES, 0) / step;
    return min(firsts(tile->plan, feed.across)[tile->left], latest) & -STEP_SAMPLES;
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
    const int first = firsts(tile->plan, feed.down)[y];
    const int next_first = firsts(tile->plan, feed.down)[min(y + 1, tile->job->height - 1)];
    const int next_rows = min(next_first - first, feed.down.taps);
    const int skipped_bytes = origin * step * SOURCE_BYTES;
    const Columns columns = {source_row(rows, first) + skipped_bytes,
                             rows.pitch_bytes,
                             pixels * step,
                             feed.row_samples - origin * step,
                             feed.down,
                             weights_down(tile->plan, feed.down, y),
                             source_row(rows, next_first + feed.down.taps - next_rows) +
                                 skipped_bytes,
                             next_rows};
    filter_columns(&columns, filtered);
    UNROLL
    for (int i = 0; i < INPUTS; ++i) {
        if (step > 1 && reads_feed(recipe, i, index)) {
            deal(work->line + layout.recipes[recipe].inputs[i].offset, step, pixels,
                 work->buffers[i][y % ROWS]);
        }
    }
}

/// Whether the outputs fill a pixel between them, or each has a plane.
INLINE bool stores_blocks(int recipe) {
    bool planar = true;
    UNROLL
    for (int i = 0; i < OUTPUTS; ++i) {
        planar = planar && layout.recipes[recipe].outputs[i].step <= 1;
    }
    return planar || layout.recipes[recipe].pixel_bytes != 0;
}

INLINE void store_block(int recipe, __global uchar* rows[OUTPUTS], int x,
                        const Floats inputs[INPUTS], const Blend blends[OUTPUTS]) {
    const int pixel_bytes = layout.recipes[recipe].pixel_bytes;
    Floats channels[MAX_OUTPUTS];
    UNROLL
    for (int i = 0; i < OUTPUTS; ++i) {
        const Output output = layout.recipes[recipe].outputs[i];
        if (i < layout.recipes[recipe].output_count) {
            Floats value = normalised(blended(inputs, output, blends[i]), blends[i],
                                      layout.destination, layout.tensor_step);
            channels[output.offset] = FIXED ? value : bounded(value, layout.destination);
            if (pixel_bytes == 0) {
                store_pixels(rows[i] + x * layout.destination.bytes, channels, 1,
                             layout.destination);
            }
        }
    }
    if (pixel_bytes != 0) {
        store_pixels(rows[0] + x * pixel_bytes, channels, layout.recipes[recipe].output_count,
                     layout.destination);
    }
}

INLINE void read_inputs(__local const Workspace* work, int at, const Blend blends[OUTPUTS],
                        Floats inputs[INPUTS]) {
    UNROLL
    for (int i = 0; i < INPUTS; ++i) {
        inputs[i] = CONVERT(work->filtered[i][at], float16);
    }
    if (layout.straight_alpha != 0) {
        divide_by_alpha(inputs, blends[OUTPUTS - 1]);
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
    Floats inputs[INPUTS];
    int x = left;
    int at = y % ROWS;
    NO_UNROLL
    for (; stores_blocks(recipe) && x <= right - BLOCK; x += BLOCK, at += ROWS) {
        read_inputs(work, at, blends, inputs);
        store_block(recipe, rows, x, inputs, blends);
    }
    NO_UNROLL
    for (; x < right; x += BLOCK, at += ROWS) {
        read_inputs(work, at, blends, inputs);
        UNROLL
        for (int i = 0; i < OUTPUTS; ++i) {
            const Output output = layout.recipes[recipe].outputs[i];
            const int bytes = layout.destination.bytes;
            if (i < layout.recipes[recipe].output_count) {
                store_apart(rows[i] + (x * output.step + output.offset) * bytes,
                            make_output(recipe, i, inputs, blends), bytes, output.step * bytes,
                            min(right - x, BLOCK));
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
    // PoCL hands out work-groups in runs that start long and shorten, so the cheap tiles go first.
    const int number = (int)(get_num_groups(0) - 1 - get_group_id(0));
    const Tile tile = find_tile(SOURCE, FRAME(destination), tables + tables_at, number);
    if (tile.border_strip < 0) {
        make_tile(&tile, &work);
    } else {
        fill_border_strip(FRAME(destination), &tile, 1);
    }
}
