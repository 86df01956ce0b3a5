#include "plan/transform_plan.hpp"

#include "plan/defines.hpp"

#include <algorithm>

namespace clframe::detail {
namespace {

wire::Operand operand(const FormatInfo& info) {
    wire::Operand made{coding(info), info.component_count, {}};
    std::ranges::transform(
        components(info), std::begin(made.channels), [](const Component& component) {
            return wire::Channel{component.plane, component.offset, component.step};
        });
    return made;
}

/// Each channel reads the mask at the first pixel of its cells.
wire::Operand mask_operand(const FormatInfo& destination) {
    wire::Operand made{coding(format_info(Format::gray)), destination.component_count, {}};
    std::ranges::transform(components(destination), std::begin(made.channels),
                           [](const Component& component) {
                               return wire::Channel{0, 0, component.cell_width};
                           });
    return made;
}

/// Sets `unit_pixels` and `unit_bytes`, and returns the most bytes in a plane.
int size_units(wire::TransformPart& part, const wire::TransformLayout& layout, int pixels) {
    int widest = 0;
    part.unit_pixels = pixels;
    for (int index = 0; index < wire::OPERANDS; ++index) {
        const wire::Operand& each = layout.operands[index];
        for (int c = 0; c < each.channel_count; ++c) {
            if (part.pixels_per_sample[c] != 0) {
                const int bytes =
                    pixels / part.pixels_per_sample[c] * each.channels[c].step * each.coding.bytes;
                part.unit_bytes[index][each.channels[c].plane] = bytes;
                widest = std::max(widest, bytes);
            }
        }
    }
    return widest;
}

/// Neighbouring work-items of a GPU should touch neighbouring chunks, so a unit is one chunk of its
/// widest plane where it can be, and three for 3-byte pixels. No plane gets less than a word.
wire::TransformPart make_part(const wire::TransformLayout& layout, wire::TransformPart part) {
    for (int pixels = 16;; pixels /= 2) {
        const int widest = size_units(part, layout, pixels);
        if (widest <= 16 || widest == 48 || pixels == 4 * part.cell) {
            return part;
        }
    }
}

/// Where every operand interleaves the part's channels alike, and nothing else, they are one run of
/// samples, and nothing needs taking apart.
void fold_channels(wire::TransformLayout& layout, wire::TransformPart& part) {
    const wire::Operand& destination = layout.operands[wire::OPERAND_DESTINATION];
    const int first = part.pixels_per_sample[0] != 0 ? 0 : 1;
    const int count = destination.channels[first].step;
    bool alike = part.cell == 1 && first + count == destination.channel_count;
    for (const wire::Operand& each : layout.operands) {
        for (int c = first; alike && each.channel_count != 0 && c < first + count; ++c) {
            alike = each.channel_count == destination.channel_count &&
                    part.pixels_per_sample[c] != 0 &&
                    as_ints(each.channels[c]) == as_ints(destination.channels[c]);
        }
    }
    if (!alike) {
        return;
    }
    part.fold = count;
    std::fill(part.pixels_per_sample + first + 1, std::end(part.pixels_per_sample), 0);
    for (wire::Operand& each : layout.operands) {
        each.channels[first] = {each.channels[first].plane, 0, 1};
    }
}

} // namespace

bool same_subsampling(Format a, Format b) {
    const Component& first = coarsest_component(format_info(a));
    const Component& second = coarsest_component(format_info(b));
    return first.cell_width == second.cell_width && first.cell_height == second.cell_height;
}

wire::TransformLayout transform_layout(const TransformFormats& formats) {
    const FormatInfo& destination = format_info(formats.destination);
    for (const Format source : {formats.a, formats.b.value_or(formats.a)}) {
        if (!same_subsampling(source, formats.destination)) {
            refuse(to_string(source), " and ", destination.name,
                   " are not subsampled alike; convert one of them first");
        }
    }
    wire::TransformLayout layout{};
    layout.operands[wire::OPERAND_A] = operand(format_info(formats.a));
    layout.operands[wire::OPERAND_DESTINATION] = operand(destination);
    if (formats.b) {
        layout.operands[wire::OPERAND_B] = operand(format_info(*formats.b));
    }
    if (formats.masked) {
        layout.operands[wire::OPERAND_MASK] = mask_operand(destination);
    }

    const Component& chroma = coarsest_component(destination);
    const auto add = [&](wire::TransformPart part) {
        if (formats.by_sample && !formats.masked) {
            fold_channels(layout, part);
        }
        layout.parts[layout.part_count++] = make_part(layout, part);
    };
    if (chroma.cell_height == 2) {
        add({1, 0, 1, 1, {1, 0, 0, 0}, {}});
        add({1, 0, 1, 2, {0, 1, 1, 0}, {}});
    } else {
        add({chroma.cell_width, 0, 1, 1, {1, chroma.cell_width, chroma.cell_width, 1}, {}});
    }
    return layout;
}

std::string transform_defines(const wire::TransformLayout& layout, Format destination) {
    const FormatInfo& info = format_info(destination);
    const std::optional<int> padding = padding_offset(info);
    return define("LAYOUT", initialiser(layout)) +
           (padding ? define("PADDING_OFFSET", *padding) : "") +
           (is_packed_422(info) ? define("SPARE_LUMA", 1) : "");
}

std::vector<RowPart> transform_parts(const wire::TransformLayout& layout,
                                     const FrameDesc& destination) {
    std::vector<RowPart> parts;
    for (const wire::TransformPart& part :
         std::span{layout.parts}.first(to_size(layout.part_count))) {
        // The one part that skips rows of the mask is the chroma of 4:2:0, which is half as wide
        // too.
        parts.push_back({divide_up(destination.height, part.mask_rows),
                         divide_up(destination.width, part.mask_rows) * part.fold, part.unit_pixels,
                         part.cell, part.unit_bytes[wire::OPERAND_DESTINATION][0] <= 16});
    }
    return parts;
}

} // namespace clframe::detail
