#pragma once

/// @file
/// Setting frames to a colour.

#include <clframe/transfer.hpp>

#include <array>
#include <span>

namespace clframe {

/// What fill() writes, and what shows as a background. The default is opaque black, or zeros in a
/// plain array.
struct Color {
    enum class Kind { black, rgb, codes };

    /// Each from 0 to 1. It is converted to the frame's format, matrix and range.
    [[nodiscard]] static constexpr Color rgb(double red, double green, double blue,
                                             double alpha = 1) {
        return {Kind::rgb, {red, green, blue, alpha}};
    }

    /// The samples' own values, in the order of FormatInfo::components, without padding bits.
    [[nodiscard]] static constexpr Color codes(double first, double second = 0, double third = 0,
                                               double fourth = 0) {
        return {Kind::codes, {first, second, third, fourth}};
    }

    Kind kind = Kind::black;
    std::array<double, max_components> values{};

    friend bool operator==(const Color&, const Color&) = default;
};

/// Sets every pixel of a frame or view. A value that the format cannot hold is refused.
CLFRAME_API Event fill(const Stream& stream, const Frame& destination, const Color& color = {});
CLFRAME_API Event fill(const Stream& stream, std::span<const Frame> destinations,
                       const Color& color = {});
[[nodiscard]] CLFRAME_API Result fill(const Context& context, const FrameDesc& destination,
                                      const Color& color = {});

} // namespace clframe
