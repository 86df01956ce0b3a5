#include "plan/row_shape.hpp"

#include "plan/defines.hpp"

#include <algorithm>

namespace clframe::detail {

wire::Extents divide_rows(const std::vector<RowPart>& parts, RowShape shape,
                          std::size_t group_size) {
    // Enough to outweigh starting a work-group, and few enough to share a small picture among
    // cores.
    constexpr int band_units = 4096;
    wire::Extents extents{};
    int groups = 0;
    for (std::size_t index = 0; index < wire::MAX_PLANES; ++index) {
        wire::Extent& extent = extents.parts[index];
        if (index < parts.size()) {
            const RowPart& part = parts[index];
            const int whole = part.length / part.unit_length;
            const int units = whole + divide_up(part.length % part.unit_length, part.short_length);
            const int gpu_rows = part.is_one_chunk ? (shape.aligned ? 2 : 4) : 1;
            const int band_rows =
                shape.shape == Shape::cpu ? std::max(band_units / units, 1) : gpu_rows;
            extent = {part.rows,
                      part.length,
                      part.unit_length,
                      whole,
                      part.short_length,
                      units,
                      ~0U / static_cast<unsigned>(units),
                      band_rows,
                      0};
            groups += shape.shape == Shape::cpu
                          ? divide_up(part.rows, extent.band_rows)
                          : static_cast<int>(divide_up(
                                to_size(divide_up(part.rows, extent.band_rows)) * to_size(units),
                                group_size));
        }
        extent.groups_end = groups;
    }
    return extents;
}

std::string_view RowKernel::name(Shape shape) const {
    return shape == Shape::general ? general : (shape == Shape::gpu ? gpu : cpu);
}

std::string RowKernel::defines(RowShape shape) const {
    const char* tuned = shape.shape == Shape::gpu ? "SHAPE_GPU" : "SHAPE_CPU";
    return define("KERNEL", name(shape.shape)) +
           define("SHAPE", shape.shape == Shape::general ? "SHAPE_GENERAL" : tuned) +
           define("ALIGNED", shape.aligned ? 1 : 0);
}

} // namespace clframe::detail
