#include "ops/row_launch.hpp"

#include "frame/placement.hpp"
#include "runtime/context_state.hpp"

#include <algorithm>

namespace clframe::detail {

Shape row_shape(const Stream& stream, std::initializer_list<const Frame*> frames) {
    const auto unaligned = [](const Frame* frame) {
        return frame != nullptr && !readable_in_blocks(*frame, 16);
    };
    return stream.shape() == Shape::gpu && std::ranges::any_of(frames, unaligned) ? Shape::general
                                                                                  : stream.shape();
}

Kernel& row_kernel(const Context& context, const RowKernel& kernel, Shape shape,
                   ProgramSource source) {
    source.defines += kernel.defines(shape);
    return Access::state(context).programs.kernel(kernel.file, source, kernel.name(shape));
}

RowLaunch::RowLaunch(Kernel& kernel, Shape shape, const std::vector<RowPart>& parts, int pictures)
    : kernel_{&kernel} {
    constexpr std::size_t group_size = 256;
    grid_.group_size = shape == Shape::cpu ? 1 : std::min(group_size, kernel.max_group_size);
    extents_ = divide_rows(parts, shape, grid_.group_size);
    grid_.groups = {to_size(extents_.parts[wire::MAX_PLANES - 1].groups_end), to_size(pictures), 1};
}

} // namespace clframe::detail
