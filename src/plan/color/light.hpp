#pragma once

// Planning cl/pixel/light.h. The descriptions give the tags of a call's source and destination.

#include <clframe/light.hpp>

#include "cl/wire/light.h"
#include "plan/plan.hpp"

#include <utility>

namespace clframe::detail {

/// Whether pixels go through R, G and B. Dither alone needs no such thing.
inline bool uses_light(const LightOptions& options) {
    return options.map || options.lut != nullptr || options.linear_light;
}

/// Throws InvalidArgument for a call that breaks a rule.
void check_light(const FrameDesc& source, const FrameDesc& destination,
                 const LightOptions& options);

/// Whether the options make the same plans. They may differ in their peaks and LUTs, and the LUTs
/// need not exist any more.
bool plan_alike(LightOptions a, LightOptions b);

/// The same for the options of a call, which have those as their `light`.
template <typename Options>
bool equal_plans(Options a, Options b) {
    return plan_alike(std::exchange(a.light, {}), std::exchange(b.light, {})) && a == b;
}

/// These two are for checked arguments.
wire::LightSteps light_steps(const FrameDesc& source, const FrameDesc& destination,
                             const LightOptions& options);
Values light_values(const FrameDesc& source, const FrameDesc& destination,
                    const LightOptions& options);

} // namespace clframe::detail
