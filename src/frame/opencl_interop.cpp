#include "format/geometry.hpp"
#include "format/rules.hpp"
#include "runtime/buffer_state.hpp"
#include "runtime/context_state.hpp"
#include "runtime/device/device_list.hpp"
#include "runtime/queue/opencl_queue.hpp"
#include "runtime/queue/stream_state.hpp"
#include "util/text.hpp"

#include <clframe/interop/opencl.hpp>

namespace clframe::opencl {

using namespace detail;

namespace {

void check_plane_count(const FrameDesc& desc, std::size_t given) {
    validate(desc);
    if (given != plane_count(desc)) {
        refuse(to_string(desc.format), " has ", plane_count(desc), " plane(s), but ", given,
               " were given");
    }
}

/// `make(index)` checks and retains one plane.
template <typename Make>
Frame wrap_planes(const Context& context, const FrameDesc& desc, const Make& make) {
    std::array<FramePlane, max_planes> planes;
    for (std::size_t index = 0; index < plane_count(desc); ++index) {
        planes[index] = with_subject([&] { return make(index); }, "plane ", index);
    }
    return Access::frame(context, desc, planes);
}

void check_is_opencl(const Context& context) {
    if (Access::state(context).cuda) {
        refuse("the context launches through CUDA, so it has no queues or buffers of OpenCL's");
    }
}

} // namespace

Context adopt(cl_context context, cl_device_id device, const ContextOptions& options) {
    if (context == nullptr) {
        refuse("the OpenCL context is null");
    }
    const cl::Context handle{context, true};
    const auto devices =
        query<std::vector<cl_device_id>>(handle, CL_CONTEXT_DEVICES, "clGetContextInfo");
    if (device == nullptr && devices.size() != 1) {
        refuse("the OpenCL context has ", devices.size(), " devices; say which one to use");
    }
    if (device != nullptr && std::ranges::count(devices, device) == 0) {
        refuse("the device is not one of the OpenCL context's");
    }
    return Access::context(std::make_shared<ContextState>(
        describe_device(device != nullptr ? device : devices[0]), options, handle));
}

Stream adopt(const Context& context, cl_command_queue queue, const StreamOptions& options) {
    if (queue == nullptr) {
        refuse("the queue is null");
    }
    check_is_opencl(context);
    const cl::CommandQueue handle{queue, true};
    constexpr std::string_view call = "clGetCommandQueueInfo";
    if (query<cl_context>(handle, CL_QUEUE_CONTEXT, call) != native(context) ||
        query<cl_device_id>(handle, CL_QUEUE_DEVICE, call) != native(context.device())) {
        refuse("the queue belongs to another OpenCL context or device");
    }
    const auto properties = query<cl_command_queue_properties>(handle, CL_QUEUE_PROPERTIES, call);
    if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
        refuse("the queue runs out of order, and a stream needs an in-order one");
    }
    const ContextState& owner = Access::state(context);
    const bool timed = owner.times_queue(options) && owner.quirks.can_time &&
                       (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
    auto state = std::make_shared<StreamState>(context, options,
                                               std::make_shared<OpenClQueue>(owner, handle, timed));
    state->caller_has_queue = true;
    return Access::stream(std::move(state));
}

Event wrap(cl_event event) {
    if (event == nullptr) {
        refuse("the event is null");
    }
    const cl::Event handle{event, true};
    // A user event has no queue.
    if (auto* queue = query<cl_command_queue>(handle, CL_EVENT_COMMAND_QUEUE, "clGetEventInfo")) {
        check(clFlush(queue), "clFlush");
    }
    return Access::event(
        std::make_shared<EventState>(nullptr, std::make_shared<OpenClMarker>(handle), ""));
}

Frame wrap(const Context& context, const FrameDesc& desc, std::span<const BufferPlane> planes) {
    check_plane_count(desc, planes.size());
    std::array<std::size_t, max_planes> extents{};
    for (std::size_t index = 0; index < planes.size(); ++index) {
        const auto& [offset, pitch, stride] = planes[index].layout;
        extents[index] = check_plane_spacing(desc, index, pitch, stride);
    }
    return wrap_planes(context, desc, [&](std::size_t index) {
        const std::size_t offset = planes[index].layout.offset_bytes;
        const std::size_t extent = extents[index];
        const BufferPtr buffer = adopt_buffer(context, planes[index].buffer);
        if (offset > buffer->size_bytes || extent > buffer->size_bytes - offset) {
            refuse(extent, " bytes at offset ", offset, " do not fit the buffer's ",
                   buffer->size_bytes);
        }
        return FramePlane{buffer, planes[index].layout};
    });
}

Frame wrap_images(const Context& context, const FrameDesc& desc, std::span<const cl_mem> images) {
    if (desc.count != 1) {
        refuse("images hold one picture, and the count is ", desc.count, "; use a span of frames");
    }
    check_plane_count(desc, images.size());
    return wrap_planes(context, desc, [&](std::size_t index) {
        const auto [buffer, row_bytes, rows] = adopt_image(context, images[index]);
        const std::size_t pixel_bytes = to_size(element_bytes(format_info(desc.format), index));
        if (pixel_bytes % buffer->image_pixel_bytes != 0) {
            refuse("the image's elements of ", buffer->image_pixel_bytes,
                   " bytes do not divide the plane's pixels of ", pixel_bytes);
        }
        const PlaneSize size = plane_size(desc, index);
        if (row_bytes < size.row_bytes || rows < to_size(size.rows)) {
            refuse("the image has ", rows, " rows of ", row_bytes, " bytes, and ", to_string(desc),
                   " needs ", size.rows, " of ", size.row_bytes);
        }
        return FramePlane{buffer, {.pitch_bytes = row_bytes}};
    });
}

cl_device_id native(const Device& device) noexcept {
    return device_id(device);
}

cl_context native(const Context& context) noexcept {
    return Access::state(context).handle();
}

cl_command_queue native(const Stream& stream) {
    check_is_opencl(stream.context());
    StreamState& state = Access::state(stream);
    const std::lock_guard lock{state.mutex};
    state.close_latest();
    state.caller_has_queue = true;
    return dynamic_cast<OpenClQueue&>(*state.queue).handle();
}

cl_event native(const Event& event) {
    EventState* state = Access::state(event);
    const auto* own =
        state != nullptr ? dynamic_cast<const OpenClMarker*>(&state->last()) : nullptr;
    if (state != nullptr && own == nullptr) {
        refuse("the event is of a context that launches through CUDA");
    }
    return own != nullptr ? own->event() : nullptr;
}

cl_mem native(const Frame& frame, int plane) {
    check_is_opencl(frame.context());
    check_plane_index(frame.desc(), plane);
    return Access::planes(frame)[to_size(plane)].buffer->object();
}

cl_mem native(const AnyBuffer& buffer) {
    check_is_opencl(buffer.context());
    return Access::state(buffer).given_away().object();
}

} // namespace clframe::opencl
