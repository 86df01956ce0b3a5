// What rows/samplewise.h is told, for a function of each sample.

#pragma once

#include "items.h"

WIRE_BEGIN

/// In the order of an item's operands.
enum { OPERAND_DESTINATION, OPERAND_A, OPERAND_B, OPERAND_MASK };

enum { MAX_CHANNELS = MAX_COMPONENTS, MAX_PARAMETERS = 16 };

/// Sample i of a channel's row is at `offset + i * step`.
typedef struct {
    int plane;
    int offset;
    int step;
} Channel;

typedef struct {
    Coding coding;
    int channel_count; ///< 0 if there is no such operand.
    Channel channels[MAX_CHANNELS];
} OperandFormat;

/// A *part* is the channels that are worked on together. It is all of them, except that in formats
/// like 4:2:0 the chroma is a second part. A part's *pixels* are the samples of its widest channel.
typedef struct {
    int cell; ///< 2 if some of the channels have a sample for every second pixel only; else 1.
    int unit_pixels; ///< A multiple of `cell`.
    int fold;        ///< The interleaved channels that are treated as one longer row; else 1.
    int mask_across; ///< The mask's pixels for each of the part's, across
    int mask_down;   ///< and down.
    int pixels_per_sample[MAX_CHANNELS]; ///< 0 for a channel of the other part.
    int unit_bytes[MAX_OPERANDS][MAX_PLANES];
} SamplewisePart;

/// The FORMATS.
typedef struct {
    OperandFormat operands[MAX_OPERANDS];
    int padding_offset; ///< Of the destination's sample that is no channel's, as in rgb0; else -1.
    int spare_luma;     ///< 1 if an odd row of the destination has room for one more luma sample.
    int vectorize;      ///< 0 where the compiler cannot be asked to vectorise the function.
    int shift;          ///< For convert.cl: the bits to shift left by. Right is negative.
    int part_count;
    SamplewisePart parts[2];
} SamplewiseFormats;
WIRE_SIZE(SamplewiseFormats, 492);

/// An expression's parameters, each as the bits of a float or an int.
typedef struct {
    uint words[MAX_PARAMETERS];
} Parameters;
WIRE_SIZE(Parameters, 64);

WIRE_END
