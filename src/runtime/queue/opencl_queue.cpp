#include "runtime/queue/opencl_queue.hpp"

namespace clframe::detail {

namespace {

using EndFunction = std::function<void(bool)>;

void CL_CALLBACK on_event(cl_event /*event*/, cl_int status, void* data) {
    (*std::unique_ptr<EndFunction>{static_cast<EndFunction*>(data)})(status == CL_COMPLETE);
}

const cl::Event& event_of(const Marker& marker) {
    return dynamic_cast<const OpenClMarker&>(marker).event;
}

cl::NDRange range_of(const std::array<LaunchSize::Count, 3>& sides) {
    return {sides[0], sides[1], sides[2]};
}

} // namespace

bool OpenClMarker::ready() const {
    const auto status = query<cl_int>(event, CL_EVENT_COMMAND_EXECUTION_STATUS, "clGetEventInfo");
    if (status < 0) {
        throw_driver_error(status, "an enqueued command");
    }
    return status == CL_COMPLETE;
}

void OpenClMarker::wait() const {
    const cl_int status = event.wait();
    // The command's own error says more than the wait's.
    if (status == CL_SUCCESS || status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) {
        (void)ready();
    }
    check(status, "clWaitForEvents");
}

bool OpenClMarker::has_ended() const noexcept {
    cl_int status = CL_QUEUED;
    return event.getInfo(CL_EVENT_COMMAND_EXECUTION_STATUS, &status) == CL_SUCCESS &&
           status <= CL_COMPLETE;
}

std::optional<Timing> OpenClMarker::timing_from(const Marker& first) const {
    const auto time_of = [&](const cl::Event& command,
                             cl_profiling_info stage) -> std::optional<std::chrono::nanoseconds> {
        cl_ulong time = 0;
        const cl_int status = command.getProfilingInfo(stage, &time);
        if (status == CL_PROFILING_INFO_NOT_AVAILABLE) {
            return std::nullopt;
        }
        check(status, "clGetEventProfilingInfo");
        return std::chrono::nanoseconds{
            static_cast<std::chrono::nanoseconds::rep>(time * tick_.nanoseconds / tick_.divisor)};
    };
    const auto queued = time_of(event_of(first), CL_PROFILING_COMMAND_QUEUED);
    const auto submitted = time_of(event_of(first), CL_PROFILING_COMMAND_SUBMIT);
    const auto started = time_of(event_of(first), CL_PROFILING_COMMAND_START);
    const auto ended = time_of(event, CL_PROFILING_COMMAND_END);
    if (!queued || !submitted || !started || !ended || *ended < *started) {
        return std::nullopt;
    }
    return Timing{*queued, *submitted, *started, *ended};
}

void OpenClMarker::on_end(EndFunction function) const {
    auto owned = std::make_unique<EndFunction>(std::move(function));
    check(clSetEventCallback(event(), CL_COMPLETE, on_event, owned.get()), "clSetEventCallback");
    (void)owned.release(); // on_event frees it
}

void OpenClArguments::add(const RawBuffer* buffer) {
    cl_mem memory = buffer != nullptr ? buffer->handle() : nullptr;
    add_bytes(std::as_bytes(std::span{&memory, 1}));
}

void OpenClArguments::add_bytes(std::span<const std::byte> value) {
    set_next(value.size(), value.data());
}

void OpenClArguments::set_next(std::size_t size_bytes, const void* value) {
    const cl_int status = kernel_.handle.setArg(static_cast<cl_uint>(size_), size_bytes, value);
    if (status != CL_SUCCESS) {
        throw_driver_error(status, "clSetKernelArg for parameter " + std::to_string(size_));
    }
    ++size_;
}

OpenClQueue::OpenClQueue(const ContextState& context, cl::CommandQueue own, bool timed)
    : Queue{timed}, handle{std::move(own)}, context_{context.handle()}, tick_{context.quirks.tick},
      copies_rectangles_{context.quirks.copies_rectangles} {}

void OpenClQueue::launch(Commands& commands, BuiltKernel& kernel, const LaunchSize& size,
                         const AddArguments& add_arguments, bool may_be_last) {
    const bool is_marked = may_be_last || (is_timed && !commands.are_pending);
    cl::Event done;
    const std::lock_guard lock{kernel.in_use};
    OpenClArguments arguments{kernel};
    add_arguments(arguments);
    check(handle.enqueueNDRangeKernel(kernel.handle, cl::NullRange, range_of(size.items),
                                      size.group ? range_of(*size.group) : cl::NullRange, nullptr,
                                      is_marked ? &done : nullptr),
          "clEnqueueNDRangeKernel");
    commands.add(is_marked ? std::make_shared<OpenClMarker>(std::move(done), tick_) : nullptr);
}

void OpenClQueue::copy(Commands& commands, const RowTransfer& rows) {
    const bool to_device = rows.direction == Direction::to_device;
    const cl::Buffer& buffer = rows.buffer->handle;
    const auto linear = [&](std::size_t row, std::size_t bytes) {
        const std::size_t offset = rows.buffer_offset_bytes + row * rows.buffer_pitch_bytes;
        std::byte* data = rows.host + row * rows.host_pitch_bytes;
        const auto enqueue = [&](auto& queue, cl::Event* done) {
            return to_device ? queue.enqueueWriteBuffer(buffer, CL_FALSE, offset, bytes, data,
                                                        nullptr, done)
                             : queue.enqueueReadBuffer(buffer, CL_FALSE, offset, bytes, data,
                                                       nullptr, done);
        };
        command(commands, to_device ? "clEnqueueWriteBuffer" : "clEnqueueReadBuffer", enqueue);
    };
    if (rows.is_contiguous()) {
        linear(0, rows.row_bytes * rows.rows);
        return;
    }

    // A driver may want the last row's whole pitch inside the buffer; then that row goes alone.
    const std::size_t pitch = rows.buffer_pitch_bytes;
    const bool fits = rows.buffer_offset_bytes + rows.rows * pitch <= rows.buffer->size_bytes;
    const std::size_t together = copies_rectangles_ ? rows.rows - (fits ? 0 : 1) : 0;
    // In rows as well as bytes: NVIDIA 580 goes wrong where the bytes alone pass 4 GiB.
    const std::array<std::size_t, 3> origin{rows.buffer_offset_bytes % pitch,
                                            rows.buffer_offset_bytes / pitch, 0};
    const std::array<std::size_t, 3> region{rows.row_bytes, together, 1};
    const auto enqueue = [&](auto& queue, cl::Event* done) {
        return to_device ? queue.enqueueWriteBufferRect(buffer, CL_FALSE, origin, {}, region, pitch,
                                                        0, rows.host_pitch_bytes, 0, rows.host,
                                                        nullptr, done)
                         : queue.enqueueReadBufferRect(buffer, CL_FALSE, origin, {}, region, pitch,
                                                       0, rows.host_pitch_bytes, 0, rows.host,
                                                       nullptr, done);
    };
    if (together != 0) {
        command(commands, to_device ? "clEnqueueWriteBufferRect" : "clEnqueueReadBufferRect",
                enqueue);
    }
    for (std::size_t row = together; row < rows.rows; ++row) {
        linear(row, rows.row_bytes);
    }
}

MarkerPtr OpenClQueue::mark() {
    cl::Event done;
    check(handle.enqueueMarkerWithWaitList(nullptr, &done), "clEnqueueMarkerWithWaitList");
    return std::make_shared<OpenClMarker>(std::move(done), tick_);
}

bool OpenClQueue::can_wait_for(const Marker& marker) const {
    const auto* own = dynamic_cast<const OpenClMarker*>(&marker);
    return own != nullptr &&
           query<cl_context>(own->event, CL_EVENT_CONTEXT, "clGetEventInfo") == context_;
}

void OpenClQueue::wait_for(const Marker& marker) {
    check(clEnqueueBarrierWithWaitList(handle(), 1, &event_of(marker)(), nullptr),
          "clEnqueueBarrierWithWaitList");
}

std::byte* OpenClQueue::map(const RawBuffer& buffer, std::size_t begin, std::size_t end,
                            bool writes) {
    if (buffer.mirrored != nullptr) {
        check(handle.enqueueReadBuffer(buffer.handle, CL_TRUE, begin, end - begin,
                                       buffer.mirrored + begin),
              "clEnqueueReadBuffer");
        return buffer.mirrored + begin;
    }
    cl_int status = CL_SUCCESS;
    void* data = handle.enqueueMapBuffer(buffer.handle, CL_TRUE,
                                         writes ? CL_MAP_READ | CL_MAP_WRITE : CL_MAP_READ, begin,
                                         end - begin, nullptr, nullptr, &status);
    check(status, "clEnqueueMapBuffer");
    return static_cast<std::byte*>(data);
}

void OpenClQueue::unmap(const RawBuffer& buffer, std::size_t begin, std::size_t end, bool writes,
                        std::byte* data) {
    if (buffer.mirrored != nullptr) {
        check(writes ? handle.enqueueWriteBuffer(buffer.handle, CL_TRUE, begin, end - begin, data)
                     : CL_SUCCESS,
              "clEnqueueWriteBuffer");
        return;
    }
    cl::Event unmapped;
    const cl_int status = handle.enqueueUnmapMemObject(buffer.handle, data, nullptr, &unmapped);
    if (status != CL_SUCCESS || unmapped.wait() != CL_SUCCESS) {
        const cl_int waited = handle.finish();
        check(status != CL_SUCCESS ? status : waited, "clEnqueueUnmapMemObject");
    }
}

void OpenClQueue::flush() {
    check(handle.flush(), "clFlush");
}

void OpenClQueue::finish() {
    check(handle.finish(), "clFinish");
}

} // namespace clframe::detail
