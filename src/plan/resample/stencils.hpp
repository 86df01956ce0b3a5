#pragma once

#include "cl/wire/stencils.h"
#include "plan/resample/resampling.hpp"

#include <optional>

namespace clframe::detail {

struct FoundStencils {
    wire::Stencils stencils{};
    /// With the matrices, the last rows, and the outputs whose taps are the stencils' and lie
    /// inside the source's rows.
    wire::StencilLaunch launch{};
};

/// Empty unless the taps repeat as cl/wire/stencils.h describes.
std::optional<FoundStencils> find_stencils(const Resampling& resampling);

inline int first_tap(const wire::StencilAxis& axis, int output) {
    return output / axis.phases * axis.advance + axis.firsts[output % axis.phases];
}

} // namespace clframe::detail
