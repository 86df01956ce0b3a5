#include "plan/color/matrix.hpp"

#include "format/geometry.hpp"
#include "plan/color/primaries.hpp"
#include "util/square.hpp"
#include "util/text.hpp"

#include <cmath>

namespace clframe::detail {
namespace {

/// What is left of a zero after a matrix is multiplied by its inverse.
constexpr double rounding_noise = 1e-12;

struct LumaWeights {
    double red;
    double blue;

    [[nodiscard]] double green() const { return 1 - red - blue; }

    friend bool operator==(const LumaWeights&, const LumaWeights&) = default;
};

LumaWeights luma_weights(const FrameDesc& desc) {
    switch (desc.matrix) {
    case Matrix::bt601:
        return {0.299, 0.114};
    case Matrix::bt2020:
        return {0.2627, 0.0593};
    case Matrix::fcc:
        return {0.30, 0.11};
    case Matrix::smpte240m:
        return {0.212, 0.087};
    case Matrix::derived:
        return {xyz_from_rgb(desc.primaries)[1][0], xyz_from_rgb(desc.primaries)[1][2]};
    default:
        return {0.2126, 0.0722};
    }
}

Square yuv_from_rgb(const FrameDesc& desc) {
    const LumaWeights k = luma_weights(desc);
    const double u = 0.5 / (1 - k.blue);
    const double v = 0.5 / (1 - k.red);
    return {{{k.red, k.green(), k.blue},
             {-k.red * u, -k.green() * u, 0.5},
             {0.5, -k.green() * v, -k.blue * v}}};
}

Square rgb_from_yuv(const FrameDesc& desc) {
    const LumaWeights k = luma_weights(desc);
    const double blue = 2 * (1 - k.blue);
    const double red = 2 * (1 - k.red);
    return {{{1, 0, red}, {1, -blue * k.blue / k.green(), -red * k.red / k.green()}, {1, blue, 0}}};
}

Square without_noise(Square matrix) {
    for (Triple& row : matrix) {
        std::ranges::replace_if(
            row, [](double value) { return std::abs(value) < rounding_noise; }, 0.0);
    }
    return matrix;
}

/// Between signals: luma and RGB from 0 to 1, and chroma from -0.5 to 0.5.
Square signal_matrix(const FrameDesc& source, const FrameDesc& destination) {
    const Family from = format_info(source.format).family;
    const Family to = format_info(destination.format).family;
    if (from == Family::rgb) {
        return to == Family::rgb ? identity : yuv_from_rgb(destination);
    }
    if (to == Family::rgb) {
        return rgb_from_yuv(source);
    }
    if (from == Family::yuv && to == Family::yuv &&
        luma_weights(source) != luma_weights(destination)) {
        return without_noise(product(yuv_from_rgb(destination), rgb_from_yuv(source)));
    }
    return identity;
}

/// A code is `offset + span * signal`.
struct Scale {
    double offset;
    double span;
};

/// A float is an 8-bit code over 255.
Scale codes(const FrameDesc& desc, const Component& component) {
    const FormatInfo& info = format_info(desc.format);
    const bool floats = is_float(info.sample);
    const double unit = floats ? 1.0 / 255 : std::ldexp(1.0, info.bits - 8);
    if (desc.effective_range() == Range::full || is_alpha(component)) {
        return {is_chroma(component) ? 128 * unit : 0, floats ? 1 : 256 * unit - 1};
    }
    return is_chroma(component) ? Scale{128 * unit, 224 * unit} : Scale{16 * unit, 219 * unit};
}

/// Arrays keep their values, and so does gray when it is one side of the call.
ColorMatrix array_matrix(const FormatInfo& from, const FormatInfo& to) {
    const auto is_color = [](const FormatInfo& info) {
        return info.family == Family::yuv || info.family == Family::rgb;
    };
    if (is_color(from) || is_color(to)) {
        refuse("cannot make ", to.name, " from ", from.name,
               ": a plain array has no colour; describe both as pictures or both as arrays");
    }
    if (from.component_count != to.component_count) {
        refuse("cannot make ", to.name, " from ", from.name, ": the numbers of channels differ");
    }
    ColorMatrix matrix{};
    for (std::size_t i = 0; i < components(to).size(); ++i) {
        matrix[i].gains[i] = 1;
    }
    return matrix;
}

} // namespace

double ColorRow::applied_to(const std::array<double, max_components>& codes) const {
    double code = offset;
    for (std::size_t i = 0; i < codes.size(); ++i) {
        code += gains[i] != 0 ? gains[i] * codes[i] : 0;
    }
    return code;
}

std::array<double, max_components> converted(const ColorMatrix& matrix,
                                             const std::array<double, max_components>& codes) {
    std::array<double, max_components> made{};
    std::ranges::transform(matrix, made.begin(),
                           [&](const ColorRow& row) { return row.applied_to(codes); });
    return made;
}

ColorMatrix color_matrix(const FrameDesc& source, const FrameDesc& destination) {
    const FormatInfo& from = format_info(source.format);
    const FormatInfo& to = format_info(destination.format);
    if (from.family == Family::array || to.family == Family::array) {
        return array_matrix(from, to);
    }
    const Square signals = signal_matrix(source, destination);
    ColorMatrix matrix{};
    for (std::size_t row = 0; row < components(to).size(); ++row) {
        const Component& output = to.components[row];
        const Scale out = codes(destination, output);
        matrix[row].offset = is_alpha(output) && !has_alpha(from) ? out.span : out.offset;
        for (std::size_t column = 0; column < components(from).size(); ++column) {
            const Component& input = from.components[column];
            const Scale in = codes(source, input);
            const double same = input.role == output.role ? 1.0 : 0.0;
            const double signal = is_alpha(output) || is_alpha(input) ? same : signals[row][column];
            matrix[row].gains[column] = signal * out.span / in.span;
            matrix[row].offset -= matrix[row].gains[column] * in.offset;
        }
    }
    return matrix;
}

std::array<double, max_components> black_codes(const FrameDesc& desc) {
    std::array<double, max_components> black{};
    std::ranges::transform(components(format_info(desc.format)), black.begin(),
                           [&](const Component& each) { return codes(desc, each).offset; });
    return black;
}

double opaque_code(const FrameDesc& desc) {
    return codes(desc, {.role = Role::alpha}).span;
}

ColorMatrix shift_matrix(const FrameDesc& source, const FrameDesc& destination) {
    const FormatInfo& from = format_info(source.format);
    const double gain = std::ldexp(1.0, format_info(destination.format).bits - from.bits);
    ColorMatrix matrix = color_matrix(source, destination);
    for (ColorRow& row : matrix) {
        // Each row that is not a constant has one gain.
        const auto used = std::ranges::find_if(row.gains, [](double each) { return each != 0; });
        if (used != row.gains.end()) {
            *used = gain;
            // With this offset, rounding to nearest drops the low bits of a whole source code.
            row.offset = gain < 1 ? (gain - 1) / 2 : 0;
        }
    }
    return matrix;
}

} // namespace clframe::detail
