// The stage that takes R, G and B from the source's signals through light to the destination's.

#pragma once

#include "pixel/lut.h"
#include "pixel/transfers.h"

/// The tone curve's output over its input. Below the knee that is 1.
INLINE Floats tone_gain(Floats light, const ToneCurve* curve, bool is_precise) {
    const Floats x = logarithm(light, is_precise);
    const Floats s = saturated((curve->source_peak - x) * curve->scale);
    const Floats y =
        fused(s * s * -s, polynomial(s, curve->terms, TONE_TERMS), (Floats)curve->peak);
    return power_of_two(smaller(y - x, 0.0f), is_precise);
}

INLINE void map_tones(Floats rgb[3], int tone_map, const ToneCurve* curve, bool is_precise) {
    if (tone_map == TONE_MAP_BT2390) {
        scale_color(rgb, tone_gain(larger(larger(rgb[0], rgb[1]), rgb[2]), curve, is_precise));
    }
    UNROLL
    for (int i = 0; i < 3; ++i) {
        if (tone_map == TONE_MAP_PER_CHANNEL) {
            rgb[i] *= tone_gain(rgb[i], curve, is_precise);
        }
    }
}

/// Also clips to the destination's peak, which is 1 for all but two transfers.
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

INLINE void map_light(Floats rgb[3], LightSteps steps, const CallValues* call,
                      __global const int* tables) {
    const bool is_precise = steps.is_precise != 0;
    UNROLL
    for (int i = 0; i < 3; ++i) {
        rgb[i] = steps.clips != 0 ? saturated(rgb[i]) : rgb[i];
    }
    if (steps.decodes != TRANSFER_NONE) {
        decode_color(rgb, steps.decodes, call->source_luminance);
    }
    if (steps.encodes != TRANSFER_NONE) {
        map_tones(rgb, steps.tone_map, &call->tone, is_precise);
        change_primaries(rgb, steps.encodes, call);
        encode_color(rgb, steps.encodes, call->destination_luminance, is_precise);
    }
    if (steps.has_lut != 0) {
        apply_lut(rgb, (Nodes)(tables + call->lut_at), &call->lut);
    }
}
