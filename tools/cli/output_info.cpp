#include "cli/output_info.hpp"

#include <fmt/format.h>

#include <limits>
#include <numeric>

namespace cli {
namespace {

using namespace clframe;

Size output_size(const Rect& read, const std::optional<Size>& asked) {
    const auto in_proportion = [](std::int64_t side, std::int64_t to, std::int64_t from) {
        return static_cast<int>(std::max<std::int64_t>((2 * side * to + from) / (2 * from), 1));
    };
    Size size = asked.value_or(Size{read.width, read.height});
    if (size.width < 0) {
        size.width = in_proportion(read.width, size.height, read.height);
    } else if (size.height < 0) {
        size.height = in_proportion(read.height, size.width, read.width);
    }
    return size;
}

/// Keeps the shape of the picture on screen.
Ratio stretched_aspect(Ratio aspect, const Rect& read, Size size) {
    if (aspect.numerator == 0 || aspect.denominator == 0) {
        return {};
    }
    aspect.numerator *= std::int64_t{read.width} * size.height;
    aspect.denominator *= std::int64_t{read.height} * size.width;
    const std::int64_t common = std::gcd(aspect.numerator, aspect.denominator);
    // Readers hold the terms in 32 bits.
    const std::int64_t excess = (std::max(aspect.numerator, aspect.denominator) / common - 1) /
                                    std::numeric_limits<std::int32_t>::max() +
                                1;
    return {std::max<std::int64_t>(aspect.numerator / common / excess, 1),
            std::max<std::int64_t>(aspect.denominator / common / excess, 1)};
}

bool turns_sideways(const Options& options) {
    return options.operation == Operation::rotate && options.angle % 180 != 0;
}

Size operation_size(const FrameDesc& input, const Rect& read, const Options& options) {
    FrameDesc made = input;
    if (options.operation == Operation::mirror) {
        made = mirrored(input, {options.axis});
    } else if (options.operation == Operation::rotate) {
        made = rotated(input, {options.angle});
    }
    return is_resampling(options.operation) ? output_size(read, options.size)
                                            : Size{made.width, made.height};
}

/// Interlaced frames can be processed whole only while every row stays a row of its field.
void check_fields(const VideoInfo& input, const Rect& read, const FrameDesc& output,
                  const Options& options) {
    const int cell = format_info(input.desc.format).components[1].cell_height;
    const bool same_chroma_rows =
        cell == format_info(output.format).components[1].cell_height &&
        (cell == 1 || (input.desc.siting == Siting::topleft) == (output.siting == Siting::topleft));
    const bool rows_reordered =
        options.operation == Operation::rotate ||
        (options.operation == Operation::flip && options.axis == Axis::vertical);
    const bool rows_kept = same_chroma_rows && !rows_reordered && read.height == output.height &&
                           read.y % (2 * cell) == 0;
    if (input.interlacing == 'm' ||
        (!rows_kept && (input.interlacing == 't' || input.interlacing == 'b'))) {
        throw std::runtime_error{fmt::format(
            "the input is interlaced (I{}), and this would mix its fields; deinterlace it first, "
            "for example with ffmpeg -vf bwdif",
            input.interlacing)};
    }
}

Rect checked_crop(const FrameDesc& input, const std::optional<Rect>& crop) {
    const Rect read = crop.value_or(Rect{0, 0, input.width, input.height});
    if (read.x > input.width - read.width || read.y > input.height - read.height) {
        throw std::runtime_error{fmt::format("--crop {},{},{},{} reaches outside the {}x{} input",
                                             read.x, read.y, read.width, read.height, input.width,
                                             input.height)};
    }
    return read;
}

VideoInfo tensor_info(const VideoInfo& input, const Options& options) {
    const std::vector<Rect> boxes =
        options.boxes.empty() ? std::vector{checked_crop(input.desc, {})} : options.boxes;
    const Size size = output_size(boxes[0], options.size);
    for (const Rect& box : boxes) {
        const bool keeps_rows =
            options.tensor.fit == Fit::stretch
                ? box.height == size.height
                : std::min(size.width - box.width, size.height - box.height) == 0;
        check_fields(input, checked_crop(input.desc, box),
                     {Format::rgb24, size.width, keeps_rows ? box.height : 0}, options);
    }
    return {TensorDesc{size.width, size.height, static_cast<int>(boxes.size()), options.slot.layout,
                       options.slot.sample}
                .storage()};
}

} // namespace

FrameDesc with_tags(FrameDesc desc, const Tags& tags) {
    desc.matrix = tags.matrix.value_or(desc.matrix);
    desc.range = tags.range ? tags.range : desc.range;
    desc.siting = tags.siting.value_or(desc.siting);
    return desc;
}

VideoInfo output_info(const VideoInfo& input, const Options& options) {
    if (options.operation == Operation::tensor) {
        return tensor_info(input, options);
    }
    const Rect read = checked_crop(input.desc, options.crop);
    const Size size = operation_size(input.desc, read, options);
    const FileType type = file_type(options.output, options.raw_pipes());
    const Format format = output_format(type, input.desc.format, options.format);

    VideoInfo output = input;
    output.desc = input.desc.with_format(format).resized(size.width, size.height);
    if (format_info(format).family != format_info(input.desc.format).family) {
        output.desc.matrix = untagged_matrix(size.height);
        output.desc.siting = Siting::left;
    }
    if (is_picture(type)) {
        output.desc.range.reset();
    }
    output.desc = with_tags(output.desc, options.tags);
    if (is_resampling(options.operation)) {
        output.pixel_aspect = stretched_aspect(input.pixel_aspect, read, size);
    } else if (turns_sideways(options)) {
        std::swap(output.pixel_aspect.numerator, output.pixel_aspect.denominator);
    }
    validate(output.desc);
    check_fields(input, read, output.desc, options);
    return output;
}

} // namespace cli
