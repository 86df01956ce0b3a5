// Setting each destination sample to clframe_evaluate() of the samples at its place. Every shape
// calls that one scalar function. A cell or unit is read whole before any of it is written, so a
// source may be the destination. Where the mask is 0, the destination gets back the value it had.
// wire/samplewise.h says what a part is.

#pragma once

#include "rows/samplewise_units.h"

typedef struct {
    Work work;
    Rows planes[MAX_OPERANDS][MAX_PLANES];
} Operands;

INLINE Operands find_operands(ITEM_PARAMETERS, Extents extents) {
    Operands operands;
    operands.work = find_work(extents, formats.part_count);
    UNROLL
    for (int plane = 0; plane < MAX_PLANES; ++plane) {
        operands.planes[OPERAND_DESTINATION][plane] = destination_rows(ITEM, plane);
        UNROLL
        for (int operand = OPERAND_A; operand < MAX_OPERANDS; ++operand) {
            // The cast lets sources share an array with the destination. They are never written.
            const SourceRows rows = operand_rows(ITEM, operand <= SOURCES ? operand : 1, plane);
            operands.planes[operand][plane].top = (__global uchar*)rows.top;
            operands.planes[operand][plane].pitch_bytes = rows.pitch_bytes;
        }
    }
    return operands;
}

INLINE void map_part(int part, const Operands* operands, clframe_inputs in) {
    const Work work = operands->work;
    const int unit_pixels = formats.parts[part].unit_pixels;
    for (in.y = work.top; in.y < work.bottom; ++in.y) {
        RowSet rows;
        UNROLL
        for (int i = 0; i < MAX_OPERANDS * MAX_PLANES; ++i) {
            const int operand = i / MAX_PLANES;
            const int y = operand == OPERAND_MASK ? in.y * formats.parts[part].mask_down : in.y;
            rows[operand][i % MAX_PLANES] = row_of(operands->planes[operand][i % MAX_PLANES], y);
        }
        if (SHAPE == SHAPE_GPU && work.right - work.left == unit_pixels) {
            map_unit(part, rows, &in, (int)((uint)work.left / (uint)unit_pixels));
        } else {
            map_cells(part, rows, &in, work.left, work.right);
        }
    }
}

/// `in` has the parameters and the table.
STEP void map_samples(const Operands* operands, const clframe_inputs* in) {
    if (formats.part_count == 1 || operands->work.part == 0) {
        map_part(0, operands, *in);
    } else {
        map_part(1, operands, *in);
    }
}
