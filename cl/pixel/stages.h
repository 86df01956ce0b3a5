// The stages between a sampler and a store. Each is a small function of a pixel, which is an array
// of inputs before the matrix and of outputs after it. Every sampler calls run_stages(), so a new
// stage is added to run_phase() and nowhere else.

#pragma once

#include "pixel/alpha.h"
#include "wire/stages.h"

#if LIGHT
#include "pixel/light.h"
#endif
#if ADJUSTS
#include "pixel/adjust.h"
#endif

/// A tuned kernel is compiled for its chain. The general ones read it from the item's tables.
#if SHAPE == SHAPE_GENERAL
#define FORMATS_SPACE __global
#else
#define FORMATS_SPACE __constant
#endif

typedef FORMATS_SPACE const Chain* ChainPointer;

/// What is the same for all the jobs of an item.
typedef struct {
    __global const int* tables;
    CallValues values;
#if ADJUSTS
    __global const Adjustment* adjustment;
    float mean;
    PADDING_WORD(unused);
#endif
} LaunchData;

/// Kernels keep a private copy of this, so that the compiler need not load it again after each
/// store to the picture.
typedef struct {
    LaunchData call;
    StageValues job;
} StageData;

/// Takes the filtered alpha back out of the colours that the sampler weighed by it.
INLINE void divide_by_alpha(Floats pixel[MAX_COMPONENTS], ChainPointer chain, AlphaValues values) {
    if ((chain->stages & STAGE_DIVIDE_BY_ALPHA) == 0) {
        return;
    }
    const Floats alpha = pixel[chain->alpha_input];
    if (!in_any_lane(alpha != values.unit)) {
        return;
    }
    // In fixed point, a sampler gives the unweighed colours where alpha is 0.
    const Ints is_plain = alpha == values.unit || alpha == 0.0f;
    const Floats factor = is_plain ? (Floats)1.0f : values.unit * reciprocal(alpha);
    // A pixel whose alpha rounds to code 0 becomes black, unless all its taps were clear.
    const Ints has_color = alpha * values.gain > 0.5f || is_clear(alpha);
    UNROLL
    for (int i = 0; i < MAX_INPUTS; ++i) {
        if (i == chain->alpha_input) {
            pixel[i] = is_clear(alpha) ? (Floats)0.0f : alpha;
        } else if (i < chain->input_count) {
            pixel[i] = has_color ? pixel[i] * factor : (Floats)values.black[i];
        }
    }
}

/// Weighs R, G and B by alpha again after the light, so that a matrix can add a background.
INLINE void multiply_by_alpha(Floats pixel[MAX_COMPONENTS]) {
    pixel[3] = saturated(pixel[3]);
    UNROLL
    for (int i = 0; i < 3; ++i) {
        pixel[i] *= pixel[3];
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

/// Scales and biases the colours for a neural network. Those from an integer source are first
/// clipped from 0 to 1, and those from floats are not.
INLINE void normalise(Floats pixel[MAX_COMPONENTS], ChainPointer chain, NormaliseValues values) {
    UNROLL
    for (int i = 0; i < MAX_OUTPUTS; ++i) {
        const Floats color = chain->may_be_nan != 0 ? pixel[i] : saturated(pixel[i]);
        pixel[i] = fused(color, (Floats)values.scales[i], (Floats)values.biases[i]);
    }
}

/// Adds blue noise. Each component reads it 16 columns and 23 rows further on than the one before,
/// so that the components of a pixel get different noise.
INLINE void dither(Floats pixel[MAX_COMPONENTS], int2 place, ChainPointer chain,
                   const LaunchData* call) {
    __global const float* noise = (__global const float*)call->tables + call->values.noise_at;
    UNROLL
    for (int i = 0; i < MAX_OUTPUTS; ++i) {
        if (i < chain->output_count) {
            const int x = (place.x + 16 * chain->outputs[i].component) & (NOISE_SIDE - 1);
            const int y = (place.y + 23 * chain->outputs[i].component) & (NOISE_SIDE - 1);
            pixel[i] += load_floats(noise + y * NOISE_PITCH + x);
        }
    }
}

/// With light, the stages are cut into consecutive steps, called *phases*; map_light() lists them.
enum { PHASES = LIGHT ? 4 : 1 };

/// `place` is the first lane's column and row among its job's outputs.
INLINE void run_phase(int phase, Floats pixel[MAX_COMPONENTS], int2 place, ChainPointer chain,
                      const StageData* data) {
    const bool is_last = phase == PHASES - 1;
    if (phase == 0) {
        apply_matrix(pixel, chain->uses, data->job.matrix);
    }
#if LIGHT
    if ((chain->stages & STAGE_LIGHT) != 0) {
        map_light(phase, pixel, chain->light, &data->call.values, data->call.tables);
        if (is_last && (chain->stages & STAGE_MULTIPLY_BY_ALPHA) != 0) {
            multiply_by_alpha(pixel);
        }
        if (is_last) {
            apply_matrix(pixel, chain->second_uses, data->job.second_matrix);
        }
    }
#endif
#if ADJUSTS
    if (is_last) {
        adjust(pixel, place, data->call.adjustment, data->call.mean);
    }
#endif
    if (is_last && (chain->stages & STAGE_NORMALISE) != 0) {
        normalise(pixel, chain, data->job.normalise);
    }
    if (is_last && (chain->stages & STAGE_DITHER) != 0) {
        dither(pixel, place, chain, &data->call);
    }
}

/// For a sampler that knows that alpha has not weighed these colours.
INLINE void run_stages_unweighed(Floats pixel[MAX_COMPONENTS], int2 place, ChainPointer chain,
                                 const StageData* data) {
    FOR_EACH_INDEX(phase, PHASES, run_phase(phase, pixel, place, chain, data));
}

INLINE void run_stages(Floats pixel[MAX_COMPONENTS], int2 place, ChainPointer chain,
                       const StageData* data) {
    divide_by_alpha(pixel, chain, data->job.alpha);
    run_stages_unweighed(pixel, place, chain, data);
}

/// The light stage is a long chain of instructions that each wait for the one before. A CPU can
/// overlap the chains of neighbouring pixels only if they are short, so it takes many pixels
/// through one phase before it starts the next.
INLINE bool gains_by_phases(ChainPointer chain) {
    return LIGHT && chain->light.decodes != TRANSFER_NONE && chain->light.encodes != TRANSFER_NONE;
}

INLINE void run_phase_on_all(int phase, Floats pixels[][MAX_COMPONENTS], int count, int2 place,
                             ChainPointer chain, const StageData* data) {
    NO_UNROLL
    for (int i = 0; i < count; ++i) {
        if (phase == 0) {
            divide_by_alpha(pixels[i], chain, data->job.alpha);
        }
        run_phase(phase, pixels[i], (int2)(place.x + LANES * i, place.y), chain, data);
    }
}

/// run_stages() for `count` vectors of pixels that lie side by side.
INLINE void run_stages_in_phases(Floats pixels[][MAX_COMPONENTS], int count, int2 place,
                                 ChainPointer chain, const StageData* data) {
    FOR_EACH_INDEX(phase, PHASES, run_phase_on_all(phase, pixels, count, place, chain, data))
}
