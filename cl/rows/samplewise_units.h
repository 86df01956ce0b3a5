// A function of each sample of a unit, for the GPU shape. A unit's bytes in each plane are a
// multiple of 4, and move in the widest aligned accesses that divide them. All indexes here are
// constants once the loops are unrolled, so the words stay in registers.

#pragma once

#include "rows/samplewise_cells.h"

enum { MOST_UNIT_PIXELS = 16, MOST_UNIT_WORDS = 16 };

typedef uint UnitWords[MAX_PLANES][MOST_UNIT_WORDS];

INLINE void read_unit(int part, RowSet rows, int operand, int unit, UnitWords words) {
    UNROLL
    for (int plane = 0; plane < MAX_PLANES; ++plane) {
        const int count = formats.parts[part].unit_bytes[operand][plane] / 4;
        const int piece = piece_words(count);
        __global const uchar* at = rows[operand][plane] + 4 * unit * count;
        UNROLL
        for (int i = 0; i < MOST_UNIT_WORDS; ++i) {
            if (i < count && i % piece == 0 && ROWS_ON_CHUNKS) {
                read_words(&words[plane][i], at + 4 * i, piece);
            } else if (i < count && i % piece == 0) {
                read_shifted_words(&words[plane][i], at + 4 * i, piece, 4 * piece);
            }
        }
    }
}

INLINE void write_unit(int part, RowSet rows, int unit, UnitWords words) {
    UNROLL
    for (int plane = 0; plane < MAX_PLANES; ++plane) {
        const int count = formats.parts[part].unit_bytes[OPERAND_DESTINATION][plane] / 4;
        __global uchar* at = rows[OPERAND_DESTINATION][plane] + 4 * unit * count;
        if (count == 12) {
            const uint4 chunks[3] = {chunk_of(&words[plane][0]), chunk_of(&words[plane][4]),
                                     chunk_of(&words[plane][8])};
            write_chunks(at, chunks, 3);
            continue;
        }
        UNROLL
        for (int i = 0; i < MOST_UNIT_WORDS; ++i) {
            if (i < count && i % piece_words(count) == 0) {
                write_piece(at + 4 * i, &words[plane][i], piece_words(count));
            }
        }
    }
}

INLINE uint sample_bits(int operand) {
    return 0xFFFFFFFFU >> (32 - 8 * formats.operands[operand].coding.bytes);
}

/// Channel `c` at pixel `k`, or 0 where there is none.
INLINE uint get_sample(int part, UnitWords words, int operand, int c, int k) {
    if (!has_sample(part, operand, c, k)) {
        return 0;
    }
    const int at = byte_offset(operand, c, sample_index(part, c, k));
    return words[plane_of(operand, c)][at / 4] >> (8 * (at % 4)) & sample_bits(operand);
}

INLINE void put_sample(uint* words, int at, uint value, bool wanted) {
    const uint others = words[at / 4] & ~(sample_bits(OPERAND_DESTINATION) << (8 * (at % 4)));
    words[at / 4] = wanted ? others | value << (8 * (at % 4)) : words[at / 4];
}

INLINE void map_unit(int part, RowSet rows, clframe_inputs* in, int unit) {
    UnitWords a;
    UnitWords b;
    UnitWords mask;
    UnitWords results = {{0}};
    read_unit(part, rows, OPERAND_A, unit, a);
    read_unit(part, rows, OPERAND_B, unit, b);
    if (masked()) {
        read_unit(part, rows, OPERAND_MASK, unit, mask);
        uint any_set = 0;
        uint any_zero = 0;
        UNROLL
        for (int i = 0; i < formats.parts[part].unit_bytes[OPERAND_MASK][0] / 4; ++i) {
            any_set |= mask[0][i];
            // This is not 0 exactly if some byte is: subtracting 1 from each byte sets a top bit
            // that was clear only where a byte of 0 borrows.
            any_zero |= (mask[0][i] - 0x01010101) & ~mask[0][i] & 0x80808080;
        }
        if (any_set == 0) {
            return;
        }
        if (any_zero != 0) {
            read_unit(part, rows, OPERAND_DESTINATION, unit, results);
        }
    }
    const int pixels = formats.parts[part].unit_pixels;
    UNROLL_ON_GPU
    for (int k = 0; k < MOST_UNIT_PIXELS; ++k) {
        UNROLL
        for (int c = 0; c < MAX_CHANNELS; ++c) {
            in->a[c] = k < pixels ? get_sample(part, a, OPERAND_A, c, k) : 0;
            in->b[c] = k < pixels ? get_sample(part, b, OPERAND_B, c, k) : 0;
        }
        UNROLL
        for (int c = 0; c < MAX_CHANNELS; ++c) {
            if (k < pixels && has_sample(part, OPERAND_DESTINATION, c, k)) {
                uint* words = results[plane_of(OPERAND_DESTINATION, c)];
                const int at = byte_offset(OPERAND_DESTINATION, c, sample_index(part, c, k));
                const bool wanted = !masked() || get_sample(part, mask, OPERAND_MASK, c, k) != 0;
                in->x = sample_index(part, c, unit * pixels + k);
                put_sample(words, at, clframe_evaluate(in, c), wanted);
                if (c == 0 && has_padding()) {
                    put_sample(words, at + to_padding(), 0, wanted);
                }
            }
        }
    }
    write_unit(part, rows, unit, results);
}
