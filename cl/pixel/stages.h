// The stages between a sampler and a store. Each is a small function of a pixel, which is an array
// of inputs before the matrix and of outputs after it. Every sampler calls run_stages(), so a new
// stage is added here and nowhere else.

#pragma once

#include "pixel/lanes.h"
#include "wire/stages.h"

/// A tuned kernel is compiled for its chain. The general ones read it from the item's tables.
#if SHAPE == SHAPE_GENERAL
#define FORMATS_SPACE __global
#else
#define FORMATS_SPACE __constant
#endif

typedef FORMATS_SPACE const Chain* ChainPointer;

/// Takes the filtered alpha back out of the colours that the sampler weighed by it.
INLINE void divide_by_alpha(Floats pixel[MAX_COMPONENTS], ChainPointer chain, AlphaValues values) {
    const Floats alpha = pixel[chain->alpha_input];
    const Floats factor = reciprocal(alpha);
    UNROLL
    for (int i = 0; i < MAX_INPUTS; ++i) {
        if (i < chain->input_count && i != chain->alpha_input) {
            pixel[i] = alpha * values.gain > 0.5f ? pixel[i] * factor : (Floats)values.black[i];
        }
    }
}

/// Changes colour model, range and depth in one step.
INLINE void apply_matrix(Floats pixel[MAX_COMPONENTS], ChainPointer chain,
                         const MatrixRow matrix[MAX_OUTPUTS]) {
    Floats outputs[MAX_OUTPUTS];
    UNROLL
    for (int row = 0; row < MAX_OUTPUTS; ++row) {
        outputs[row] = matrix[row].offset;
        UNROLL
        for (int i = 0; i < MAX_INPUTS; ++i) {
            if ((chain->outputs[row].uses >> i & 1) != 0) {
                outputs[row] = fused(pixel[i], (Floats)matrix[row].gains[i], outputs[row]);
            }
        }
    }
    UNROLL
    for (int row = 0; row < MAX_OUTPUTS; ++row) {
        pixel[row] = outputs[row];
    }
}

/// Clips colours from 0 to 1, and makes a model's input of them.
INLINE void normalise(Floats pixel[MAX_COMPONENTS], NormaliseValues values) {
    UNROLL
    for (int i = 0; i < MAX_OUTPUTS; ++i) {
        pixel[i] = fused(saturated(pixel[i]), (Floats)values.scales[i], (Floats)values.biases[i]);
    }
}

/// `place` is the first lane's column and row among its job's outputs, for a stage that needs it.
/// Kernels pass a private copy of `values`, which stores to the picture cannot be suspected of
/// changing.
INLINE void run_stages(Floats pixel[MAX_COMPONENTS], int2 place, ChainPointer chain,
                       const StageValues* values) {
    (void)place;
    if ((chain->stages & STAGE_DIVIDE_BY_ALPHA) != 0) {
        divide_by_alpha(pixel, chain, values->alpha);
    }
    apply_matrix(pixel, chain, values->matrix);
    if ((chain->stages & STAGE_NORMALISE) != 0) {
        normalise(pixel, values->normalise);
    }
}
