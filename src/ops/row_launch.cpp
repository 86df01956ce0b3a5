#include "ops/row_launch.hpp"

#include "frame/placement.hpp"
#include "runtime/context_state.hpp"

#include <algorithm>

namespace clframe::detail {
namespace {

/// Whether a band of the CPU shape could be more than Quirks::runs_long_loops allows.
bool is_large(const Frame* frame) {
    constexpr std::size_t most_bytes = 16384;
    return frame != nullptr && frame->desc().with_count(1).packed_bytes() > most_bytes;
}

} // namespace

RowShape row_shape(const Stream& stream, std::initializer_list<const Frame*> frames) {
    const bool too_long =
        Access::state(stream).cpu_shape_is_limited() && std::ranges::any_of(frames, is_large);
    if (stream.shape() != Shape::gpu && !too_long) {
        return {stream.shape()};
    }
    RowShape shape{Shape::gpu, true};
    for (const Frame* frame : frames) {
        if (frame != nullptr && !readable_in_blocks(*frame, 16)) {
            shape = {readable_in_words(*frame) ? shape.shape : Shape::general, false};
        }
    }
    return shape;
}

Kernel& row_kernel(const Context& context, const RowKernel& kernel, RowShape shape,
                   ProgramSource source) {
    source.defines += kernel.defines(shape);
    return Access::state(context).programs.kernel(kernel.file, source, kernel.name(shape.shape));
}

RowLaunch::RowLaunch(Kernel& kernel, RowShape shape, const std::vector<RowPart>& parts,
                     int pictures)
    : kernel_{&kernel} {
    constexpr std::size_t group_size = 256;
    grid_.group_size = shape.shape == Shape::cpu ? 1 : std::min(group_size, kernel.max_group_size);
    extents_ = divide_rows(parts, shape, grid_.group_size);
    grid_.groups = {to_size(extents_.parts[wire::MAX_PLANES - 1].groups_end), to_size(pictures), 1};
}

} // namespace clframe::detail
