// Repeats a pattern along every row. The unit is 16 bytes.

#include "row_work.h"

STEP void fill_rows(const Work* work, Rows to, uint4 first, uint4 second, uint4 third) {
    const Work my = *work;
    for (int y = my.top; y < my.bottom; ++y) {
        __global uchar* destination = row_of(to, y);
        NO_UNROLL
        for (int start = my.left; start < my.right; start += 16) {
            const uint4 chunk = PICK(start / 16 % 3, first, second, third);
            if (in_chunks(start, 16, my.right)) {
                write_chunk(destination + start, chunk);
                continue;
            }
            NO_UNROLL
            for (int x = start; x < min(start + 16, my.right); ++x) {
                destination[x] = chunk_byte(chunk, x % 16);
            }
        }
    }
}

__kernel void KERNEL(Extents extents, FRAME_PARAMETERS(destination), Pattern color) {
    const Work work = find_work(extents);
    fill_rows(&work, plane_rows(FRAME(destination), work.part, work.picture),
              pattern_chunk(&color, work.part, 0), pattern_chunk(&color, work.part, 1),
              pattern_chunk(&color, work.part, 2));
}
