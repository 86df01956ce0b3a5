// invert: keeps the bits of `keep`, and then flips those of `flip`. The two say which bits of a
// pixel are colour, alpha or padding; they repeat after 16 bytes, which is the unit. The source may
// be the destination.

#include "rows/work.h"

STEP void invert_rows(const Work* work, SourceRows from, Rows to, uint4 keep, uint4 flip) {
    const Work my = *work;
    if (ROWS_ON_CHUNKS && my.bottom - my.top == 2 && my.right - my.left == 16) {
        // The frames may overlap, so the compiler cannot move a load above a store. Loading both
        // rows first lets the two loads wait for memory together.
        const uint4 upper = read_chunk(source_row(from, my.top) + my.left, true);
        const uint4 lower = read_chunk(source_row(from, my.top + 1) + my.left, true);
        write_chunk(row_of(to, my.top) + my.left, (upper & keep) ^ flip);
        write_chunk(row_of(to, my.top + 1) + my.left, (lower & keep) ^ flip);
        return;
    }
    for (int y = my.top; y < my.bottom; ++y) {
        __global const uchar* source = source_row(from, y);
        __global uchar* destination = row_of(to, y);
        int x = my.left;
        const int end = my.right;
        for (; in_chunks(x, 16, end); x += 16) {
            write_chunk(destination + x, (read_chunk(source + x, true) & keep) ^ flip);
        }
        NO_UNROLL
        for (; x < end; ++x) {
            destination[x] = (source[x] & chunk_byte(keep, x % 16)) ^ chunk_byte(flip, x % 16);
        }
    }
}

__kernel void KERNEL(ITEM_PARAMETERS, Extents extents, Inversion bits) {
    const Work work = find_work(extents, MAX_PLANES);
    const bool is_alpha = work.part == ALPHA_PLANE;
    invert_rows(&work, source_rows(ITEM, work.part), destination_rows(ITEM, work.part),
                chunk_of(bits.keep), is_alpha ? 0 : chunk_of(bits.flip));
}
