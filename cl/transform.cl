// A function of each sample, or of each pixel. Every shape calls the same scalar expression: the
// CPU shape in a loop that the compiler vectorises, and the GPU shape on units that it has read in
// chunks. A cell or unit is read whole before any of it is written, so a source may be the
// destination. Where the mask is 0, the destination gets back the value that it had.
//
// The host defines PADDING_OFFSET for a destination such as rgb0, and SPARE_LUMA for yuyv422.
// VECTORIZE is 0 where the compiler cannot be asked to vectorise the expression.

#include "expression.h"
#include "row_work.h"

#ifndef PADDING_OFFSET
#define PADDING_OFFSET (-1)
#endif

enum { MOST_UNIT_PIXELS = 16, MOST_UNIT_WORDS = 16 };

typedef __global uchar* RowSet[OPERANDS][MAX_PLANES];

INLINE bool masked(void) {
    return layout.operands[OPERAND_MASK].channel_count != 0;
}

/// Whether `operand` has a sample of channel `c` that starts at pixel `k` of a cell or unit.
INLINE bool has_sample(int part, int operand, int c, int k) {
    const int pixels = layout.parts[part].pixels_per_sample[c];
    return c < layout.operands[operand].channel_count && pixels != 0 && k % pixels == 0;
}

INLINE int sample_index(int part, int c, int pixel) {
    return layout.parts[part].pixels_per_sample[c] == 2 ? (int)((uint)pixel / 2) : pixel;
}

/// Of sample `index` of channel `c`, in its row or unit.
INLINE int byte_offset(int operand, int c, int index) {
    const Channel channel = layout.operands[operand].channels[c];
    return (index * channel.step + channel.offset) * layout.operands[operand].coding.bytes;
}

INLINE int plane_of(int operand, int c) {
    return layout.operands[operand].channels[c].plane;
}

INLINE uint read_sample(RowSet rows, int operand, int c, int index) {
    __global const uchar* at = rows[operand][plane_of(operand, c)] + byte_offset(operand, c, index);
    const int bytes = layout.operands[operand].coding.bytes;
    return SHAPE == SHAPE_GENERAL ? load_bytes(at, bytes) : load_aligned(at, bytes);
}

/// Whether a CPU reads the mask of halved chroma as words, which it can do a vector at a time.
INLINE bool reads_mask_pairs(int part) {
    return SHAPE == SHAPE_CPU && NATIVE_CLANG && masked() && layout.parts[part].mask_rows == 2;
}

/// `in_pairs` also reads the mask's next byte, which the last cell of a row may lack.
INLINE bool is_wanted(RowSet rows, int c, int index, bool in_pairs) {
#if NATIVE_CLANG
    if (in_pairs) {
        return (LOAD(ushort, __global, rows[OPERAND_MASK][0] + 2 * index) & 0xFF) != 0;
    }
#else
    (void)in_pairs;
#endif
    return !masked() || read_sample(rows, OPERAND_MASK, c, index) != 0;
}

INLINE void write_sample(RowSet rows, int c, int index, bool wanted, int shift_bytes, uint value) {
    __global uchar* at = rows[OPERAND_DESTINATION][plane_of(OPERAND_DESTINATION, c)] +
                         byte_offset(OPERAND_DESTINATION, c, index) + shift_bytes;
    const int bytes = layout.operands[OPERAND_DESTINATION].coding.bytes;
    if (masked()) {
        const uint old = SHAPE == SHAPE_GENERAL ? load_bytes(at, bytes) : load_aligned(at, bytes);
        value = wanted ? value : old;
    }
    if (SHAPE == SHAPE_GENERAL) {
        store_bytes(at, value, bytes);
    } else {
        store_aligned(at, value, bytes);
    }
}

INLINE bool has_padding(void) {
    return PADDING_OFFSET >= 0;
}

/// From the first channel's sample to the pixel's padding.
INLINE int to_padding(void) {
    return PADDING_OFFSET - layout.operands[OPERAND_DESTINATION].channels[0].offset;
}

/// One cell, a sample at a time. `is_last` is a constant, and leaves only the first pixel.
INLINE void transform_cell(int part, RowSet rows, clframe_inputs* in, int cell, bool is_last) {
    const int pixels = is_last ? 1 : layout.parts[part].cell;
    const int first = cell * layout.parts[part].cell;
    uint results[2][MAX_CHANNELS];
    bool wanted[2][MAX_CHANNELS];
    UNROLL
    for (int k = 0; k < 2; ++k) {
        UNROLL
        for (int c = 0; c < MAX_CHANNELS; ++c) {
            const int index = layout.parts[part].pixels_per_sample[c] == 2 ? cell : first + k;
            const bool in_a = k < pixels && has_sample(part, OPERAND_A, c, k);
            const bool in_b = k < pixels && has_sample(part, OPERAND_B, c, k);
            in->a[c] = in_a ? read_sample(rows, OPERAND_A, c, index) : 0;
            in->b[c] = in_b ? read_sample(rows, OPERAND_B, c, index) : 0;
        }
        UNROLL
        for (int c = 0; c < MAX_CHANNELS; ++c) {
            if (k < pixels && has_sample(part, OPERAND_DESTINATION, c, k)) {
                in->x = layout.parts[part].pixels_per_sample[c] == 2 ? cell : first + k;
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
            const int index = layout.parts[part].pixels_per_sample[c] == 2 ? cell : first + k;
            write_sample(rows, c, index, wanted[k][c], 0, results[k][c]);
        }
    }
    if (has_padding()) {
        write_sample(rows, 0, first, wanted[0][0], to_padding(), 0);
    }
#ifdef SPARE_LUMA
    if (pixels == 1) {
        write_sample(rows, 0, first + 1, wanted[0][0], 0, results[0][0]);
    }
#endif
}

/// Pixels `left` to `right`; `left` starts a cell.
INLINE void transform_cells(int part, RowSet rows, clframe_inputs* in, int left, int right) {
    const int cell = layout.parts[part].cell;
    const int end = reads_mask_pairs(part) ? right - 1 : right / cell;
#if SHAPE == SHAPE_CPU && NATIVE_CLANG && VECTORIZE
#pragma clang loop vectorize(assume_safety) ONE_VECTOR_WIDTH interleave(disable) unroll(disable)
#else
    NO_UNROLL
#endif
    for (int index = left / cell; index < end; ++index) {
        transform_cell(part, rows, in, index, false);
    }
    if (end * cell != right) {
        transform_cell(part, rows, in, end, true);
    }
}

#if SHAPE == SHAPE_GPU
#include "transform_units.h"
#else
#define transform_unit(part, rows, in, unit)
#endif

typedef struct {
    Work work;
    Rows planes[OPERANDS][MAX_PLANES];
} Transformer;

INLINE void transform_part(int part, const Transformer* my, clframe_inputs in) {
    const Work work = my->work;
    const int unit_pixels = layout.parts[part].unit_pixels;
    for (in.y = work.top; in.y < work.bottom; ++in.y) {
        RowSet rows;
        UNROLL
        for (int i = 0; i < OPERANDS * MAX_PLANES; ++i) {
            const int operand = i / MAX_PLANES;
            const int y = operand == OPERAND_MASK ? in.y * layout.parts[part].mask_rows : in.y;
            rows[operand][i % MAX_PLANES] = row_of(my->planes[operand][i % MAX_PLANES], y);
        }
        if (SHAPE == SHAPE_GPU && work.right - work.left == unit_pixels) {
            transform_unit(part, rows, &in, (int)((uint)work.left / (uint)unit_pixels));
        } else {
            transform_cells(part, rows, &in, work.left, work.right);
        }
    }
}

STEP void transform(const Transformer* my, const clframe_inputs* in) {
    if (layout.part_count == 1 || my->work.part == 0) {
        transform_part(0, my, *in);
    } else {
        transform_part(1, my, *in);
    }
}

__kernel void KERNEL(Extents extents, FRAME_PARAMETERS(first), FRAME_PARAMETERS(second),
                     FRAME_PARAMETERS(mask), FRAME_PARAMETERS(destination), Parameters parameters,
                     __global const uint* table) {
    Transformer my;
    my.work = find_work(extents);
    UNROLL
    for (int plane = 0; plane < MAX_PLANES; ++plane) {
        my.planes[OPERAND_A][plane] = plane_rows(FRAME(first), plane, my.work.picture);
        my.planes[OPERAND_B][plane] = plane_rows(FRAME(second), plane, my.work.picture);
        my.planes[OPERAND_MASK][plane] = plane_rows(FRAME(mask), plane, my.work.picture);
        my.planes[OPERAND_DESTINATION][plane] =
            plane_rows(FRAME(destination), plane, my.work.picture);
    }
    const clframe_inputs in = {{0}, {0}, 0, 0, parameters, table};
    transform(&my, &in);
}
