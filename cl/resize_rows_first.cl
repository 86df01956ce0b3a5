// resize, for a picture that gets far narrower and far taller. Filtering its columns first would
// make many more values than it reads or writes, so these general kernels filter its rows first.
// They work in floats. The intermediate frame has `strip.rows` rows for each input.

#include "resample/general.h"

/// Dimension 0 counts a job's outputs, and dimension 2 the rows of the intermediate frame.
__kernel void resize_rows(ITEM_PARAMETERS, Strip strip) {
    const int x = (int)get_global_id(0);
    const int row = (int)get_global_id(2);
    const Spot spot = find_spot(tables, items, strip, 0);
    const Input input = spot.recipe->inputs[row / strip.rows];
    const Feed feed = spot.job->feeds[input.feed];
    const Table rows = firsts(spot.by.resampling, feed.down);
    const int y = rows[0] + row % strip.rows;
    if (x >= spot.job->width || y >= rows[spot.job->height - 1] + feed.down.taps) {
        return;
    }
    const int step = spot.recipe->feed_steps[input.feed];
    const int first = firsts(spot.by.resampling, feed.across)[x] * step + input.offset;
    const Table weights = weights_across(spot.by.resampling, feed.across, x);
    __global const uchar* source = source_row(source_rows(ITEM, feed.plane), y);
    Sum sum = {0, 0, EMPTY_SUM, 0.0f};
    for (int tap = 0; tap < feed.across.taps; ++tap) {
        add_float(&sum, sample_value(source, first + tap * step, spot.by.formats),
                  as_float(weights[tap * BLOCK]), &spot.by);
    }
    ((__global float*)row_of(destination_rows(ITEM, 0), row))[x] = sum.value;
}

__kernel void KERNEL(ITEM_PARAMETERS, Strip strip, CallValues call) {
    const Spot spot = find_spot(tables, items, strip, (int)get_global_id(2));
    Sum sums[MAX_INPUTS];
    for (int i = 0; is_output(&spot) && i < spot.recipe->chain.input_count; ++i) {
        const Axis down = spot.job->feeds[spot.recipe->inputs[i].feed].down;
        const Table rows = firsts(spot.by.resampling, down);
        const Table weights = weights_down(spot.by.resampling, down, spot.output.y);
        const int first = i * strip.rows + rows[spot.output.y] - rows[0];
        Sum sum = {0, 0, EMPTY_SUM, 0.0f};
        for (int tap = 0; tap < down.taps; ++tap) {
            const Table filtered = (Table)source_row(source_rows(ITEM, 0), first + tap);
            add_float(&sum, as_float(filtered[spot.output.x]), as_float(weights[tap]), &spot.by);
        }
        sums[i] = sum;
    }
    finish_spot(ITEM, call, &spot, sums);
}
