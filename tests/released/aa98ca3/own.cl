#include "clframe.h"

#ifndef CHROMA
#define CHROMA 0
#endif

typedef struct {
    int x;
    int y;
} Gains;

// Adds a slope to the luma of an NV12 frame, and sets its first V sample.
kernel void add(global uchar* luma, clframe_plane luma_plane, global uchar* chroma,
                clframe_plane chroma_plane, int offset, Gains gains) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const size_t picture = get_global_id(2);
    clframe_row(luma, luma_plane, y, picture)[x] += offset + gains.x * x + gains.y * y;
    if (x == 0 && y == 0) {
        chroma[chroma_plane.offset_bytes + picture * chroma_plane.picture_stride_bytes +
               y * chroma_plane.pitch_bytes + 1] = CHROMA;
    }
}
