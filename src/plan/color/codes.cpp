#include "plan/color/codes.hpp"

#include "format/geometry.hpp"
#include "plan/color/curves.hpp"
#include "plan/color/matrix.hpp"
#include "util/text.hpp"

#include <bit>
#include <cmath>
#include <limits>

namespace clframe::detail {
namespace {

std::uint32_t significant_bits(const FormatInfo& info) {
    return ~std::uint32_t{0} >> (32 - info.bits) << info.shift;
}

/// Samples that belong to no component are zero.
wire::Pattern repeated(const FormatInfo& info, const Samples& samples) {
    wire::Pattern pattern{};
    for (std::size_t index = 0; index < components(info).size(); ++index) {
        const Component& component = info.components[index];
        for (int sample = component.offset; sample_bit(info, sample) < 32 * wire::PATTERN_WORDS;
             sample += component.step) {
            const int bit = sample_bit(info, sample);
            pattern.words[component.plane * wire::PATTERN_WORDS + bit / 32] |= samples[index]
                                                                               << bit % 32;
        }
    }
    return pattern;
}

/// To nearest, with ties to even, whatever the host's rounding mode.
double rounded(double value) {
    return value - std::remainder(value, 1.0);
}

/// For an infinity, a NaN, or a value within the range of halves.
std::uint32_t half_bits(double value) {
    const std::uint32_t sign = std::signbit(value) ? 0x8000 : 0;
    if (!std::isfinite(value)) {
        return sign | (std::isnan(value) ? 0x7E00 : 0x7C00);
    }
    const int exponent = value == 0 ? -14 : std::max(std::ilogb(value), -14);
    const double significand = rounded(std::ldexp(std::abs(value), 10 - exponent));
    return sign | static_cast<std::uint32_t>((exponent + 14) * 1024 + significand);
}

/// R, G, B and alpha from 0 to 1, for a colour that is not codes.
Codes signals_of(const Color& color) {
    const double top = color.kind == Color::Kind::rgb255 ? 255 : 1;
    Codes signals = is_named(color) ? color.values : Color::rgb(0, 0, 0).values;
    for (double& value : signals) {
        check_between("the colour's value", value, 0, top);
        value /= top;
    }
    return signals;
}

} // namespace

double opacity_of(const Color& color) {
    return color.kind == Color::Kind::codes ? 1 : signals_of(color)[3];
}

Color background_of(const FrameDesc& source, const FrameDesc& destination, const Color& color) {
    const bool keeps_alpha =
        has_alpha(format_info(source.format)) && has_alpha(format_info(destination.format));
    return keeps_alpha && !is_named(color) ? Color::rgb(0, 0, 0, 0) : color;
}

Codes codes_of(const FrameDesc& desc, const Color& color, double white_nits) {
    const FormatInfo& info = format_info(desc.format);
    if (color.kind == Color::Kind::codes) {
        return color.values;
    }
    if (info.family == Family::array) {
        if (color.kind != Color::Kind::black) {
            refuse(info.name, " is a plain array and has no colour; use Color::codes");
        }
        return {};
    }
    constexpr double white = 65535;
    const FrameDesc untagged{Format::rgba64le};
    Codes rgba = signals_of(color);
    if (const auto [from, to] = light_change(untagged, desc); from != to) {
        std::ranges::copy(from_srgb({rgba[0], rgba[1], rgba[2]}, to, white_nits), rgba.begin());
    }
    const ColorMatrix matrix = color_matrix(untagged, desc);
    Codes codes{};
    for (std::size_t row = 0; row < codes.size(); ++row) {
        double code = matrix[row].offset;
        for (std::size_t column = 0; column < codes.size(); ++column) {
            code += matrix[row].gains[column] * rgba[column] * white;
        }
        codes[row] =
            std::clamp(code, 0.0, is_float(info.sample) ? 1 : std::ldexp(1, info.bits) - 1);
    }
    return codes;
}

Samples samples_of(const FrameDesc& desc, const Color& color, double white_nits) {
    const FormatInfo& info = format_info(desc.format);
    const Codes codes = codes_of(desc, color, white_nits);
    Samples samples{};
    for (std::size_t index = 0; index < components(info).size(); ++index) {
        samples[index] = stored_sample(info, codes[index]);
    }
    return samples;
}

std::uint32_t stored_sample(const FormatInfo& info, double value) {
    const double codes = std::ldexp(1.0, info.bits);
    double lowest = is_signed(info.sample) ? -codes / 2 : 0;
    double highest = lowest + codes - 1;
    if (is_float(info.sample)) {
        highest = info.sample == SampleType::f16
                      ? largest_half
                      : static_cast<double>(std::numeric_limits<float>::max());
        lowest = -highest;
    }
    if (!(value >= lowest && value <= highest) &&
        (std::isfinite(value) || !is_float(info.sample))) {
        refuse("the colour's value ", value, " is not between ", lowest, " and ", highest,
               ", as in ", info.name);
    }
    if (is_float(info.sample)) {
        const auto single = std::bit_cast<std::uint32_t>(static_cast<float>(value));
        if (info.sample == SampleType::bf16) {
            return (single + 0x7FFFU + (single >> 16U & 1U)) >> 16U; // To nearest even.
        }
        return info.sample == SampleType::f16 ? half_bits(value) : single;
    }
    const auto code = static_cast<std::uint32_t>(static_cast<std::int64_t>(rounded(value)));
    return code << info.shift & significant_bits(info);
}

wire::Inversion inversion_of(const FrameDesc& desc) {
    const FormatInfo& info = format_info(desc.format);
    if (is_float(info.sample)) {
        refuse("cannot invert the bits of ", info.name, "; use transform, with 1 - a");
    }
    const std::uint32_t all = significant_bits(info);
    Samples flipped{};
    std::ranges::transform(components(info), flipped.begin(),
                           [all](const Component& each) { return is_alpha(each) ? 0 : all; });
    const wire::Pattern keep = repeated(info, {all, all, all, all});
    const wire::Pattern flip = repeated(info, flipped);
    wire::Inversion bits{};
    std::copy_n(std::begin(keep.words), std::size(bits.keep), std::begin(bits.keep));
    std::copy_n(std::begin(flip.words), std::size(bits.flip), std::begin(bits.flip));
    return bits;
}

wire::Pattern pattern_of(const FrameDesc& desc, const Color& color) {
    return repeated(format_info(desc.format), samples_of(desc, color));
}

} // namespace clframe::detail
