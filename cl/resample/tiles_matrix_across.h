// The second filter on matrix units, for tiles_gpu.h. A warp makes one panel's outputs at a time.
// The left matrix is the tile, and the right ones are the two halves of the panel's. The host has
// ordered their outputs so that a lane gets a quad of neighbouring pixels, in two rows.

#pragma once

#include "resample/tiles_matrix_down.h"

/// For each input and each half: two neighbouring outputs in one row, and then in another.
typedef uint PanelSums[MAX_INPUTS][2][4];

/// Adds the steps whose weights start at `table`, and whose samples at `quad`.
INLINE void add_steps(PanelSums sums, RecipePointer recipe, int feed, const Tile* tile,
                      __global const uint2* table, int quad, int lane, __local TileMemory* memory) {
    Right weights[2][MOST_STEPS_AT_ONCE];
    UNROLL_ON_GPU
    for (int i = 0; i < STEPS_ACROSS * WEIGHT_DIGITS * RIGHT_SHARES; ++i) {
        const int matrix = i / RIGHT_SHARES;
        const int share = i % RIGHT_SHARES;
        const uint2 halves = table[matrix * WARP + right_lane(lane, share)];
        weights[0][matrix / WEIGHT_DIGITS].digits[matrix % WEIGHT_DIGITS][share] = halves.x;
        weights[1][matrix / WEIGHT_DIGITS].digits[matrix % WEIGHT_DIGITS][share] = halves.y;
    }
    UNROLL_ON_GPU
    for (int input = 0; input < recipe->chain.input_count; ++input) {
        if (recipe->inputs[input].feed != feed) {
            continue;
        }
        __local const uint* quads = quad_at(memory, tile, input, lane, quad);
        Left middles[MOST_STEPS_AT_ONCE];
        UNROLL_ON_GPU
        for (int i = 0; i < STEPS_ACROSS * LEFT_SHARES; ++i) {
            const int step = i / LEFT_SHARES;
            const int share = i % LEFT_SHARES;
            const int own = step * (PANEL_SIDE / QUAD) + (left_lane(lane, share) & 3);
            uint words[4] = {0};
            read_local_words(words, quads + own * 2 * MIDDLE_DIGITS, 2 * MIDDLE_DIGITS);
            middles[step].digits[0][share] = (uint2)(words[0], words[1]);
            middles[step].digits[1][share] = (uint2)(words[2], words[3]);
        }
        FOR_EACH_INDEX(i, 2,
                       add_products(sums[input][i], STEPS_ACROSS, middles,
                                    FIXED ? -MIDDLE_DIGITS : MIDDLE_DIGITS, weights[i],
                                    -WEIGHT_DIGITS))
    }
}

/// The panel of the outputs from `x` on, or the tile's last.
INLINE Panel panel_across(const Tile* tile, int feed, int x) {
    return find_panel(tile, tile->job->feeds[feed].across, min(x, tile->right - 1));
}

/// `ahead` has the panel at `x`, and gets the warp's next. Finding a panel and then its weights
/// would otherwise be two waits for memory in a row.
INLINE void filter_across(PanelSums sums, RecipePointer recipe, int feed, const Tile* tile, int x,
                          Panel* ahead, int lane, __local TileMemory* memory) {
    const Panel panel = *ahead;
    *ahead = panel_across(tile, feed, x + WARPS * PANEL_SIDE);
    const int quad = (int)((uint)(panel.first - tile_origin(tile, feed)) / QUAD);
    NO_UNROLL
    for (int step = 0; step == 0 || (tuning.words_across == 0 && step < panel.steps);
         step += STEPS_ACROSS) {
        add_steps(sums, recipe, feed, tile, panel_weights(tile, panel, step),
                  quad + step * (PANEL_SIDE / QUAD), lane, memory);
    }
}

/// Runs the stages on a lane's quad in one of its two rows, which starts at `place`, and stores it.
/// With `are_weighed` this is a second visit, which overwrites the unweighed colours wherever alpha
/// is not 0.
INLINE void store_quad(PanelSums sums, int row, int2 place, RecipePointer recipe, const Tile* tile,
                       const StageData* values, const Rows planes[MAX_OUTPUTS], bool are_weighed) {
    const bool reverses = (formats.turn & TURN_REVERSES_X) != 0;
    bool is_whole = formats.turn != TURN_BY_JOB && place.x + QUAD <= tile->right;
    bool is_stored[QUAD];
    float pixels[MOST_UNIT_OUTPUTS][MAX_COMPONENTS];
    UNROLL_ON_GPU
    for (int x = 0; x < QUAD; ++x) {
        float* pixel = pixels[reverses ? QUAD - 1 - x : x];
        UNROLL
        for (int i = 0; i < MAX_INPUTS; ++i) {
            const uint sum = sums[i][x / 2][2 * row + x % 2];
            pixel[i] = whole_to_float((int)(FIXED ? sum : matched_code(sum)));
        }
        is_stored[x] = !(are_weighed && pixel[recipe->chain.alpha_input] == 0.0f);
        is_whole = is_whole && is_stored[x];
        finish_pixel(pixel, place + (int2)(x, 0), recipe, values, are_weighed);
    }
    if (is_whole) {
        const int2 at = turned(place + (int2)(reverses ? QUAD - 1 : 0, 0), tile->job, &formats);
        FOR_EACH_INDEX(i, recipe->chain.output_count,
                       store_unit(&recipe->chain, i, QUAD, pixels, planes[i], at))
        return;
    }
    UNROLL_ON_GPU
    for (int x = 0; x < QUAD; ++x) {
        if (is_stored[x] && place.x + x < tile->right) {
            store_turned(pixels[reverses ? QUAD - 1 - x : x], place + (int2)(x, 0), recipe, tile,
                         planes);
        }
    }
}

LATE void make_panels(RecipePointer recipe, const Tile* tile, bool are_weighed,
                      __local TileMemory* memory) {
    const StageData values = {tile->call, tile->job->values};
    Rows planes[MAX_OUTPUTS];
    find_outputs(recipe, tile, planes);
    const int lane = (int)((uint)get_local_id(0) % WARP);
    const int first = tile->left + (int)((uint)get_local_id(0) / WARP) * PANEL_SIDE;
    Panel ahead[MAX_FEEDS];
    FOR_EACH_INDEX(feed, recipe->feed_count, ahead[feed] = panel_across(tile, feed, first))
    NO_UNROLL
    for (int x = first; x < tile->right; x += WARPS * PANEL_SIDE) {
        PanelSums sums;
        UNROLL
        for (int i = 0; i < MAX_INPUTS * 2 * 4; ++i) {
            sums[i / 8][i / 4 % 2][i % 4] = FIXED ? 0 : 1U << (MATCHED_BITS - 1);
        }
        FOR_EACH_INDEX(feed, recipe->feed_count,
                       filter_across(sums, recipe, feed, tile, x, &ahead[feed], lane, memory))
        UNROLL_ON_GPU
        for (int row = 0; row < 2; ++row) {
            const int2 place =
                (int2)(x + (lane & 3) * QUAD, tile->top + row * ROW_PAIRS + (lane >> 2));
            if (place.y < tile->bottom) {
                store_quad(sums, row, place, recipe, tile, &values, planes, are_weighed);
            }
        }
    }
}

INLINE void make_outputs(const Tile* tile, bool are_weighed, __local TileMemory* memory) {
    WITH_RECIPE(recipe, tile, make_panels(recipe, tile, are_weighed, memory))
}
