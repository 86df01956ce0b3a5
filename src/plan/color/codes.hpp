#pragma once

// The bit patterns of invert and fill. The functions throw InvalidArgument.

#include <clframe/fill.hpp>

#include "cl/wire/rows.h"

namespace clframe::detail {

wire::Inversion inversion_of(const FrameDesc& desc);

wire::Pattern pattern_of(const FrameDesc& desc, const Color& color);

/// The bits of a sample with this value. Throws InvalidArgument if the format cannot hold it.
std::uint32_t stored_sample(const FormatInfo& info, double value);

} // namespace clframe::detail
