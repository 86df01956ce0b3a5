// What the kernels that change rectangles of a frame in place are told. The rectangles are new in
// each call, so they come as an item's details.

#pragma once

#include "wire.h"

WIRE_BEGIN

/// A *raster* is the components of a format that share a plane and a subsampling, such as U and V
/// of NV12.
typedef struct {
    int plane;
    int step; ///< Samples from one of its pixels to the next.
    int cell_width;
    int cell_height;
    int components[MAX_COMPONENTS]; ///< For each of those samples; -1 if it is not the raster's.
} Raster;

/// All the rasters of a format. It is the FORMATS of a tuned kernel, and every kernel's last
/// argument.
typedef struct {
    Coding coding;
    int count;
    Raster rasters[MAX_COMPONENTS];
} Rasters;
WIRE_SIZE(Rasters, 148);

/// draw.cl's details are the tiles that it touches, then their lists, and then the bars.
enum { DRAW_TILE_WIDTH = 128, DRAW_TILE_HEIGHT = 32 };

typedef struct {
    int left;
    int top;
    int list_at; ///< In words, the list of its bars' offsets, in the order of painting.
    int list_end;
} DrawTile;
WIRE_SIZE(DrawTile, 16);

/// A filled rectangle, or one side of an outline, in pixels.
typedef struct {
    int left;
    int top;
    int right;
    int bottom;
    uint samples[MAX_COMPONENTS];
} Bar;
WIRE_SIZE(Bar, 32);

/// blur.cl's details are the number of regions, and then those. Each is cut into square tiles.
enum { BLUR_TILE = 32, BLUR_RUN = 8 };

/// One raster's share of a rectangle, in its own pixels.
typedef struct {
    int raster;
    int left;
    int top;
    int width;
    int height;
    int tiles_end;  ///< Tiles are numbered through all regions.
    uint turned_at; ///< In floats. There, each sample of a row has a column's `turned_pitch`.
    int turned_pitch;
} BlurRegion;
WIRE_SIZE(BlurRegion, 32);

/// Its weights go from -radius to radius, with BLUR_RUN - 1 zeros on each side.
typedef struct {
    int radius;
    int weights_at; ///< In words, from the start of the tables.
} BlurAxis;

/// blur.cl's tables start with this.
typedef struct {
    int edge;
    int alpha_offset;                ///< Of the sample in each pixel that weighs the others, or -1.
    BlurAxis across[MAX_COMPONENTS]; ///< For each raster.
    BlurAxis down[MAX_COMPONENTS];
} Blurring;
WIRE_SIZE(Blurring, 72);

WIRE_END
