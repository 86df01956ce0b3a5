// What happens to a pixel between a sampler and memory. A sampler delivers the *inputs*, the stages
// turn them into the *outputs*, and a store writes those. pixel/stages.h has the arithmetic.

#pragma once

#include "light.h"

WIRE_BEGIN

enum { MAX_INPUTS = MAX_COMPONENTS, MAX_OUTPUTS = MAX_COMPONENTS };

/// The stages that a chain may have beside its matrix.
enum {
    STAGE_DIVIDE_BY_ALPHA = 1,
    STAGE_LIGHT = 2,
    STAGE_NORMALISE = 4,
    STAGE_DITHER = 8,
    STAGE_MULTIPLY_BY_ALPHA = 16
};

/// Sample i of an output's row is at `offset + i * step`.
typedef struct {
    int offset;
    int step;
    int component; ///< Of the destination, for dither. Otherwise 0, so planes can share code.
    int leader;    ///< The first output that lies in the same plane.
    int fills;     ///< 1 if the outputs in that plane leave no sample of a pixel out.
} Output;

/// The part of a chain that tuned kernels are compiled for.
typedef struct {
    int stages;
    int input_count;
    int alpha_input;
    int may_be_nan; ///< 1 for a source of floats.
    int output_count;
    Output outputs[MAX_OUTPUTS];
    Coding coding;         ///< Of the outputs.
    int uses[MAX_OUTPUTS]; ///< For each row of the matrix, bit i is set if its gain i is not 0.
    /// With STAGE_LIGHT the matrix makes R, G, B and alpha, and a second one makes the outputs.
    LightSteps light;
    int second_uses[MAX_OUTPUTS];
} Chain;
WIRE_SIZE(Chain, 172);

/// An output is `offset`, plus each input that it uses times its gain.
typedef struct {
    float gains[MAX_INPUTS];
    float offset;
} MatrixRow;

typedef struct {
    float gain;              ///< From the filtered alpha to a destination code.
    float unit;              ///< The filtered alpha at which the colours need no division.
    float black[MAX_INPUTS]; ///< The inputs of a pixel whose alpha rounds to code 0.
} AlphaValues;

typedef struct {
    float scales[MAX_OUTPUTS];
    float biases[MAX_OUTPUTS];
} NormaliseValues;

/// The part of a chain that can change without compiling.
typedef struct {
    AlphaValues alpha;
    MatrixRow matrix[MAX_OUTPUTS];
    MatrixRow second_matrix[MAX_OUTPUTS];
    NormaliseValues normalise;
} StageValues;
WIRE_SIZE(StageValues, 216);

WIRE_END
