#include "plan/row_shape.hpp"

#include "util/integers.hpp"

#include <algorithm>

namespace clframe::detail {

RowPart cut_row_part(int rows, std::size_t length, int unit_length) {
    return {rows, divide_up(static_cast<int>(length), unit_length), static_cast<int>(length)};
}

wire::Extents divide_rows(const std::vector<RowPart>& parts, Shape shape, std::size_t group_size) {
    // Enough to outweigh starting a work-group, and few enough to share a small picture among
    // cores.
    constexpr int band_units = 4096;
    wire::Extents extents{};
    int groups = 0;
    for (std::size_t index = 0; index < wire::MAX_PLANES; ++index) {
        wire::Extent& extent = extents.parts[index];
        if (index < parts.size()) {
            const RowPart& part = parts[index];
            extent = {part.rows, part.units, part.length, std::max(band_units / part.units, 1), 0};
            groups += shape == Shape::cpu
                          ? divide_up(part.rows, extent.band_rows)
                          : static_cast<int>(
                                divide_up(to_size(part.rows) * to_size(part.units), group_size));
        }
        extent.groups_end = groups;
    }
    return extents;
}

std::string_view RowKernel::name(Shape shape) const {
    return shape == Shape::general ? general : (shape == Shape::gpu ? gpu : cpu);
}

std::string RowKernel::defines(Shape shape) const {
    const char* macro = shape == Shape::general ? "GENERAL" : (shape == Shape::gpu ? "GPU" : "CPU");
    return "#define KERNEL " + std::string{name(shape)} + "\n#define SHAPE SHAPE_" + macro + '\n';
}

} // namespace clframe::detail
