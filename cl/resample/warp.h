// The sampler of warp.cl and remap.cl. A work-group makes one tile of one job. The entry point
// first defines Positions, and locate(), which says where in the source some outputs lie.
//
// Taps are *near* if warp_gpu.h or warp_cpu.h can read them by its fast path, with no edge rule.
// All others go through read_anywhere().

#pragma once

#include "pixel/store.h"

#if SHAPE == SHAPE_GPU
#include "resample/warp_gpu.h"
#elif SHAPE == SHAPE_CPU
#include "pixel/store_lanes.h"
#include "resample/warp_cpu.h"
#else
typedef uint4 WarpMemory;
#endif

/// A constant, in the tuned shapes.
#define MOST_FEEDS(tile) (FORMATS_OF(&(tile)->by)->most_feeds)

typedef struct {
    Sampler by;
    WarpJobPointer job;
    LaunchData call;
    Positions positions;
    int left;
    int top;
    int right;
    int bottom;
    SourceRows feeds[MAX_FEEDS];
    Rows outputs[MAX_OUTPUTS];
#if SHAPE != SHAPE_GENERAL
    NearTaps near[MAX_FEEDS];
#endif
} WarpTile;

INLINE WarpJobPointer find_job(WarpingPointer warping, int* tile_number) {
    int job = 0;
    int first = 0;
    UNROLL
    for (int i = 0; i < MAX_JOBS - 1; ++i) {
        if (*tile_number >= warping->jobs[i].tiles_end) {
            job = i + 1;
            first = warping->jobs[i].tiles_end;
        }
    }
    *tile_number -= first;
    return &warping->jobs[job];
}

/// A launch has as many work-groups as its largest item needs, so a tile may have no rows.
INLINE void find_tile(ITEM_PARAMETERS, CallValues call, WarpTile* tile) {
    const WarpingPointer warping = (WarpingPointer)item_tables(tables, items);
    int number = (int)get_group_id(0);
    const WarpJobPointer job = find_job(warping, &number);
    tile->by.warping = warping;
    tile->by.job = tile->job = job;
    UNROLL
    for (int i = 0; i < 8; ++i) {
        tile->by.cubics[i] = warping->cubics[i];
    }
    tile->call = launch_data(ITEM, call);
    tile->positions = find_positions(ITEM, warping, job);
    tile->left = (int)((uint)number % (uint)job->tiles_across) * WARP_TILE_WIDTH;
    tile->top = (int)((uint)number / (uint)job->tiles_across) * WARP_TILE_HEIGHT;
    tile->right = min(tile->left + WARP_TILE_WIDTH, job->width);
    tile->bottom = min(tile->top + WARP_TILE_HEIGHT, job->height);
    UNROLL
    for (int i = 0; i < MAX_COMPONENTS; ++i) {
        if (i < MOST_FEEDS(tile)) {
            tile->feeds[i] = source_rows(ITEM, job->feeds[i].plane);
        }
        if (i < FORMATS_OF(&tile->by)->most_outputs) {
            tile->outputs[i] = destination_rows(ITEM, job->output_planes[i]);
        }
    }
}

#if SHAPE != SHAPE_GENERAL

INLINE void filter_near(RecipePointer recipe, const WarpTile* tile, int feed, const Taps* taps,
                        Floats pixel[MAX_INPUTS]) {
    const Sampler* by = &tile->by;
    empty_sums(recipe, feed, pixel);
    UNROLL
    for (int row = 0; row < tap_count(by); ++row) {
        Floats samples[MOST_TAPS][MAX_INPUTS];
        Floats sums[MAX_INPUTS];
        read_near(recipe, feed, &tile->near[feed], taps, tap_count(by), row, samples);
        empty_sums(recipe, feed, sums);
        UNROLL
        for (int tap = 0; tap < tap_count(by); ++tap) {
            add_samples(by, recipe, feed, sums, samples[tap], taps->across.weights[tap]);
        }
        add_tap(by, recipe, feed, pixel, sums, taps->down.weights[row]);
    }
}

#endif

/// What the loop over a tile's outputs reads of its job, in private memory.
typedef struct {
    StageData stages;
    Grid grids[MAX_FEEDS];
    float border[MAX_OUTPUTS];
} JobValues;

/// Takes the lanes' inputs through the stages, and stores them from `x` on. A lane that is not
/// `is_seen` had no tap in the picture, and gets the border's colour.
LATE void finish(RecipePointer recipe, const WarpTile* tile, const JobValues* values, int x, int y,
                 Floats pixel[MAX_COMPONENTS], Ints is_seen) {
    const ChainPointer chain = &recipe->chain;
    run_stages(pixel, (int2)(x, y), chain, &values->stages);
    UNROLL
    for (int i = 0; i < MAX_OUTPUTS; ++i) {
        pixel[i] = is_seen != 0 ? pixel[i] : (Floats)values->border[i];
    }
    __global uchar* rows[MAX_OUTPUTS];
    find_rows(tile->outputs, chain, y, rows);
#if LANES == 1
    store_pixel(pixel, chain, rows, x);
#else
    UNROLL
    for (int i = 0; i < MAX_OUTPUTS; ++i) {
        if (leads_plane(chain, i)) {
            // Prefetches the same place in the destination, two tiles to the right.
            fetch_line(rows[i] + (x + 2 * WARP_TILE_WIDTH) * pixel_bytes(chain, i));
        }
    }
    if (fills_planes(chain) && x + LANES <= tile->right) {
        store_pixels(pixel, chain, rows, (size_t)x, false);
    } else {
        store_some_pixels(pixel, chain, rows, x, min(tile->right - x, LANES));
    }
#endif
}

/// Makes the outputs at `x` of ROWS_TOGETHER rows, if all their taps are near. Otherwise it stores
/// nothing, and returns false.
LATE bool make_near(RecipePointer recipe, const WarpTile* tile, const JobValues* values, int x,
                    int y, const Position at[ROWS_TOGETHER]) {
#if SHAPE == SHAPE_GENERAL
    return (void)recipe, (void)tile, (void)values, (void)x, (void)y, (void)at, false;
#else
    Taps taps[ROWS_TOGETHER][MAX_FEEDS];
    bool are_all_near = y + ROWS_TOGETHER <= tile->bottom;
    UNROLL
    for (int row = 0; row < ROWS_TOGETHER; ++row) {
        FOR_EACH_INDEX(feed, recipe->feed_count, {
            taps[row][feed] = taps_around(&tile->by, at[row], values->grids[feed]);
            are_all_near &= are_near(&tile->near[feed], &taps[row][feed]);
        })
    }
    if (!are_all_near) {
        return false;
    }
    UNROLL_ON_GPU
    for (int row = 0; row < ROWS_TOGETHER; ++row) {
        Floats pixel[MAX_COMPONENTS] = {0.0f, 0.0f, 0.0f, 0.0f};
        FOR_EACH_INDEX(feed, recipe->feed_count,
                       filter_near(recipe, tile, feed, &taps[row][feed], pixel))
        finish(recipe, tile, values, x, y + row, pixel, -1);
    }
    return true;
#endif
}

LATE void make_anywhere(RecipePointer recipe, const WarpTile* tile, const JobValues* values, int x,
                        int y, Position first) {
    NO_UNROLL
    for (int row = 0; row < ROWS_TOGETHER && y + row < tile->bottom; ++row) {
        // Later rows are located again, because indexing an array of positions by `row` would move
        // that array from registers into memory.
        ONE_AS_ARRAY(Position, own) = {first};
        if (ROWS_TOGETHER > 1 && row > 0) {
            locate(&tile->positions, min(x, tile->job->last_column), y + row, 1, own);
        }
        Floats pixel[MAX_COMPONENTS] = {0.0f, 0.0f, 0.0f, 0.0f};
        Ints is_seen = 0;
        FOR_EACH_INDEX(feed, recipe->feed_count, {
            const Taps taps = taps_around(&tile->by, own[0], values->grids[feed]);
            is_seen |=
                read_anywhere(&tile->by, recipe, feed, tile->feeds[feed], own[0], &taps, pixel);
        })
        finish(recipe, tile, values, x, y + row, pixel, is_seen);
    }
}

/// Neighbouring work-items make neighbouring outputs of a row.
LATE void make_outputs(RecipePointer recipe, const WarpTile* tile, int item) {
    const int columns = GROUP_SIZE < WARP_TILE_WIDTH ? GROUP_SIZE : WARP_TILE_WIDTH;
    const int last = tile->job->last_column;
    JobValues values;
    values.stages.call = tile->call;
    values.stages.job = tile->job->values;
    UNROLL
    for (int i = 0; i < MAX_COMPONENTS; ++i) {
        values.grids[i] = tile->job->feeds[i].from_position;
        values.border[i] = tile->job->border[i];
    }
    NO_UNROLL
    for (int y = tile->top + item / columns * ROWS_TOGETHER; y < tile->bottom;
         y += GROUP_SIZE / columns * ROWS_TOGETHER) {
        NO_UNROLL
        for (int done = 0; done < WARP_TILE_WIDTH; done += columns * LANES) {
            const int x = tile->left + done + item % columns;
            if (x < tile->right) {
                Position at[ROWS_TOGETHER];
                locate(&tile->positions, clamped(x + LANE_NUMBERS, 0, last), y, ROWS_TOGETHER, at);
                if (!make_near(recipe, tile, &values, x, y, at)) {
                    make_anywhere(recipe, tile, &values, x, y, at[0]);
                }
            }
        }
    }
}

STEP void finish_tile(const WarpTile* tile, int item) {
#if SHAPE == SHAPE_GENERAL
    make_outputs(&tile->by.warping->formats.recipes[tile->job->recipe], tile, item);
#else
    WITH_RECIPE(recipe, tile, make_outputs(recipe, tile, item))
#endif
}

STEP void start_tile(WarpTile* tile, __local WarpMemory* memory) {
#if SHAPE == SHAPE_GENERAL
    (void)tile;
    (void)memory;
#else
    float2 corners[4];
    UNROLL_ON_GPU
    for (int i = 0; i < 4; ++i) {
        const int x = min(i % 2 == 0 ? tile->left : tile->right - 1, tile->job->last_column);
        ONE_AS_ARRAY(Position, at);
        locate(&tile->positions, x, i < 2 ? tile->top : max(tile->bottom - 1, 0), 1, at);
        corners[i] = (float2)(first_lane(at[0].x), first_lane(at[0].y));
    }
    UNROLL
    for (int feed = 0; feed < formats.most_feeds; ++feed) {
        if (feed < tile->by.warping->formats.recipes[tile->job->recipe].feed_count) {
            tile->near[feed] = bring_near(&tile->by, feed, tile->feeds[feed], corners, memory);
        }
    }
#endif
}

INLINE void warp_tile(ITEM_PARAMETERS, CallValues call, __local WarpMemory* memory) {
    WarpTile tile;
    find_tile(ITEM, call, &tile);
    start_tile(&tile, memory);
#if SHAPE == SHAPE_GPU
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    finish_tile(&tile, (int)get_local_id(0));
}
