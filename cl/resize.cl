// The general resize. It reads formats, tap counts and arithmetic from the plan at run time, and
// memory a byte at a time, so one build takes every call.
//
// resize_general_down filters the columns of a strip of rows into scratch memory, and
// resize_general filters along those rows and stores. Each work-item makes one value.

#include "border.h"
#include "one_lane.h"
#include "resample.h"

/// A running sum in any of the arithmetics.
typedef struct {
    int whole;
    float value;
    float excess; ///< What rounding has added to `value`.
} Sum;

static void add_float(Sum* sum, float sample, float weight, int arithmetic) {
    if (arithmetic == ARITHMETIC_FLOAT) {
        sum->value = fma(sample, weight, sum->value);
        return;
    }
    const float term = fma(sample, weight, -sum->excess);
    const float total = sum->value + term;
    sum->excess = (total - sum->value) - term;
    sum->value = total;
}

/// The work-items' row of one input. Dimension 1 counts the strip's rows.
static size_t scratch_row(Strip strip, int input) {
    return ((size_t)input * get_global_size(1) + get_global_id(1)) * (size_t)strip.scratch_pitch;
}

/// Dimension 0 counts source pixels from the first one that is read, and dimension 2 inputs.
__kernel void resize_general_down(SOURCE_PARAMETERS, Table tables, __global int* scratch,
                                  Strip strip) {
    const PlanPointer plan = (PlanPointer)(tables + strip.plan_at);
    __global const Job* job = &plan->jobs[strip.job];
    __global const Recipe* recipe = &plan->layout.recipes[job->recipe];
    const Input input = recipe->inputs[get_global_id(2)];
    const Feed feed = job->feeds[input.feed];
    const Table columns = firsts(plan, feed.across);
    const int x = columns[0] + (int)get_global_id(0);
    if (x >= columns[job->width - 1] + feed.across.taps) {
        return;
    }

    const int row = strip.first_row + (int)get_global_id(1);
    const int y = row % job->height;
    const SourceRows rows = source_rows(SOURCE, feed.plane, (uint)(row / job->height));
    const Coding source = plan->layout.source;
    const int arithmetic = plan->arithmetic;
    const Table weights = weights_down(plan, feed.down, y);
    __global const uchar* at = source_row(rows, firsts(plan, feed.down)[y]) +
                               (x * recipe->feed_steps[input.feed] + input.offset) * source.bytes;
    const int to_alpha = plan->layout.straight_alpha != 0 ? (3 - input.offset) * source.bytes : 0;
    Sum sum = {column_rounding(source), EMPTY_SUM, 0.0f};
    for (int tap = 0; tap < feed.down.taps; ++tap, at += rows.pitch_bytes) {
        const uint stored = load_bytes(at, source.bytes);
        if (arithmetic == ARITHMETIC_FIXED) {
            sum.whole += decode_integer(stored, source) * fixed_weight(weights, tap, 1);
        } else {
            const float alpha =
                to_alpha > 0 ? decode(load_bytes(at + to_alpha, source.bytes), source) : 1.0f;
            add_float(&sum, decode(stored, source) * alpha, as_float(weights[tap]), arithmetic);
        }
    }
    scratch[scratch_row(strip, (int)get_global_id(2)) + get_global_id(0)] =
        arithmetic == ARITHMETIC_FIXED ? sum.whole >> source.bits : as_int(sum.value);
}

static float filter_across(PlanPointer plan, Axis axis, __global const int* row, int x) {
    const int arithmetic = plan->arithmetic;
    const Table weights = weights_across(plan, axis, x);
    row += firsts(plan, axis)[x] - firsts(plan, axis)[0];
    Sum sum = {0, EMPTY_SUM, 0.0f};
    for (int tap = 0; tap < axis.taps; ++tap) {
        if (arithmetic == ARITHMETIC_FIXED) {
            sum.whole += row[tap] * fixed_weight(weights, tap, BLOCK);
        } else {
            add_float(&sum, as_float(row[tap]), as_float(weights[tap * BLOCK]), arithmetic);
        }
    }
    return arithmetic == ARITHMETIC_FIXED ? to_floats(sum.whole) : sum.value;
}

/// Dimension 0 counts destination pixels.
__kernel void resize_general(FRAME_PARAMETERS(destination), Table tables,
                             __global const int* scratch, Strip strip) {
    const PlanPointer plan = (PlanPointer)(tables + strip.plan_at);
    __global const Job* job = &plan->jobs[strip.job];
    __global const Recipe* recipe = &plan->layout.recipes[job->recipe];
    const int x = (int)get_global_id(0);
    if (x >= job->width) {
        return;
    }

    float inputs[MAX_INPUTS] = {0.0f};
    for (int i = 0; i < recipe->input_count; ++i) {
        const Axis axis = job->feeds[recipe->inputs[i].feed].across;
        inputs[i] = filter_across(plan, axis, scratch + scratch_row(strip, i), x);
    }

    if (plan->layout.straight_alpha != 0) {
        divide_by_alpha(inputs, job->blends[3]);
    }

    const int row = strip.first_row + (int)get_global_id(1);
    const Coding destination = plan->layout.destination;
    for (int i = 0; i < recipe->output_count; ++i) {
        const Output output = recipe->outputs[i];
        const Rows rows =
            plane_rows(FRAME(destination), job->output_planes[i], (uint)(row / job->height));
        store_bytes(row_of(rows, plan->border.top + row % job->height) +
                        ((plan->border.left + x) * output.step + output.offset) * destination.bytes,
                    make_sample(inputs, output, job->blends[i], plan->layout.source, destination,
                                plan->layout.tensor_step),
                    destination.bytes);
    }
}

/// Each work-group fills one row.
__kernel void resize_general_border(FRAME_PARAMETERS(destination), Table tables, int plan_at) {
    const PlanPointer plan = (PlanPointer)(tables + plan_at);
    fill_border_row(FRAME(destination), (uint)get_group_id(1), plan->border, (int)get_group_id(0),
                    (int)get_local_size(0), plan->layout.tensor_step,
                    plan->layout.destination.bytes, false);
}
