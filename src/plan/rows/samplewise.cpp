#include "plan/rows/samplewise.hpp"

#include "format/geometry.hpp"

#include <utility>

namespace clframe::detail {
namespace {

wire::OperandFormat operand(const FormatInfo& info) {
    wire::OperandFormat made{coding(info), info.component_count, {}};
    std::ranges::transform(
        components(info), std::begin(made.channels), [](const Component& component) {
            return wire::Channel{component.plane, component.offset, component.step};
        });
    return made;
}

/// Each channel reads the mask at the first pixel of its cells.
wire::OperandFormat mask_operand(const FormatInfo& destination) {
    wire::OperandFormat made{coding(format_info(Format::gray)), destination.component_count, {}};
    std::ranges::transform(components(destination), std::begin(made.channels),
                           [](const Component& component) {
                               return wire::Channel{0, 0, component.cell_width};
                           });
    return made;
}

/// Sets `unit_pixels` and `unit_bytes`, and returns the fewest and the most bytes in a plane.
std::pair<int, int> size_units(wire::SamplewisePart& part, const wire::SamplewiseFormats& formats,
                               int pixels) {
    // 1024 is more than any unit has in a plane.
    std::pair range{1024, 0};
    part.unit_pixels = pixels;
    for (int index = 0; index < wire::MAX_OPERANDS; ++index) {
        const wire::OperandFormat& each = formats.operands[index];
        for (int c = 0; c < each.channel_count; ++c) {
            if (part.pixels_per_sample[c] != 0) {
                const int bytes =
                    pixels / part.pixels_per_sample[c] * each.channels[c].step * each.coding.bytes;
                part.unit_bytes[index][each.channels[c].plane] = bytes;
                range = {std::min(range.first, bytes), std::max(range.second, bytes)};
            }
        }
    }
    return range;
}

/// Chooses the pixels of a unit. Neighbouring work-items of a GPU should touch neighbouring chunks,
/// so a unit is one chunk of its widest plane where it can be, and three chunks, or 48 bytes, for
/// pixels of three samples. It has at least 4 pixels, and at least a word of every plane.
wire::SamplewisePart make_part(const wire::SamplewiseFormats& formats, wire::SamplewisePart part) {
    for (int pixels = 16;; pixels /= 2) {
        const auto [fewest, most] = size_units(part, formats, pixels);
        if (most <= 16 || most == 48 || fewest == 4 || pixels == 4) {
            return part;
        }
    }
}

/// If every operand interleaves the part's channels in the same way, with nothing between them,
/// this treats them as one channel of a longer row, so that the kernel need not separate them.
void fold_channels(wire::SamplewiseFormats& formats, wire::SamplewisePart& part) {
    const wire::OperandFormat& destination = formats.operands[wire::OPERAND_DESTINATION];
    const int first = part.pixels_per_sample[0] != 0 ? 0 : 1;
    const int count = destination.channels[first].step;
    bool alike = part.cell == 1 && first + count == destination.channel_count;
    for (const wire::OperandFormat& each : formats.operands) {
        for (int c = first; alike && each.channel_count != 0 && c < first + count; ++c) {
            alike = each.channel_count == destination.channel_count &&
                    part.pixels_per_sample[c] != 0 &&
                    words_of(each.channels[c]) == words_of(destination.channels[c]);
        }
    }
    if (!alike) {
        return;
    }
    part.fold = count;
    std::fill(part.pixels_per_sample + first + 1, std::end(part.pixels_per_sample), 0);
    for (wire::OperandFormat& each : formats.operands) {
        each.channels[first] = {each.channels[first].plane, 0, 1};
    }
}

/// To a function of each sample alone, a format such as yuyv422 is a plain array of two channels.
/// That does not hold at an odd width, where a row ends in a luma sample that is only padding.
Geometry as_arrays(Geometry geometry) {
    const Format format = geometry.destination.format;
    if (is_packed_422(format_info(format)) && geometry.destination.width % 2 == 0 &&
        geometry.source.format == format &&
        geometry.second.value_or(geometry.source).format == format) {
        const int bits = format_info(format).bits;
        const Format array =
            bits == 8 ? Format::u8x2 : (bits == 10 ? Format::u10msbx2 : Format::u12msbx2);
        geometry.destination.format = geometry.source.format = array;
        geometry.second = geometry.second ? std::optional{geometry.source} : std::nullopt;
    }
    return geometry;
}

} // namespace

wire::SamplewiseFormats samplewise_formats(const Geometry& given, bool by_sample) {
    const bool may_fold = by_sample && !given.third;
    const Geometry geometry = may_fold ? as_arrays(given) : given;
    const FormatInfo& destination = format_info(geometry.destination.format);
    wire::SamplewiseFormats formats{};
    formats.operands[wire::OPERAND_DESTINATION] = operand(destination);
    formats.operands[wire::OPERAND_A] = operand(format_info(geometry.source.format));
    if (geometry.second) {
        formats.operands[wire::OPERAND_B] = operand(format_info(geometry.second->format));
    }
    if (geometry.third) {
        formats.operands[wire::OPERAND_MASK] = mask_operand(destination);
    }
    formats.padding_offset = padding_offset(destination).value_or(-1);
    formats.spare_luma = is_packed_422(destination) ? 1 : 0;
    formats.vectorize = 1;

    const Component& chroma = coarsest_component(destination);
    const auto add = [&](wire::SamplewisePart part) {
        if (may_fold) {
            fold_channels(formats, part);
        }
        formats.parts[formats.part_count++] = make_part(formats, part);
    };
    if (chroma.cell_height == 1 && chroma.cell_width <= 2) {
        add({chroma.cell_width, 0, 1, 1, 1, {1, chroma.cell_width, chroma.cell_width, 1}, {}});
    } else {
        add({1, 0, 1, 1, 1, {1, 0, 0, 1}, {}});
        add({1, 0, 1, chroma.cell_width, chroma.cell_height, {0, 1, 1, 0}, {}});
    }
    return formats;
}

Pass samplewise_pass(const EntryPoint& entry, const Geometry& geometry,
                     const wire::SamplewiseFormats& formats, const Conditions& conditions) {
    std::vector<RowPart> parts;
    for (const wire::SamplewisePart& part :
         std::span{formats.parts}.first(to_size(formats.part_count))) {
        parts.push_back({divide_up(geometry.destination.height, part.mask_down),
                         divide_up(geometry.destination.width, part.mask_across) * part.fold,
                         part.unit_pixels, part.cell,
                         part.unit_bytes[wire::OPERAND_DESTINATION][0] <= 16});
    }
    Program program = row_program(entry, geometry, conditions, Reads::samples);
    program.formats = words_of(formats);
    return row_pass(std::move(program), parts, conditions);
}

} // namespace clframe::detail
