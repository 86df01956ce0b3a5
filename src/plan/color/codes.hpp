#pragma once

// Colours as codes, and the bit patterns of invert and fill. The functions throw InvalidArgument.

#include <clframe/fill.hpp>

#include "cl/wire/rows.h"

namespace clframe::detail {

using Codes = std::array<double, max_components>;
using Samples = std::array<std::uint32_t, max_components>;

inline constexpr double largest_half = 65504;

/// For each component, and not rounded.
Codes codes_of(const FrameDesc& desc, const Color& color, double white_nits = default_white_nits);

/// The same as they are stored. Those after the last component are 0.
Samples samples_of(const FrameDesc& desc, const Color& color,
                   double white_nits = default_white_nits);

/// A colour's alpha, from 0 to 1. Codes count as opaque.
double opacity_of(const Color& color);

inline bool is_named(const Color& color) {
    return color.kind != Color::Kind::black;
}

/// Refuses a colour that such a frame cannot hold.
inline void check_color(const FrameDesc& desc, const Color& color) {
    if (is_named(color)) {
        (void)samples_of(desc, color);
    }
}

/// The colour that stands for a call's `background`.
Color background_of(const FrameDesc& source, const FrameDesc& destination, const Color& color);

wire::Inversion inversion_of(const FrameDesc& desc);

wire::Pattern pattern_of(const FrameDesc& desc, const Color& color);

/// The bits of a sample with this value. Throws InvalidArgument if the format cannot hold it.
std::uint32_t stored_sample(const FormatInfo& info, double value);

} // namespace clframe::detail
