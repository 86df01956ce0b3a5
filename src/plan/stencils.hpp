#pragma once

#include "cl/stencil_plan.h"
#include "plan/resize_plan.hpp"

#include <optional>

namespace clframe::detail {

struct StencilPlan {
    wire::Stencils stencils{};
    /// With the blends, the last rows, and the outputs whose taps are the stencils' and lie inside
    /// the source's rows.
    wire::StencilLaunch launch{};
};

/// Empty unless the plan's taps repeat as cl/stencil_plan.h describes.
std::optional<StencilPlan> find_stencils(const ResizePlan& plan);

inline int first_tap(const wire::StencilAxis& axis, int output) {
    return output / axis.phases * axis.advance + axis.firsts[output % axis.phases];
}

} // namespace clframe::detail
