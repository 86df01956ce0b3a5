// draw: filled rectangles, called bars, of which an outline has four. The host has sorted them into
// the tiles that they overlap, and a work-group paints one tile's bars in their order.
//
// The same work-item paints a given sample for every bar, so a later bar ends on top with no
// barrier.

#include "pixel/rasters.h"

/// The work-items form a grid of COLUMNS by LINES, which repeats over the plane. A row of it is at
/// most a warp.
enum { COLUMNS = GROUP_SIZE < 32 ? GROUP_SIZE : 32, LINES = GROUP_SIZE / COLUMNS };

/// `area` is left, top, right and bottom, in pixels.
INLINE void paint(Rows rows, Raster raster, int bytes, int4 area, const uint samples[4]) {
    const int item = (int)get_local_id(0);
    const int left = area.x / raster.cell_width;
    const int top = area.y / raster.cell_height;
    const int right = (area.z + raster.cell_width - 1) / raster.cell_width;
    const int bottom = (area.w + raster.cell_height - 1) / raster.cell_height;
    for (int y = top + ((item / COLUMNS - top) & (LINES - 1)); y < bottom; y += LINES) {
        __global uchar* row = row_of(rows, y);
        for (int x = left + ((item - left) & (COLUMNS - 1)); x < right; x += COLUMNS) {
            UNROLL
            for (int i = 0; i < MAX_COMPONENTS; ++i) {
                const int component = raster.components[i];
                if (component >= 0) {
                    store_sample(row + (size_t)(x * raster.step + i) * bytes,
                                 PICK4(component, samples[0], samples[1], samples[2], samples[3]),
                                 bytes);
                }
            }
        }
    }
}

__kernel IN_GROUPS void KERNEL(ITEM_PARAMETERS, Rasters format) {
    const Table details = item_details(tables, items);
    const DrawTile tile = ((__global const DrawTile*)details)[get_group_id(0)];
    for (int entry = tile.list_at; entry < tile.list_end; ++entry) {
        const Bar bar = *(__global const Bar*)(details + details[entry]);
        const int4 area = (int4)(max(bar.left, tile.left), max(bar.top, tile.top),
                                 min(bar.right, tile.left + DRAW_TILE_WIDTH),
                                 min(bar.bottom, tile.top + DRAW_TILE_HEIGHT));
        FOR_EACH_INDEX(i, RASTERS(format).count,
                       paint(destination_rows(ITEM, RASTERS(format).rasters[i].plane),
                             RASTERS(format).rasters[i], RASTERS(format).coding.bytes, area,
                             bar.samples))
    }
}
