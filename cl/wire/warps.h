// What warp.cl and remap.cl are told. They have the jobs, feeds and recipes of a resampling, and
// compute each output's taps from its position.

#pragma once

#include "boxes.h"

WIRE_BEGIN

/// It follows the API's enumeration.
enum { WARP_EDGE_CONSTANT, WARP_EDGE_CLAMP, WARP_EDGE_MIRROR };

/// Each work-group makes a tile of this many outputs of one job.
enum { WARP_TILE_WIDTH = 64, WARP_TILE_HEIGHT = 32 };

/// An item's details. It takes destination positions to source positions, both in pixels.
typedef struct {
    float rows[9]; ///< The last one is above 0 in front of the horizon.
    int is_projective;
    int unused[2];
} WarpMatrix;
WIRE_SIZE(WarpMatrix, 48);

/// Both members are across and then down.
typedef struct {
    float scales[2];
    float offsets[2];
} Grid;

typedef struct {
    int plane;
    int width; ///< In its own pixels.
    int height;
    int unused;
    /// From a position to the feed's pixels. Except with the nearest filter, it also subtracts a
    /// half, so that rounding the result gives the pixel before the position.
    Grid from_position;
} WarpFeed;

typedef struct {
    int recipe;
    int width; ///< In outputs.
    int height;
    int last_column; ///< An output after it pads a row like yuyv422's, and repeats it.
    int tiles_across;
    int tiles_end; ///< Tiles are numbered through all jobs.
    Grid to_position;
    WarpFeed feeds[MAX_FEEDS];
    int output_planes[MAX_OUTPUTS];
    float background[MAX_INPUTS]; ///< What a tap outside reads,
    float border[MAX_OUTPUTS];    ///< and the outputs where every tap does.
    StageValues values;
} WarpJob;
WIRE_SIZE(WarpJob, 432);

/// An item's tables.
typedef struct {
    ResampleFormats formats;
    int filter;
    int edge;
    /// The factors of 1, f, f^2 and f^3 in the weights of a bicubic's first two taps, where f is
    /// the position's distance from the second.
    float cubics[8];
    int map_width;
    int map_height;
    WarpJob jobs[MAX_JOBS];
} Warping;
WIRE_SIZE(Warping, 2728);

typedef struct {
    int filter;
} WarpTuning;

WIRE_END
