// Copy, flip, mirror and the half turn: each destination row is one source row, as it is, reversed,
// or the one followed by the other. The unit is 16 bytes, or 48 if elements do not divide 16.

#include "moves.h"

/// The byte of the source row that byte `x` of the destination row is.
INLINE int source_byte(const Mover* my, int x) {
    if (x % 2 == my->packed_luma && my->across != ORDER_SAME) {
        const int pixel = min(x / 2, my->packed_pixels - 1);
        return 2 * source_index(my->across, pixel, my->packed_pixels) + my->packed_luma;
    }
    const int size = my->plane.element_bytes;
    return source_index(my->across, x / size, my->plane.width) * size + x % size;
}

/// Reverses the elements of one unit, and also the two luma samples within those of yuyv422.
INLINE void reverse_unit(__global const uchar* source, __global uchar* destination, int size,
                         int packed_luma) {
    const int chunks = size % 3 == 0 ? 3 : 1;
    Bytes in[3];
    UNROLL
    for (int chunk = 0; chunk < 3; ++chunk) {
        if (chunk < chunks) {
            in[chunk].vector = as_uchar16(read_chunk_anywhere(source + 16 * chunk));
        }
    }
    UNROLL
    for (int chunk = 0; chunk < 3; ++chunk) {
        if (chunk < chunks) {
            Bytes out;
            UNROLL
            for (int i = 0; i < 16; ++i) {
                const int x = 16 * chunk + i;
                const int within = x % 2 == packed_luma ? x % size ^ 2 : x % size;
                const int from = 16 * chunks - size - x / size * size + within;
                out.at[i] = in[from / 16].at[from % 16];
            }
            write_chunk(destination + 16 * chunk, as_uint4(out.vector));
        }
    }
}

/// Does the whole units from `x` to `end`, and returns where they stop. `size` is a constant.
INLINE int reverse_units(__global const uchar* source, __global uchar* destination, int x, int end,
                         int length, int size, int packed_luma) {
    const int unit = size % 3 == 0 ? 48 : 16;
    NO_UNROLL
    for (; x + unit <= end; x += unit) {
        reverse_unit(source + (length - x - unit), destination + x, size, packed_luma);
    }
    return x;
}

INLINE int reverse(const Mover* my, __global const uchar* source, __global uchar* destination,
                   int x, int end) {
#define REVERSE(size, luma) reverse_units(source, destination, x, end, my->work.length, size, luma)
    // clang-format off
    switch (my->plane.element_bytes) {
    case 1: return REVERSE(1, -1);
    case 2: return REVERSE(2, -1);
    case 3: return REVERSE(3, -1);
    case 4: return PICK(my->packed_luma, REVERSE(4, 0), REVERSE(4, 1), REVERSE(4, -1));
    case 6: return REVERSE(6, -1);
    case 8: return REVERSE(8, -1);
    case 12: return REVERSE(12, -1);
    default: return REVERSE(16, -1);
    }
    // clang-format on
}

INLINE int move_bytes(const Mover* my, __global const uchar* source, __global uchar* destination,
                      int x, int end) {
    NO_UNROLL
    for (; x < end; ++x) {
        destination[x] = source[my->across == ORDER_SAME ? x : source_byte(my, x)];
    }
    return x;
}

STEP void move_rows(const Mover* mover) {
    const Mover my = *mover;
    const int unit = my.across != ORDER_SAME && my.plane.element_bytes % 3 == 0 ? 48 : 16;
    const int end = min(unit * my.work.right, my.work.length);
    for (int y = my.work.top; y < my.work.bottom; ++y) {
        __global const uchar* source =
            source_row(my.from, source_index(my.down, y, my.plane.height));
        __global uchar* destination = row_of(my.to, y);
        int x = unit * my.work.left;
        for (; in_chunks(x, 16, min(end, my.plane.straight_end)); x += 16) {
            write_chunk(destination + x, read_chunk(source + x));
        }
        if (SHAPE != SHAPE_GENERAL && x < end) {
            x = move_bytes(&my, source, destination, x, min(end, my.plane.reversed_start));
            x = reverse(&my, source, destination, x, end);
        }
        move_bytes(&my, source, destination, x, end);
    }
}

__kernel void KERNEL(Extents extents, SOURCE_PARAMETERS, FRAME_PARAMETERS(destination), Move move) {
    const Mover mover = find_mover(extents, SOURCE, FRAME(destination), move);
    move_rows(&mover);
}
