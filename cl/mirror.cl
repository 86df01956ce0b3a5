// mirror, flip, copy and the half turn: each destination row is one source row, as it is, reversed,
// or the one followed by the other. The unit is 16 bytes, or 48 if the size of an element, which
// wire/moves.h defines, does not divide 16. A mirror's lower half is written with its upper one, so
// that the source is read once.

#include "rows/moves.h"

/// The byte of the source row that goes to byte `x` of the destination row.
INLINE int source_byte(const Mover* my, int x) {
    const int size = my->plane.element_bytes;
    if (my->packed_luma >= 0 && my->across != ORDER_SAME) {
        // An element is two pixels, each of two samples.
        const int half_size = size / 2;
        if (x % half_size * 2 / half_size == my->packed_luma) {
            const int pixel = min(x / half_size, my->packed_pixels - 1);
            return source_index(my->across, pixel, my->packed_pixels) * half_size + x % half_size;
        }
    }
    return source_index(my->across, x / size, my->plane.width) * size + x % size;
}

/// Reverses the elements of one unit, and also the two luma samples within those of yuyv422.
INLINE void reverse_unit(__global const uchar* source, __global uchar* destination, int size,
                         bool on_chunk) {
    const int chunks = size % 3 == 0 ? 3 : 1;
    uint4 in[3];
    uint4 out[3];
    UNROLL
    for (int chunk = 0; chunk < chunks; ++chunk) {
        in[chunk] = read_chunk(source + 16 * chunk, on_chunk);
    }
    UNROLL
    for (int chunk = 0; chunk < chunks; ++chunk) {
        // Byte x of the result comes from the opposite element, at the same offset within it. A
        // luma byte of yuyv422 comes from the element's other half.
        const int16 x = (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) + 16 * chunk;
        const int16 is_luma = x % size * 4 / size % 2 == tuning.packed_luma;
        const int16 within = is_luma ? x % size ^ size / 2 : x % size;
        out[chunk] = pick_chunk(in, chunks, 16 * chunks - size - x / size * size + within);
    }
    write_chunks(destination, out, chunks);
}

/// Reverses the whole units from `x` to `end`, and returns where they stop. `size` is a constant.
INLINE int reverse_units(__global const uchar* source, __global uchar* destination, int x, int end,
                         int length, long to_next_row, int size) {
    const int unit = size % 3 == 0 ? 48 : 16;
    NO_UNROLL
    for (; x + unit <= end; x += unit) {
        if (SHAPE == SHAPE_CPU) {
            // A CPU's own prefetcher does poorly on backward reads, so this prefetches the next
            // row.
            fetch_line(source + to_next_row + x);
        }
        if (SHAPE == SHAPE_GPU && length % 16 == 0) {
            reverse_unit(source + (length - x - unit), destination + x, size, true);
        } else {
            reverse_unit(source + (length - x - unit), destination + x, size, false);
        }
    }
    return x;
}

INLINE int move_bytes(const Mover* my, __global const uchar* source, __global uchar* destination,
                      int x, int end) {
    NO_UNROLL
    for (; x < end; ++x) {
        destination[x] = source[my->across == ORDER_SAME ? x : source_byte(my, x)];
    }
    return x;
}

INLINE void move_row(const Mover* my, __global const uchar* source, __global uchar* destination) {
    const int end = my->work.right;
    int x = my->work.left;
    for (; in_chunks(x, 16, min(end, my->plane.straight_end)); x += 16) {
        write_chunk(destination + x, read_chunk(source + x, true));
    }
    if (SHAPE != SHAPE_GENERAL && x < end) {
        x = move_bytes(my, source, destination, x, min(end, my->plane.reversed_start));
        const long to_next_row = (long)my->from.pitch_bytes * (my->down == ORDER_SAME ? 1 : -1);
        x = has_outer_elements(my) ? reverse_units(source, destination, x, end, my->work.length,
                                                   to_next_row, tuning.outer_bytes)
                                   : reverse_units(source, destination, x, end, my->work.length,
                                                   to_next_row, tuning.inner_bytes);
    }
    move_bytes(my, source, destination, x, end);
}

/// `twin` is the row's reflection in a mirror, and otherwise the row itself.
INLINE void copy_row(const Mover* my, __global const uchar* source, __global uchar* destination,
                     __global uchar* twin) {
    const int end = my->work.right;
    int x = my->work.left;
    for (; in_chunks(x, 16, end); x += 16) {
        const uint4 chunk = read_chunk(source + x, true);
        write_chunk(destination + x, chunk);
        if (twin != destination) {
            write_chunk(twin + x, chunk);
        }
    }
    NO_UNROLL
    for (; x < end; ++x) {
        twin[x] = destination[x] = source[x];
    }
}

STEP void move_rows(const Mover* mover) {
    const Mover my = *mover;
    for (int y = my.work.top; y < my.work.bottom; ++y) {
        __global const uchar* source =
            source_row(my.from, source_index(my.down, y, my.plane.height));
        if (SHAPE == SHAPE_GENERAL ? my.across == ORDER_SAME : tuning.reverses == 0) {
            copy_row(&my, source, row_of(my.to, y),
                     row_of(my.to, my.down == ORDER_MIRRORED ? my.plane.height - 1 - y : y));
        } else {
            move_row(&my, source, row_of(my.to, y));
        }
    }
}

__kernel void KERNEL(ITEM_PARAMETERS, Extents extents, Move move) {
    const Mover mover = find_mover(ITEM, extents, move);
    move_rows(&mover);
}
