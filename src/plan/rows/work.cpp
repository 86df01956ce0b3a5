#include "plan/rows/work.hpp"

#include "format/geometry.hpp"

namespace clframe::detail {
namespace {

/// The last part's `groups_end` is the number of work-groups for a picture.
wire::Extents divide_rows(const std::vector<RowPart>& parts, const Program& program,
                          std::size_t group_size) {
    // The units that one CPU work-item makes: enough to outweigh starting a work-group, and few
    // enough to share a small picture among cores.
    constexpr int band_units = 4096;
    wire::Extents extents{};
    int groups = 0;
    for (std::size_t index = 0; index < wire::MAX_PLANES; ++index) {
        wire::Extent& extent = extents.parts[index];
        if (index < parts.size()) {
            const RowPart& part = parts[index];
            const int whole = part.length / part.unit_length;
            const int units = whole + divide_up(part.length % part.unit_length, part.short_length);
            const int usual = part.is_one_chunk ? (program.alignment == ALIGNED_ALL ? 2 : 4) : 1;
            const int gpu_rows = part.gpu_rows != 0 ? part.gpu_rows : usual;
            const int band_rows =
                program.shape == Shape::cpu ? std::max(band_units / units, 1) : gpu_rows;
            extent = {part.rows,
                      part.length,
                      part.unit_length,
                      whole,
                      part.short_length,
                      units,
                      ~0U / static_cast<unsigned>(units),
                      band_rows,
                      0};
            groups += program.shape == Shape::cpu
                          ? divide_up(part.rows, extent.band_rows)
                          : static_cast<int>(divide_up(
                                to_size(divide_up(part.rows, extent.band_rows)) * to_size(units),
                                group_size));
        }
        extent.groups_end = groups;
    }
    return extents;
}

/// Whether one work-item of the CPU shape could loop for too long on a device that lacks
/// Conditions::runs_long_loops. llvmpipe stops a work-item after 65,535 iterations in all.
bool is_large(const Geometry& geometry) {
    constexpr std::size_t most_bytes = 16384;
    const FrameDesc second = geometry.second.value_or(geometry.source);
    return std::max({geometry.source.packed_bytes(), second.packed_bytes(),
                     geometry.destination.packed_bytes()}) > most_bytes;
}

} // namespace

std::vector<RowPart> plane_parts(const FrameDesc& desc) {
    std::vector<RowPart> parts;
    for (std::size_t plane = 0; plane < plane_count(desc); ++plane) {
        const PlaneSize size = plane_size(desc, plane);
        parts.push_back({size.rows, static_cast<int>(size.row_bytes), 16, 2});
    }
    return parts;
}

Program row_program(const EntryPoint& entry, const Geometry& geometry, const Conditions& conditions,
                    Reads reads) {
    const Alignment& alignment = conditions.alignment;
    Shape shape = conditions.shape;
    if (shape == Shape::cpu && !conditions.runs_long_loops && is_large(geometry)) {
        shape = Shape::gpu;
    }
    if ((reads == Reads::samples && !alignment.samples) ||
        (shape == Shape::gpu && !(alignment.source_words && alignment.destination_words))) {
        shape = Shape::general;
    }
    Program program{entry, shape};
    if (shape == Shape::gpu && alignment.rows == ALIGNED_ALL) {
        program.alignment = ALIGNED_ALL;
    }
    return program;
}

Pass row_pass(Program program, const std::vector<RowPart>& parts, const Conditions& conditions) {
    const std::size_t group_size = program.shape == Shape::cpu ? 1 : conditions.group_size(256);
    const wire::Extents extents = divide_rows(parts, program, group_size);
    Pass pass{std::move(program), group_size,
              to_size(extents.parts[wire::MAX_PLANES - 1].groups_end)};
    pass.arguments.push_back(words_of(extents));
    return pass;
}

} // namespace clframe::detail
