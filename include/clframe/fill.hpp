#pragma once

/// @file
/// Setting frames to a colour.

#include <clframe/transfer.hpp>

#include <array>
#include <span>

namespace clframe {

/// What fill() writes, and what shows as a background. It is sRGB, and is converted to the frame's
/// tags; on HDR, its white has the call's `white_nits`, or else `default_white_nits`.
///
/// The default names no colour. It is opaque black, or zeros in a plain array. As the background of
/// a call whose source and destination both have alpha, it is clear.
struct Color {
    enum class Kind { black, rgb, codes, rgb255 };

    constexpr Color() = default;

    /// A plain number is a gray from 0 to 255.
    constexpr Color(double gray) : Color{rgb255(gray, gray, gray)} {}

    constexpr Color(Kind its_kind, const std::array<double, max_components>& its_values)
        : kind{its_kind}, values{its_values} {}

    /// Each from 0 to 1.
    [[nodiscard]] static constexpr Color rgb(double red, double green, double blue,
                                             double alpha = 1) {
        return {Kind::rgb, {red, green, blue, alpha}};
    }

    /// Each from 0 to 255.
    [[nodiscard]] static constexpr Color rgb255(double red, double green, double blue,
                                                double alpha = 255) {
        return {Kind::rgb255, {red, green, blue, alpha}};
    }

    /// The samples' own values, in the order of FormatInfo::components, without padding bits. They
    /// are written as they are.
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
