// fill: repeats a pattern along every row. The unit is 16 bytes.

#include "rows/work.h"

STEP void fill_rows(const Work* work, Rows to, uint4 first, uint4 second, uint4 third) {
    const Work my = *work;
    for (int y = my.top; y < my.bottom; ++y) {
        __global uchar* destination = row_of(to, y);
        NO_UNROLL
        for (int start = my.left; start < my.right; start += 16) {
            // The pattern is three chunks long.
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

__kernel void KERNEL(ITEM_PARAMETERS, Extents extents, Pattern color) {
    const Work work = find_work(extents, MAX_PLANES);
    fill_rows(&work, destination_rows(ITEM, work.part),
              chunk_for_plane(color.words, PATTERN_WORDS, work.part),
              chunk_for_plane(color.words + 4, PATTERN_WORDS, work.part),
              chunk_for_plane(color.words + 8, PATTERN_WORDS, work.part));
}
