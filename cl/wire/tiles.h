// What the tiled sampler is compiled for.
//
// At a simple ratio, such as 2:1 or 3:2, the taps along a row repeat after a few outputs. The GPU
// shape is then compiled for that *period*. A work-item makes a *unit* of neighbouring outputs, for
// which it reads each sample once and no weight at all.
//
// A blur is made in units too, but its width is not compiled in. Away from the edges all its
// outputs have the same weights, which the tables list once more as the job's *blur weights*: one
// to a word, in groups of BLUR_GROUP, with zeros before them so that a unit starts at a multiple of
// that many pixels.

#pragma once

#include "resampling.h"

WIRE_BEGIN

enum { MOST_COLUMN_ROWS = 8, MOST_ROWS_TOGETHER = 4 };

/// The CPU shape filters this many times BLOCK outputs of a row, and then stores them.
enum { RUN_BLOCKS = 16 };

/// Its row buffers are this many samples longer than `span`, since whole vectors are written and
/// read.
enum { BUFFER_SLACK = 96 };

/// It filters up to this many interleaved samples before it splits them into their row buffers.
enum { LINE_SAMPLES = 4096 };

/// The GPU shape's rows are this much longer, so that neighbouring rows start in different banks.
enum { ROW_SLACK_BYTES = 16 };

enum { MOST_UNIT_OUTPUTS = 16, MOST_UNIT_WORDS = 192, MOST_PERIOD_NUMBERS = 768 };

enum { BLUR_GROUP = 4 };

typedef struct {
    int advance; ///< The source pixels from a unit to the next.
    int taps;
    int firsts_at;  ///< In the tuning's numbers: the first pixel of each output of unit 0,
    int weights_at; ///< and [output][tap], each an int or the bits of a float.
} PeriodicAxis;

typedef struct {
    int recipe;
    int unit; ///< In outputs. Its share of each source and destination row is whole words.
    PeriodicAxis feeds[MAX_FEEDS];
} Period;

typedef struct {
    int rows; ///< Of a tile. On a GPU, a power of two.
    /// The most that a tile may read from a row of a feed: samples on a GPU, and pixels on a CPU.
    int span;
    /// The words of weights of every such axis, or on matrix units the steps of every panel; or 0
    /// to read them from the tables.
    int words_down;
    int words_across;
    /// The rows that a work-item filters at once. It divides `rows`. On a GPU, a transposing turn
    /// stores them side by side in whole words.
    int rows_together;
    int arithmetic;
    int blurs; ///< 1 if the periods are a blur's, which have no `feeds`.
    int period_count;
    Period periods[MAX_JOBS];
    int numbers[MOST_PERIOD_NUMBERS];
} TileTuning;
WIRE_SIZE(TileTuning, 3392);

WIRE_END
