#pragma once

// The bit patterns of invert and fill. The functions throw InvalidArgument.

#include <clframe/fill.hpp>

#include "plan/row_shape.hpp"

namespace clframe::detail {

struct Inversion {
    wire::Pattern keep;
    wire::Pattern flip;
};

Inversion plan_invert(const FrameDesc& desc);

wire::Pattern plan_fill(const FrameDesc& desc, const Color& color);

/// Each plane in units of 16 bytes.
std::vector<RowPart> plane_parts(const FrameDesc& desc);

/// The bits of a sample with this value. Throws InvalidArgument if the format cannot hold it.
std::uint32_t stored_sample(const FormatInfo& info, double value);

} // namespace clframe::detail
