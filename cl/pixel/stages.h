// The stages between a sampler and a store. Each is a small function of a pixel, which is an array
// of inputs before the matrix and of outputs after it. Every sampler calls run_stages(), so a new
// stage is added here and nowhere else.

#pragma once

#include "pixel/lanes.h"
#include "wire/stages.h"

#if LIGHT
#include "pixel/light.h"
#endif

/// A tuned kernel is compiled for its chain. The general ones read it from the item's tables.
#if SHAPE == SHAPE_GENERAL
#define FORMATS_SPACE __global
#else
#define FORMATS_SPACE __constant
#endif

typedef FORMATS_SPACE const Chain* ChainPointer;

/// What is the same for all the jobs of a launch.
typedef struct {
    __global const int* tables;
    CallValues values;
} Call;

/// Kernels keep a private copy of this, which stores to the picture cannot be suspected of
/// changing.
typedef struct {
    Call call;
    StageValues job;
} StageData;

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
INLINE void apply_matrix(Floats pixel[MAX_COMPONENTS], FORMATS_SPACE const int uses[MAX_OUTPUTS],
                         const MatrixRow matrix[MAX_OUTPUTS]) {
    Floats outputs[MAX_OUTPUTS];
    UNROLL
    for (int row = 0; row < MAX_OUTPUTS; ++row) {
        outputs[row] = matrix[row].offset;
        UNROLL
        for (int i = 0; i < MAX_INPUTS; ++i) {
            if ((uses[row] >> i & 1) != 0) {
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

/// Adds a threshold of blue noise. Each component reads the noise at a place of its own.
INLINE void dither(Floats pixel[MAX_COMPONENTS], int2 place, ChainPointer chain, const Call* call) {
    __global const float* noise = (__global const float*)call->tables + call->values.noise_at;
    UNROLL
    for (int i = 0; i < MAX_OUTPUTS; ++i) {
        if (i < chain->output_count) {
            const int2 at =
                (place + chain->outputs[i].component * (int2)(16, 23)) & (NOISE_SIDE - 1);
            pixel[i] += load_floats(noise + at.y * NOISE_PITCH + at.x);
        }
    }
}

/// `place` is the first lane's column and row among its job's outputs.
INLINE void run_stages(Floats pixel[MAX_COMPONENTS], int2 place, ChainPointer chain,
                       const StageData* data) {
    if ((chain->stages & STAGE_DIVIDE_BY_ALPHA) != 0) {
        divide_by_alpha(pixel, chain, data->job.alpha);
    }
    apply_matrix(pixel, chain->uses, data->job.matrix);
#if LIGHT
    if ((chain->stages & STAGE_LIGHT) != 0) {
        map_light(pixel, chain->light, &data->call.values, data->call.tables);
        apply_matrix(pixel, chain->second_uses, data->job.second_matrix);
    }
#endif
    if ((chain->stages & STAGE_NORMALISE) != 0) {
        normalise(pixel, data->job.normalise);
    }
    if ((chain->stages & STAGE_DITHER) != 0) {
        dither(pixel, place, chain, &data->call);
    }
}
