// Keeps the bits of `keep` and then flips those of `flip`. The patterns say which bits of a pixel
// are colour, alpha or padding; they repeat after 16 bytes, which is the unit. The frames may be
// one.

#include "row_work.h"

STEP void invert_rows(const Work* work, Rows from, Rows to, uint4 keep, uint4 flip) {
    const Work my = *work;
    for (int y = my.top; y < my.bottom; ++y) {
        __global const uchar* source = row_of(from, y);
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

__kernel void KERNEL(Extents extents, FRAME_PARAMETERS(source), FRAME_PARAMETERS(destination),
                     Pattern keep, Pattern flip) {
    const Work work = find_work(extents);
    invert_rows(&work, plane_rows(FRAME(source), work.part, work.picture),
                plane_rows(FRAME(destination), work.part, work.picture),
                pattern_chunk(&keep, work.part, 0), pattern_chunk(&flip, work.part, 0));
}
