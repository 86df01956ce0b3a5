// resize: any filter, between any two sizes. The host has turned the filter, the edge rule, the
// siting and the crop into tables of taps, so the algorithm is the same for all:
//
//   1. Filter the source's columns, once for each destination row.
//   2. Filter along those rows, once for each destination column.
//   3. Take each pixel through the stages, and store it.
//
// The shapes differ in where the rows between steps 1 and 2 are kept.

#include "wire/program.h"

#if SHAPE == SHAPE_GENERAL

// They are kept in an intermediate frame of words, with `strip.rows` rows for each input. Steps 1
// and 2 are a launch each, in which a work-item makes one value.

#include "resample/general.h"

/// Dimension 0 counts source pixels from the first one that is read, and dimension 2 the rows of
/// the intermediate frame.
__kernel void resize_columns(ITEM_PARAMETERS, Strip strip) {
    const int row = (int)get_global_id(2);
    const Spot spot = find_spot(tables, items, strip, row % strip.rows);
    const Input input = spot.recipe->inputs[row / strip.rows];
    const Feed feed = spot.job->feeds[input.feed];
    const Table columns = firsts(spot.by.resampling, feed.across);
    const int x = columns[0] + (int)get_global_id(0);
    if (in_output_rows(&spot) && x < columns[spot.job->width - 1] + feed.across.taps) {
        __global int* filtered = (__global int*)row_of(destination_rows(ITEM, 0), row);
        filtered[get_global_id(0)] =
            filter_column(&spot.by, source_rows(ITEM, feed.plane), feed.down,
                          x * spot.recipe->feed_steps[input.feed] + input.offset, spot.output.y);
    }
}

static Sum filter_row(const Spot* spot, Axis across, Table filtered) {
    const Table weights = weights_across(spot->by.resampling, across, spot->output.x);
    const Table columns = firsts(spot->by.resampling, across);
    filtered += columns[spot->output.x] - columns[0];
    Sum sum = {0, 0, EMPTY_SUM, 0.0f};
    for (int tap = 0; tap < across.taps; ++tap) {
        add_column(&sum, filtered[tap], weights, tap, &spot->by);
    }
    return sum;
}

__kernel void KERNEL(ITEM_PARAMETERS, Strip strip, CallValues call) {
    const int row = (int)get_global_id(2);
    const Spot spot = find_spot(tables, items, strip, row);
    Sum sums[MAX_INPUTS];
    for (int i = 0; is_output(&spot) && i < spot.recipe->chain.input_count; ++i) {
        sums[i] = filter_row(&spot, spot.job->feeds[spot.recipe->inputs[i].feed].across,
                             (Table)source_row(source_rows(ITEM, 0), i * strip.rows + row));
    }
    finish_spot(ITEM, call, &spot, sums);
}

#else

// They are kept in local memory, by a work-group that makes one tile of the destination.

#include "resample/tiles.h"

__kernel IN_GROUPS void KERNEL(ITEM_PARAMETERS, CallValues call) {
    __local TileMemory memory[LOCAL_BYTES / sizeof(TileMemory)];
    const Tile tile = find_tile(ITEM, call);
    make_tile(&tile, memory);
}

#endif
