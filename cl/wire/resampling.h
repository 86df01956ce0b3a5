// A resampling by tables of taps, as the kernels read it.
//
// A *job* makes the destination components that lie on one grid and share a plane or a source.
// Its *feeds* are source planes, which are filtered down the columns with all their interleaved
// samples. Its *inputs* are components of the feeds, which are then filtered along the rows and go
// through the job's chain of stages. Jobs that differ only in their planes and sizes, such as the
// three of yuv420p, follow the same *recipe*.

#pragma once

#include "stages.h"

WIRE_BEGIN

enum { MAX_JOBS = MAX_COMPONENTS, MAX_FEEDS = MAX_COMPONENTS };

/// Fixed-point weights are 16-bit, with this many fractional bits.
enum { WEIGHT_BITS = 14 };

/// The weights of a wide filter are small, and may have this many more.
enum { FINER_BITS = 2 };

/// The horizontal weights of this many neighbouring outputs are interleaved, so that one vector
/// load fetches a word for each.
enum { BLOCK = 16 };

/// docs/formula.md says what each one does, and when it is chosen.
enum { ARITHMETIC_FIXED, ARITHMETIC_FLOAT, ARITHMETIC_COMPENSATED, ARITHMETIC_MATCHED };

/// The weights of ARITHMETIC_MATCHED lie as floats do, but are integers with this many fractional
/// bits.
enum { MATCHED_BITS = 22 };

/// Outputs lie along the source's axes, and a *turn* says how they are stored. They are reversed
/// within their job's rectangle, and then rows become columns. With TURN_BY_JOB alone, each job has
/// its own `reversals`, so that one program serves pictures that are flipped and others that are
/// not.
enum { TURN_REVERSES_X = 1, TURN_REVERSES_Y = 2, TURN_TRANSPOSES = 4, TURN_BY_JOB = 8 };

typedef struct {
    int feed;
    int offset; ///< In samples, within the pixel.
} Input;

typedef struct {
    int feed_count;
    int feed_steps[MAX_FEEDS]; ///< Samples from a pixel to the next.
    Input inputs[MAX_INPUTS];
    Chain chain;
} Recipe;
WIRE_SIZE(Recipe, 224);

/// What depends on the formats and not on the sizes. It is the FORMATS of a tuned kernel.
typedef struct {
    Coding source;
    int alpha_step;   ///< The samples of a pixel whose alpha weighs the others, or else 0.
    int alpha_offset; ///< Of that alpha.
    int has_border;   ///< 1 if a job may leave a part of its canvas to be filled.
    int turn;
    int shares_weights; ///< 1 if an axis has a `shared_count`.
    int finer_bits;     ///< FINER_BITS if the weights have those, or else 0.
    int most_feeds;     ///< These three are the most that any recipe has, and at least 1.
    int most_inputs;
    int most_outputs;
    int recipe_count;
    Recipe recipes[MAX_JOBS];
} ResampleFormats;
WIRE_SIZE(ResampleFormats, 952);

/// A kernel is compiled for the number of taps only up to here. An axis with more may share weights
/// between its outputs, and only its kernel pays for finding those.
enum { MOST_UNROLLED_TAPS = 32 };

/// The taps of one axis. Its tables follow the Resampling, and are found by their index in words.
/// A word of weights is one float or two fixed-point weights.
typedef struct {
    int taps;       ///< For each output.
    int words;      ///< Of weights, for each output.
    int firsts_at;  ///< The first source sample of each output; it never decreases.
    int weights_at; ///< Down: [output][word]. Across: [output / BLOCK][word][output % BLOCK].
    /// The `shared_count` outputs from `shared_from` on are left out of the weights, since they
    /// have those of the output, or across of the block, that follows them.
    int shared_from;
    int shared_count;
} Axis;

typedef struct {
    int plane;
    int row_samples;
    int rows;
    Axis down;
    Axis across;
} Feed;

/// The whole of a job's destination, as it is stored. The job's outputs start at `left` and `top`,
/// and the *border* around them is filled.
typedef struct {
    int left;
    int top;
    int width;
    int height;
    uint border[MAX_OUTPUTS]; ///< As the samples are stored.
} Canvas;

/// A tuned kernel gives each work-group one tile of the outputs, or a few rows of the border.
typedef struct {
    int width;         ///< In outputs.
    int across;        ///< The tiles side by side.
    int content;       ///< The number of tiles of outputs. The border's follow them.
    int end;           ///< Tiles are numbered through all jobs.
    int period;        ///< An index into TileTuning::periods, if there are any.
    int periodic_left; ///< The columns that follow that period, in whole units.
    int periodic_right;
    int rise; ///< The rows cut from the top tiles, to align transposed stores.
} JobTiles;

typedef struct {
    int recipe;
    int width; ///< Of its outputs, before any turn.
    int height;
    JobTiles tiles;
    int blur_weights_at; ///< For a blur's units on a GPU; see tiles.h.
    int tile_quads; ///< For matrix units: from a row in local memory to the next; see panels.h.
    Feed feeds[MAX_FEEDS];
    int output_planes[MAX_OUTPUTS];
    StageValues values;
    Canvas canvas;
    int reversals;
} Job;
WIRE_SIZE(Job, 560);

/// An item's tables start with this.
typedef struct {
    ResampleFormats formats;
    int arithmetic;
    int job_count;
    Job jobs[MAX_JOBS];
} Resampling;
WIRE_SIZE(Resampling, 3200);

/// The rows of one job's canvas that a general kernel makes in one launch.
typedef struct {
    int job;
    int top;
    int rows;
} Strip;
WIRE_SIZE(Strip, 12);

WIRE_END
