#include "cli/geometry.hpp"

#include <cmath>
#include <limits>
#include <numeric>

namespace cli {

using namespace clframe;
using media::Ratio;
using std::to_string;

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
    const Rect read = crop.value_or(Rect{0, 0, input.width, input.height});
    if (read.x > input.width - read.width || read.y > input.height - read.height) {
        throw std::runtime_error{"--crop " + to_string(read.x) + ',' + to_string(read.y) + ',' +
                                 to_string(read.width) + ',' + to_string(read.height) +
                                 " reaches outside the " + to_string(input.width) + 'x' +
                                 to_string(input.height) + " input"};
    }
    return read;
}

Size output_size(const Window& read, const std::optional<Size>& asked, Ratio pixel_aspect) {
    const auto in_proportion = [](std::int64_t side, std::int64_t to, std::int64_t from, int step) {
        const std::int64_t steps = (2 * side * to + from * step) / (2 * from * step);
        if (steps * step > max_side) {
            throw std::runtime_error{"--size: keeping the aspect makes a side of " +
                                     to_string(steps * step) + ", and the most is " +
                                     to_string(max_side)};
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

bool keeps_rows(const FrameDesc& input, const Rect& read, const FrameDesc& output) {
    const int cell = media::chroma_cell(input.format).height;
    const bool same_chroma_rows =
        cell == media::chroma_cell(output.format).height &&
        (cell == 1 || (input.siting == Siting::topleft) == (output.siting == Siting::topleft));
    return same_chroma_rows && read.height == output.height && read.y % (2 * cell) == 0;
}

void check_fields(const media::VideoInfo& input, bool rows_kept) {
    if (input.interlacing == 'm' ||
        (!rows_kept && (input.interlacing == 't' || input.interlacing == 'b'))) {
        throw std::runtime_error{
            std::string{"the input is interlaced (I"} + input.interlacing +
            "), and this would mix its fields; deinterlace it first, with " +
            (input.interlacing == 'm' ? "ffmpeg -vf bwdif" : "clframe deinterlace")};
    }
}

} // namespace cli
