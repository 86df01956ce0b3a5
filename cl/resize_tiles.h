// What the tuned resize kernels share. Each work-group makes one tile of one job in one picture.
//
// The host defines:
//   LAYOUT        the initialiser of the Layout
//   RECIPES       the number of its recipes
//   FEEDS, INPUTS, OUTPUTS  the most that any of its recipes has
//   SOURCE_BYTES  the size of a source sample
//   FIXED         1 for fixed-point arithmetic, 0 for float
//   WORDS         the words of weights of every axis, or 0 to read them from the plan
//   TILE_ROWS     the height of a tile
//   SPAN          the most samples that a tile may read from a row of a feed

#ifndef CLFRAME_RESIZE_TILES_H
#define CLFRAME_RESIZE_TILES_H

#include "border.h"
#include "resample.h"

static __constant Layout layout = LAYOUT;

/// A sample between the two passes.
#if FIXED
typedef short Middle;
#else
typedef float Middle;
#endif

enum { TAPS_PER_WORD = FIXED ? 2 : 1 };

/// A rectangle of one job's outputs in one picture.
typedef struct {
    PlanPointer plan;
    __global const Job* job;
    int left;
    int right;
    int top;
    int bottom;
    SourceRows feeds[FEEDS];
    Rows outputs[OUTPUTS];
    uint slot;        ///< The destination's picture.
    int border_strip; ///< From 0, for a work-group that fills rows of the border instead.
} Tile;

/// `number` counts the tiles of a picture, and work-groups count pictures along dimension 1.
INLINE Tile find_tile(SOURCE_PARAMETERS, FRAME_PARAMETERS(destination), Table tables, int number) {
    Tile tile;
    tile.slot = (uint)get_group_id(1);
    tile.border_strip = -1;
    PlanPointer plan = (PlanPointer)tables;
    uint picture = tile.slot;
    if (layout.tensor_step != 0) {
        const Item item = ((__global const Item*)tables)[picture];
        UNROLL
        for (int i = 0; i < MAX_PLANES; ++i) {
            sources.planes[i].offset_bytes += item.offsets_bytes[i];
            sources.planes[i].pitch_bytes = item.pitches_bytes[i];
        }
        picture = 0;
        plan = (PlanPointer)(tables + item.plan_at);
        tile.slot = (uint)item.slot;
        tile.border_strip = number - plan->content_tiles;
    }
    const int index = tile.border_strip < 0 ? number : 0;
    const int second = plan->jobs[0].tiles_end;
    const int third = plan->jobs[1].tiles_end;
    const int job = index < second ? 0 : (index < third ? 1 : 2);
    const uint within = (uint)(index - PICK(job, 0, second, third));

    tile.plan = plan;
    tile.job = &plan->jobs[job];
    tile.left = (int)(within % (uint)tile.job->tiles_across) * tile.job->tile_width;
    tile.right = min(tile.left + tile.job->tile_width, tile.job->width);
    tile.top = (int)(within / (uint)tile.job->tiles_across) * TILE_ROWS;
    tile.bottom = min(tile.top + TILE_ROWS, tile.job->height);
    UNROLL
    for (int i = 0; i < FEEDS; ++i) {
        tile.feeds[i] = source_rows(SOURCE, tile.job->feeds[i].plane, picture);
    }
    UNROLL
    for (int i = 0; i < OUTPUTS; ++i) {
        tile.outputs[i] = plane_rows(FRAME(destination), tile.job->output_planes[i], tile.slot);
        if (layout.tensor_step != 0) {
            tile.outputs[i].top = row_of(tile.outputs[i], plan->border.top) +
                                  plan->border.left * layout.tensor_step * layout.destination.bytes;
        }
    }
    return tile;
}

/// A launch has as many work-groups as its largest item needs, so a strip may lie below the
/// picture.
INLINE void fill_border_strip(FRAME_PARAMETERS(destination), const Tile* tile, int group_size) {
    const Border border = tile->plan->border;
    const int top = min(tile->border_strip, border.height) * TILE_ROWS;
    NO_UNROLL
    for (int y = top; y < min(top + TILE_ROWS, border.height); ++y) {
        fill_border_row(FRAME(destination), tile->slot, border, y, group_size, layout.tensor_step,
                        layout.destination.bytes, true);
    }
}

INLINE Uints make_output(int recipe, int index, const Floats inputs[INPUTS],
                         const Blend blends[OUTPUTS]) {
    return make_sample(inputs, layout.recipes[recipe].outputs[index], blends[index], layout.source,
                       layout.destination, layout.tensor_step);
}

/// Calls `step(recipe, tile, memory)` with the tile's recipe as a constant, so that each call
/// compiles to code for that recipe alone.
#define WITH_RECIPE(step, tile, memory)                                                            \
    if (RECIPES == 1 || (tile)->job->recipe == 0) {                                                \
        step(0, tile, memory);                                                                     \
    } else if (RECIPES == 2 || (tile)->job->recipe == 1) {                                         \
        step(1, tile, memory);                                                                     \
    } else {                                                                                       \
        step(2, tile, memory);                                                                     \
    }

INLINE bool reads_feed(int recipe, int input, int feed) {
    return input < layout.recipes[recipe].input_count &&
           layout.recipes[recipe].inputs[input].feed == feed;
}

/// Tells the compiler the number of words, where the host has.
INLINE Axis known(Axis axis) {
    axis.words = WORDS != 0 ? WORDS : axis.words;
    return axis;
}

/// The end of the pixels that a tile reads from each row of a feed.
INLINE int footprint_end(const Tile* tile, Axis across) {
    return firsts(tile->plan, across)[tile->right - 1] + across.taps;
}

/// A private copy, which stores to the picture cannot be suspected of changing.
INLINE void read_blends(const Tile* tile, Blend blends[OUTPUTS]) {
    UNROLL
    for (int i = 0; i < OUTPUTS; ++i) {
        blends[i] = tile->job->blends[i];
    }
}

#endif
