#include "plan/rows/moves.hpp"

#include "format/geometry.hpp"
#include "plan/rows/bit_fields.hpp"
#include "plan/rows/work.hpp"
#include "util/text.hpp"

namespace clframe::detail {
namespace {

static_assert(wire::PATCH_ACROSS == 8 && wire::PATCH_DOWN == 4, "see write_aligned_words()");

constexpr EntryPoint mirror_entry{"mirror.cl", "mirror_general", "mirror_gpu", "mirror_cpu"};
constexpr EntryPoint rotate_entry{"rotate.cl", "rotate_general", "rotate_gpu", "rotate_cpu"};

wire::MovedPlane moved_plane(const FrameDesc& source, const FrameDesc& destination,
                             std::size_t plane, int across) {
    const FormatInfo& info = format_info(source.format);
    const int size = element_bytes(info, plane);
    const PlaneSize extent = plane_size(destination, plane);
    const auto length = static_cast<int>(extent.row_bytes);
    // At an odd width, yuyv422's last pair of pixels lacks its second, and cannot move as a whole.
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
        // A unit is one chunk, or three where it reverses pixels that do not divide 16 bytes.
        return {twins ? divide_up(plane.height, 2) : plane.height,
                plane.width * plane.element_bytes, one_chunk ? 16 : 48, 2, one_chunk};
    }
    // To rotate.cl, a row of the work is `squares_down` rows of squares, and a unit is one square.
    const int side = shape == Shape::general ? 1 : (divides_chunk ? 16 : 12) / plane.element_bytes;
    const int squares_down = wire::PATCH_DOWN * int{wire::PATCHES_DOWN};
    return {divide_up(plane.height, side * squares_down),
            round_up(divide_up(plane.width, side), int{wire::PATCH_ACROSS}) * squares_down, 1, 1,
            false};
}

wire::MoveTuning tuning_for(const wire::Move& move, const Movement& movement,
                            const Program& program, int planes) {
    const bool reverses = movement.across != wire::ORDER_SAME;
    if (program.shape == Shape::general || (!reverses && !movement.transposed)) {
        return {1, 1, -1, 0, 0, wire::MAX_PLANES};
    }
    // Where the source's columns are taken in reverse, squares are counted from the end of its
    // rows. They are then aligned only if the rows' length is.
    const auto fits = [&](const wire::MovedPlane& plane) {
        return movement.down == wire::ORDER_SAME ||
               plane.height * plane.element_bytes % (plane.element_bytes % 3 == 0 ? 4 : 16) == 0;
    };
    const bool aligned_squares = movement.transposed && program.alignment == ALIGNED_ALL &&
                                 fits(move.outer) && fits(move.inner);
    return {move.outer.element_bytes, move.inner.element_bytes,
            move.packed_luma,         movement.transposed ? 0 : 1,
            aligned_squares ? 1 : 0,  aligned_squares && planes <= 2 ? planes : wire::MAX_PLANES};
}

Plan move_pass(const Geometry& geometry, const Movement& movement, const Conditions& conditions) {
    const FrameDesc& source = geometry.source;
    const FormatInfo& info = format_info(source.format);
    const std::size_t inner = std::min(plane_count(source) - 1, std::size_t{1});
    const wire::Move move{movement.across,
                          movement.down,
                          is_packed_422(info) ? info.components[0].offset : -1,
                          geometry.destination.width,
                          moved_plane(source, geometry.destination, 0, movement.across),
                          moved_plane(source, geometry.destination, inner, movement.across)};
    Program program = row_program(movement.transposed ? rotate_entry : mirror_entry, geometry,
                                  conditions, Reads::bytes);
    program.tuning = words_of(tuning_for(move, movement, program, info.plane_count));
    std::vector<RowPart> parts;
    parts.reserve(plane_count(source));
    for (std::size_t plane = 0; plane < plane_count(source); ++plane) {
        parts.push_back(
            row_part(plane == 1 || plane == 2 ? move.inner : move.outer, movement, program.shape));
    }
    Pass pass = row_pass(std::move(program), parts, conditions);
    pass.arguments.push_back(words_of(move));
    return pass;
}

/// The source with the scan that its rows have after the movement.
FrameDesc with_fields_moved(const FrameDesc& source, const Movement& movement) {
    if (!is_interlaced(source.scan) ||
        (movement.down == wire::ORDER_SAME && !movement.transposed)) {
        return source;
    }
    // Reversing an even number of rows puts each field on the rows of the other.
    const int chroma_rows = plane_size(source, plane_count(source) > 1 ? 1 : 0).rows;
    if (movement.transposed || movement.down == wire::ORDER_MIRRORED ||
        chroma_rows % 2 != source.height % 2) {
        refuse("this move would mix the fields of interlaced ", to_string(source),
               "; deinterlace it first");
    }
    return source.height % 2 == 0 ? with_fields_swapped(source) : source;
}

} // namespace

FrameDesc moved(const FrameDesc& source, const Movement& movement) {
    validate(source);
    const Component& chroma = coarsest_component(format_info(source.format));
    if (movement.transposed && chroma.cell_width != chroma.cell_height) {
        refuse(to_string(source.format),
               " cannot hold a quarter turn, because its chroma is not "
               "subsampled alike across and down; convert it to 4:4:4 or 4:2:0 first");
    }
    const int width = source.width * (movement.across == wire::ORDER_MIRRORED ? 2 : 1);
    const int height = source.height * (movement.down == wire::ORDER_MIRRORED ? 2 : 1);
    if (std::max(width, height) > max_side) {
        refuse("the mirror of ", to_string(source), " would have a side of more than ", max_side);
    }
    FrameDesc result = with_fields_moved(source, movement).resized(width, height);
    if (movement.transposed) {
        std::swap(result.width, result.height);
    }
    return result;
}

Plan plan_move(const Geometry& geometry, const Movement& movement, const Conditions& conditions) {
    const auto plan_for = [&](const Geometry& own) { return move_pass(own, movement, conditions); };
    // A whole row can move with its bit fields as they are.
    return movement.across == wire::ORDER_SAME && !movement.transposed
               ? plan_for(geometry)
               : in_whole_pixels(geometry, conditions, plan_for);
}

} // namespace clframe::detail
