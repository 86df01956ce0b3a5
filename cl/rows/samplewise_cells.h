// A function of each sample, worked out one cell after another. The CPU shape has its compiler
// vectorise that loop; the other shapes use it for short units.

#pragma once

#include "pixel/expression.h"
#include "rows/work.h"

typedef __global uchar* RowSet[MAX_OPERANDS][MAX_PLANES];

INLINE bool masked(void) {
    return formats.operands[OPERAND_MASK].channel_count != 0;
}

/// Whether `operand` has a sample of channel `c` that starts at pixel `k` of a cell or unit.
INLINE bool has_sample(int part, int operand, int c, int k) {
    const int pixels = formats.parts[part].pixels_per_sample[c];
    return c < formats.operands[operand].channel_count && pixels != 0 && k % pixels == 0;
}

INLINE int sample_index(int part, int c, int pixel) {
    return formats.parts[part].pixels_per_sample[c] == 2 ? (int)((uint)pixel / 2) : pixel;
}

/// The byte offset of sample `index` of channel `c`, in its row or unit.
INLINE int byte_offset(int operand, int c, int index) {
    const Channel channel = formats.operands[operand].channels[c];
    return (index * channel.step + channel.offset) * formats.operands[operand].coding.bytes;
}

INLINE int plane_of(int operand, int c) {
    return formats.operands[operand].channels[c].plane;
}

INLINE uint read_sample(RowSet rows, int operand, int c, int index) {
    __global const uchar* at = rows[operand][plane_of(operand, c)] + byte_offset(operand, c, index);
    const int bytes = formats.operands[operand].coding.bytes;
    return load_sample(at, bytes);
}

/// Halved chroma needs every second byte of the mask. A CPU reads those as 16-bit pairs, because
/// its compiler can vectorise consecutive loads.
INLINE bool reads_mask_pairs(int part) {
    return SHAPE == SHAPE_CPU && VECTORIZES_LOOPS && masked() &&
           formats.parts[part].mask_across == 2;
}

/// Whether the mask lets a sample be written. `in_pairs` also reads the mask's next byte, which the
/// last cell of a row may lack.
INLINE bool is_wanted(RowSet rows, int c, int index, bool in_pairs) {
    if (in_pairs) {
        return (load_two_bytes(rows[OPERAND_MASK][0] + 2 * index) & 0xFF) != 0;
    }
    return !masked() || read_sample(rows, OPERAND_MASK, c, index) != 0;
}

INLINE void write_sample(RowSet rows, int c, int index, bool wanted, int shift_bytes, uint value) {
    __global uchar* at = rows[OPERAND_DESTINATION][plane_of(OPERAND_DESTINATION, c)] +
                         byte_offset(OPERAND_DESTINATION, c, index) + shift_bytes;
    const int bytes = formats.operands[OPERAND_DESTINATION].coding.bytes;
    if (masked()) {
        const uint old = load_sample(at, bytes);
        value = wanted ? value : old;
    }
    store_sample(at, value, bytes);
}

INLINE bool has_padding(void) {
    return formats.padding_offset >= 0;
}

/// From the first channel's sample to the pixel's padding.
INLINE int to_padding(void) {
    return formats.padding_offset - formats.operands[OPERAND_DESTINATION].channels[0].offset;
}

/// Makes one cell, a sample at a time. `is_last` is a constant, for a cell at a row's end of which
/// only the first pixel exists.
INLINE void map_cell(int part, RowSet rows, clframe_inputs* in, int cell, bool is_last) {
    const int pixels = is_last ? 1 : formats.parts[part].cell;
    const int first = cell * formats.parts[part].cell;
    uint results[2][MAX_CHANNELS];
    bool wanted[2][MAX_CHANNELS];
    UNROLL
    for (int k = 0; k < 2; ++k) {
        UNROLL
        for (int c = 0; c < MAX_CHANNELS; ++c) {
            const int index = formats.parts[part].pixels_per_sample[c] == 2 ? cell : first + k;
            const bool in_a = k < pixels && has_sample(part, OPERAND_A, c, k);
            const bool in_b = k < pixels && has_sample(part, OPERAND_B, c, k);
            in->a[c] = in_a ? read_sample(rows, OPERAND_A, c, index) : 0;
            in->b[c] = in_b ? read_sample(rows, OPERAND_B, c, index) : 0;
        }
        UNROLL
        for (int c = 0; c < MAX_CHANNELS; ++c) {
            if (k < pixels && has_sample(part, OPERAND_DESTINATION, c, k)) {
                in->x = formats.parts[part].pixels_per_sample[c] == 2 ? cell : first + k;
                results[k][c] = clframe_evaluate(in, c);
                wanted[k][c] = is_wanted(rows, c, in->x, !is_last && reads_mask_pairs(part));
            }
        }
    }
    UNROLL
    for (int i = 0; i < 2 * MAX_CHANNELS; ++i) {
        const int k = i / MAX_CHANNELS;
        const int c = i % MAX_CHANNELS;
        if (k < pixels && has_sample(part, OPERAND_DESTINATION, c, k)) {
            const int index = formats.parts[part].pixels_per_sample[c] == 2 ? cell : first + k;
            write_sample(rows, c, index, wanted[k][c], 0, results[k][c]);
        }
    }
    if (has_padding()) {
        write_sample(rows, 0, first, wanted[0][0], to_padding(), 0);
    }
    if (formats.spare_luma != 0 && pixels == 1) {
        write_sample(rows, 0, first + 1, wanted[0][0], 0, results[0][0]);
    }
}

/// Pixels `left` to `right`; `left` starts a cell.
INLINE void map_cells(int part, RowSet rows, clframe_inputs* in, int left, int right) {
    const int cell = formats.parts[part].cell;
    const int end = reads_mask_pairs(part) ? right - 1 : right / cell;
    if (SHAPE == SHAPE_CPU && formats.vectorize != 0) {
        VECTORIZE
        for (int index = left / cell; index < end; ++index) {
            map_cell(part, rows, in, index, false);
        }
    } else {
        NO_UNROLL
        for (int index = left / cell; index < end; ++index) {
            map_cell(part, rows, in, index, false);
        }
    }
    if (end * cell != right) {
        map_cell(part, rows, in, end, true);
    }
}
