// The plan of a resize, as the kernels read it. The host includes this file too.
//
// A *job* makes the destination components that lie on one grid and share a plane or a source.
// Its *feeds* are source planes, which are filtered down the columns with all their interleaved
// samples. Its *inputs* are components of the feeds, which are then filtered along the rows. Its
// *outputs* are weighted sums of the inputs. Jobs that differ only in their planes and sizes, such
// as the three of yuv420p, follow the same *recipe*.

#ifndef CLFRAME_RESIZE_PLAN_H
#define CLFRAME_RESIZE_PLAN_H

#include "planes.h"

#ifdef __cplusplus
namespace clframe::detail::wire {
#endif

enum { MAX_JOBS = 3, MAX_FEEDS = 3, MAX_INPUTS = 4, MAX_OUTPUTS = 4 };

/// Fixed-point weights are 16-bit, with this many fractional bits.
enum { WEIGHT_BITS = 14 };

/// The weights along a row are stored for this many neighbouring outputs together.
enum { BLOCK = 16 };

/// docs/formula.md says what each one does, and when it is chosen.
enum { ARITHMETIC_FIXED, ARITHMETIC_FLOAT, ARITHMETIC_COMPENSATED };

typedef struct {
    int feed;
    int offset; ///< In samples, within the pixel.
} Input;

typedef struct {
    int offset;
    int step;
    int uses; ///< Bit i is set if input i contributes.
} Output;

typedef struct {
    int feed_count;
    int input_count;
    int output_count;
    int pixel_bytes; ///< The size of the pixel if the outputs fill one between them, else 0.
    int feed_steps[MAX_FEEDS]; ///< Samples from a pixel to the next.
    Input inputs[MAX_INPUTS];
    Output outputs[MAX_OUTPUTS];
} Recipe;

/// What depends on the formats and not on the sizes. Tuned kernels are compiled for one layout.
typedef struct {
    Coding source;
    Coding destination;
    int straight_alpha; ///< Pixels are four samples, and the last weighs the others while
                        ///< filtering.
    int tensor_step;    ///< Samples from a tensor's pixel to the next, or 0 if it is no tensor.
    int recipe_count;
    Recipe recipes[MAX_JOBS];
} Layout;

/// The taps of one axis. Its tables follow the Plan, and are found by their index in 32-bit words.
/// A word of weights is one float or two fixed-point weights.
typedef struct {
    int taps;       ///< For each output.
    int words;      ///< Of weights, for each output.
    int firsts_at;  ///< The first source sample of each output; it never decreases.
    int weights_at; ///< Down: [output][word]. Across: [output / BLOCK][word][output % BLOCK].
} Axis;

typedef struct {
    int plane;
    int row_samples;
    int rows;
    Axis down;
    Axis across;
} Feed;

/// An output is `offset` plus each input that it uses times its gain. In a tensor of floats, that
/// is clipped from 0 to 1, multiplied by `scale`, and added to `bias`.
typedef struct {
    float gains[MAX_INPUTS];
    float offset;
    float scale;
    float bias;
} Blend;

typedef struct {
    int recipe;
    int width;
    int height;
    int tile_width; ///< In outputs. The tuned kernels give each work-group one tile.
    int tiles_across;
    int tiles_end; ///< Tiles are numbered through all jobs.
    Feed feeds[MAX_FEEDS];
    int output_planes[MAX_OUTPUTS];
    Blend blends[MAX_OUTPUTS];
} Job;

/// A letterbox. The jobs make the rectangle from `left` and `top`, and the rest is filled.
typedef struct {
    int left;
    int top;
    int right;
    int bottom;
    int width;
    int height;
    int samples[3]; ///< As they are stored, in the order of memory.
} Border;

typedef struct {
    Layout layout;
    int arithmetic;
    int job_count;
    int content_tiles; ///< Those of the jobs. Later ones are strips of the border.
    Job jobs[MAX_JOBS];
    Border border;
} Plan;

/// One picture of a tensor. The tables of a tuned launch start with these. Offsets and the slot
/// count from those that the launch is given.
typedef struct {
    ulong offsets_bytes[MAX_PLANES];
    ulong pitches_bytes[MAX_PLANES];
    int plan_at; ///< In words, from the start of the tables.
    int slot;
} Item;

/// The rows of one job that a pair of general launches makes.
typedef struct {
    int plan_at; ///< In words.
    int job;
    int first_row;     ///< Counted through all pictures.
    int scratch_pitch; ///< In words.
} Strip;

#ifdef __cplusplus
} // namespace clframe::detail::wire
#endif

#endif
