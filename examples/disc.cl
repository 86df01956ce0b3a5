#include "clframe.h"

// 255 within `radius` of the middle of the launch, and 0 elsewhere.
__kernel void disc(__global uchar* data, clframe_plane plane, int radius) {
    const int x = (int)get_global_id(0);
    const int y = (int)get_global_id(1);
    const int2 away = (int2)(x - (int)get_global_size(0) / 2, y - (int)get_global_size(1) / 2);
    clframe_row(data, plane, y, 0)[x] =
        away.x * away.x + away.y * away.y <= radius * radius ? 255 : 0;
}
