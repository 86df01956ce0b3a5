#include "cli/geometry.hpp"

#include <cmath>
#include <limits>
#include <numeric>

namespace cli {

using namespace clframe;
using media::Ratio;

namespace {

/// Whole numbers up to `max_side`, in the ratio of the window's sides.
Size shape_of(const Window& window) {
    const int shift = std::ilogb(max_side / std::max(window.width, window.height));
    const auto whole = [shift](double side) {
        return std::max(static_cast<int>(std::lround(std::ldexp(side, shift))), 1);
    };
    return {whole(window.width), whole(window.height)};
}

} // namespace

Rect checked_crop(const FrameDesc& input, const std::optional<Rect>& crop) {
    const FrameDesc shown = input.upright();
    const Rect read = crop.value_or(Rect{0, 0, shown.width, shown.height});
    if (read.x > shown.width - read.width || read.y > shown.height - read.height) {
        throw std::runtime_error{fmt::format("--crop {},{},{},{} reaches outside the {}x{} input",
                                             read.x, read.y, read.width, read.height, shown.width,
                                             shown.height)};
    }
    return read;
}

Size output_size(const Window& read, const std::optional<Size>& asked, Ratio pixel_aspect) {
    const auto in_proportion = [](std::int64_t side, std::int64_t to, std::int64_t from, int step) {
        const std::int64_t steps = (2 * side * to + from * step) / (2 * from * step);
        if (steps * step > max_side) {
            throw std::runtime_error{
                fmt::format("--size: keeping the aspect makes a side of {}, and the most is {}",
                            steps * step, max_side)};
        }
        return std::max(static_cast<int>(steps), 1) * step;
    };
    const Ratio pixel = pixel_aspect.is_known() ? pixel_aspect : Ratio{1, 1};
    const Size shape = shape_of(read);
    const std::int64_t across = shape.width * pixel.numerator;
    const std::int64_t down = shape.height * pixel.denominator;
    const auto whole = [](double side) { return std::max(static_cast<int>(std::lround(side)), 1); };
    Size size = asked.value_or(Size{whole(read.width), whole(read.height)});
    if (size.width < 0) {
        size.width = in_proportion(across, size.height, down, -size.width);
    } else if (size.height < 0) {
        size.height = in_proportion(down, size.width, across, -size.height);
    }
    return size;
}

Ratio stretched_aspect(Ratio aspect, const Window& read, Size size) {
    if (!aspect.is_known()) {
        return {};
    }
    const Size shape = shape_of(read);
    aspect.numerator *= std::int64_t{shape.width} * size.height;
    aspect.denominator *= std::int64_t{shape.height} * size.width;
    const std::int64_t common = std::gcd(aspect.numerator, aspect.denominator);
    // Readers hold the terms in 32 bits.
    const std::int64_t excess = (std::max(aspect.numerator, aspect.denominator) / common - 1) /
                                    std::numeric_limits<std::int32_t>::max() +
                                1;
    return {std::max<std::int64_t>(aspect.numerator / common / excess, 1),
            std::max<std::int64_t>(aspect.denominator / common / excess, 1)};
}

double as_number(Ratio pixel_aspect) {
    return pixel_aspect.is_known() ? static_cast<double>(pixel_aspect.numerator) /
                                         static_cast<double>(pixel_aspect.denominator)
                                   : 1;
}

Ratio turned_aspect(const FrameDesc& desc, Ratio pixel_aspect) {
    const bool transposes = display_matrix(desc.orientation)[0] == 0;
    return transposes ? Ratio{pixel_aspect.denominator, pixel_aspect.numerator} : pixel_aspect;
}

Homography to_stored(const FrameDesc& desc) {
    // Row k of a display matrix is where a step along the stored axis k goes, in 16.16 fixed point.
    const std::array<std::int32_t, 9> turn = display_matrix(desc.orientation);
    const auto row = [&](std::size_t axis, int side) {
        const double x = std::ldexp(turn[3 * axis], -16);
        const double y = std::ldexp(turn[3 * axis + 1], -16);
        return std::array{x, y, x + y < 0 ? side : 0.0};
    };
    const auto [a, b, c] = row(0, desc.width);
    const auto [d, e, f] = row(1, desc.height);
    return Homography::affine({a, b, c, d, e, f});
}

std::optional<Window> stored(const FrameDesc& desc, const std::optional<Window>& window) {
    if (!window || desc.orientation == Orientation::upright) {
        return window;
    }
    const Point a = to_stored(desc)({window->x, window->y});
    const Point b = to_stored(desc)({window->x + window->width, window->y + window->height});
    return Window{std::min(a.x, b.x), std::min(a.y, b.y), std::abs(a.x - b.x), std::abs(a.y - b.y)};
}

std::optional<Rect> stored(const FrameDesc& desc, const std::optional<Rect>& rect) {
    if (!rect) {
        return rect;
    }
    const auto [x, y, width, height] = stored(desc, window_of(*rect)).value_or(Window{});
    return Rect{static_cast<int>(x), static_cast<int>(y), static_cast<int>(width),
                static_cast<int>(height)};
}

} // namespace cli
