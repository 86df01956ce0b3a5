#include "format/geometry.hpp"
#include "format/rules.hpp"
#include "runtime/context_state.hpp"
#include "runtime/stream_state.hpp"
#include "util/text.hpp"

#include <clframe/interop/opencl.hpp>

namespace clframe::opencl {

using namespace detail;

Frame wrap(const Context& context, const FrameDesc& desc, std::span<const BufferPlane> planes) {
    validate(desc);
    if (planes.size() != plane_count(desc)) {
        refuse(to_string(desc.format), " has ", plane_count(desc), " plane(s), but ", planes.size(),
               " were given");
    }
    std::array<FramePlane, max_planes> wrapped;
    for (std::size_t index = 0; index < planes.size(); ++index) {
        const PlaneLayout& layout = planes[index].layout;
        const std::size_t extent =
            check_plane_spacing(desc, index, layout.pitch_bytes, layout.picture_stride_bytes);
        try {
            wrapped[index] = {adopt_buffer(context, planes[index].buffer), layout};
        } catch (const InvalidArgument& error) {
            refuse("plane ", index, ": ", error.what());
        }
        const std::size_t size = wrapped[index].buffer->size_bytes;
        if (layout.offset_bytes > size || extent > size - layout.offset_bytes) {
            refuse("plane ", index, ": ", extent, " bytes at offset ", layout.offset_bytes,
                   " do not fit the buffer's ", size);
        }
    }
    return Access::frame(context, desc, wrapped);
}

cl_context native(const Context& context) noexcept {
    return Access::state(context).handle();
}

cl_command_queue native(const Stream& stream) noexcept {
    return Access::state(stream).queue();
}

cl_event native(const Event& event) noexcept {
    return static_cast<cl_event>(Access::last_command(event));
}

cl_mem native(const Frame& frame, int plane) {
    check_plane_index(frame.desc(), plane);
    return Access::planes(frame)[to_size(plane)].buffer->handle();
}

} // namespace clframe::opencl
