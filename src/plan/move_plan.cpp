#include "plan/move_plan.hpp"

#include "format/geometry.hpp"
#include "plan/defines.hpp"

namespace clframe::detail {
namespace {

static_assert(wire::PATCH_ACROSS == 8 && wire::PATCH_DOWN == 4, "see write_aligned_words()");

constexpr RowKernel mirror_kernel{"mirror.cl", "mirror_general", "mirror_gpu", "mirror_cpu"};
constexpr RowKernel rotate_kernel{"rotate.cl", "rotate_general", "rotate_gpu", "rotate_cpu"};

wire::MovedPlane moved_plane(const FrameDesc& source, const FrameDesc& destination,
                             std::size_t plane, int across) {
    const FormatInfo& info = format_info(source.format);
    const int size = element_bytes(info, plane);
    const PlaneSize extent = plane_size(destination, plane);
    const auto length = static_cast<int>(extent.row_bytes);
    // A last element of yuyv422 that holds one pixel cannot move as a whole.
    const bool half_element = is_packed_422(info) && source.width % 2 != 0;
    wire::MovedPlane moved{size, length / size, extent.rows, length, length};
    if (across == wire::ORDER_REVERSED) {
        moved.straight_end = 0;
        moved.reversed_start = half_element ? length : 0;
    } else if (across == wire::ORDER_MIRRORED) {
        moved.reversed_start = static_cast<int>(plane_size(source, plane).row_bytes);
        moved.straight_end = moved.reversed_start - (half_element ? size : 0);
    }
    return moved;
}

RowPart row_part(const wire::MovedPlane& plane, const Movement& movement, Shape shape) {
    const bool divides_chunk = plane.element_bytes % 3 != 0;
    if (!movement.transposed) {
        const bool one_chunk = divides_chunk || movement.across == wire::ORDER_SAME;
        const bool twins = movement.down == wire::ORDER_MIRRORED;
        return {twins ? divide_up(plane.height, 2) : plane.height,
                plane.width * plane.element_bytes, one_chunk ? 16 : 48, 2, one_chunk};
    }
    const int side = shape == Shape::general ? 1 : (divides_chunk ? 16 : 12) / plane.element_bytes;
    const int blocks_down = wire::PATCH_DOWN * int{wire::PATCHES_DOWN};
    return {divide_up(plane.height, side * blocks_down),
            round_up(divide_up(plane.width, side), int{wire::PATCH_ACROSS}) * blocks_down, 1, 1,
            false};
}

} // namespace

FrameDesc moved(const FrameDesc& source, const Movement& movement) {
    validate(source);
    const Component& chroma = coarsest_component(format_info(source.format));
    if (movement.transposed && chroma.cell_width != chroma.cell_height) {
        refuse(to_string(source.format),
               " cannot hold a quarter turn, because its chroma is halved "
               "only across; convert it to 4:4:4 or 4:2:0 first");
    }
    const int width = source.width * (movement.across == wire::ORDER_MIRRORED ? 2 : 1);
    const int height = source.height * (movement.down == wire::ORDER_MIRRORED ? 2 : 1);
    if (std::max(width, height) > max_side) {
        refuse("the mirror of ", to_string(source), " would have a side of more than ", max_side);
    }
    FrameDesc result = source.resized(width, height);
    if (movement.transposed) {
        std::swap(result.width, result.height);
    }
    return result;
}

MovePlan plan_move(const FrameDesc& source, const Movement& movement, RowShape rows) {
    const Shape shape = rows.shape;
    const FormatInfo& info = format_info(source.format);
    const FrameDesc destination = moved(source, movement);
    const std::size_t later = std::min(plane_count(source) - 1, std::size_t{1});
    MovePlan plan{movement.transposed ? rotate_kernel : mirror_kernel,
                  "",
                  {movement.across,
                   movement.down,
                   is_packed_422(info) ? info.components[0].offset : -1,
                   destination.width,
                   {moved_plane(source, destination, 0, movement.across),
                    moved_plane(source, destination, later, movement.across)}},
                  {}};
    for (std::size_t plane = 0; plane < plane_count(source); ++plane) {
        plan.parts.push_back(row_part(plan.move.planes[std::min(plane, later)], movement, shape));
    }
    // One program serves every format in the general shape, and wherever rows stay as they are.
    const bool reverses = movement.across != wire::ORDER_SAME && shape != Shape::general;
    const bool by_format = reverses || (movement.transposed && shape != Shape::general);
    plan.defines = define("FIRST_BYTES", by_format ? plan.move.planes[0].element_bytes : 1) +
                   define("LATER_BYTES", by_format ? plan.move.planes[1].element_bytes : 1);
    if (movement.transposed) {
        // Going up the destination, blocks are counted from the end of a source row.
        const auto fits = [&](const wire::MovedPlane& plane) {
            return movement.down == wire::ORDER_SAME ||
                   plane.height * plane.element_bytes % (plane.element_bytes % 3 == 0 ? 4 : 16) ==
                       0;
        };
        plan.defines += define("ALIGNED_BLOCKS",
                               rows.aligned && std::ranges::all_of(plan.move.planes, fits) ? 1 : 0);
    } else {
        plan.defines += define("REVERSES", reverses ? 1 : 0) +
                        define("PACKED_LUMA", reverses ? plan.move.packed_luma : -1);
    }
    return plan;
}

} // namespace clframe::detail
