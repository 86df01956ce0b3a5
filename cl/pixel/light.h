// The light stage. It decodes the source's R, G and B to linear light, maps tones, changes the
// primaries, encodes the destination's signals, and applies a LUT.

#pragma once

#include "pixel/lut.h"
#include "pixel/transfers.h"

/// The tone curve's output over its input. Below the knee that is 1.
INLINE Floats tone_gain(Floats light, LightSteps steps, const ToneCurve* curve) {
    const bool is_precise = steps.is_precise != 0;
    const Floats x = logarithm(steps.clips != 0 ? light : larger(light, 0.0f), is_precise);
    const Floats s = saturated((curve->source_peak - x) * curve->scale);
    const Floats y =
        fused(s * s * -s, polynomial(s, curve->terms, TONE_TERMS), (Floats)curve->peak);
    return power_of_two(smaller(y - x, 0.0f), is_precise);
}

INLINE void map_tones(Floats rgb[3], LightSteps steps, const ToneCurve* curve) {
    if (steps.tone_map == TONE_MAP_BT2390) {
        const Floats most = steps.clips != 0 ? larger_number(larger_number(rgb[0], rgb[1]), rgb[2])
                                             : larger(larger(rgb[0], rgb[1]), rgb[2]);
        scale_color(rgb, tone_gain(most, steps, curve));
    }
    UNROLL
    for (int i = 0; i < 3; ++i) {
        if (steps.tone_map == TONE_MAP_PER_CHANNEL) {
            rgb[i] *= tone_gain(rgb[i], steps, curve);
        }
    }
}

/// Also clips to the destination's peak, which is 1 except for PQ and linear light.
INLINE void change_primaries(Floats rgb[3], int transfer, const CallValues* call) {
    const Floats given[3] = {rgb[0], rgb[1], rgb[2]};
    UNROLL
    for (int i = 0; i < 3; ++i) {
        const Floats light = weighed_sum(given, call->primaries + 3 * i);
        rgb[i] = transfer == TRANSFER_PQ || transfer == TRANSFER_LINEAR
                     ? smaller(larger(light, 0.0f), call->peak)
                     : saturated(light);
    }
}

/// Takes a pixel through one of the stage's four phases: 0 decodes, 1 maps tones, 2 changes the
/// primaries and encodes, and 3 applies the LUT.
INLINE void map_light(int phase, Floats rgb[3], LightSteps steps, const CallValues* call,
                      __global const int* tables) {
    UNROLL
    for (int i = 0; i < 3; ++i) {
        rgb[i] = phase == 0 && steps.clips != 0 ? saturated(rgb[i]) : rgb[i];
    }
    if (phase == 0 && steps.decodes != TRANSFER_NONE) {
        decode_color(rgb, steps.decodes, call->source_luminance);
    }
    if (phase == 1 && steps.encodes != TRANSFER_NONE) {
        map_tones(rgb, steps, &call->tone);
    }
    if (phase == 2 && steps.encodes != TRANSFER_NONE) {
        change_primaries(rgb, steps.encodes, call);
        encode_color(rgb, steps.encodes, call->destination_luminance, steps.is_precise != 0);
    }
    if (phase == 3 && steps.has_lut != 0) {
        apply_lut(rgb, (Nodes)(tables + call->lut_at), &call->lut);
    }
}
