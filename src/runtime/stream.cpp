#include "runtime/context_state.hpp"
#include "runtime/stream_state.hpp"
#include "util/text.hpp"

namespace clframe {
namespace {

using detail::Access;
using detail::check;

constexpr detail::EnumNames<Shape, 4> shapes{"kernel shape",
                                             {"automatic", "general", "gpu", "cpu"}};

Shape resolve(Shape shape, const Device& device) {
    shapes.check(shape);
    const std::string from_environment = detail::environment("CLFRAME_SHAPE");
    if (shape == Shape::automatic && !from_environment.empty()) {
        shape = parse_shape(from_environment);
    }
    if (shape != Shape::automatic) {
        return shape;
    }
    return device.type == DeviceType::cpu ? Shape::cpu : Shape::gpu;
}

} // namespace

std::string_view to_string(Shape shape) {
    return shapes.name(shape);
}

Shape parse_shape(std::string_view name) {
    return shapes.parse(name);
}

detail::StreamState::StreamState(const Context& owner, const StreamOptions& options)
    : context{owner}, shape{resolve(options.shape, owner.device())},
      timed{options.timings && Access::state(owner).quirks.can_time} {
    const ContextState& state = Access::state(context);
    const cl_command_queue_properties properties = timed ? CL_QUEUE_PROFILING_ENABLE : 0;
    cl_int status = CL_SUCCESS;
    queue = cl::CommandQueue{state.handle, state.device_handle, properties, &status};
    check(status, "clCreateCommandQueue");
}

detail::StreamState::~StreamState() {
    queue.finish();
}

void detail::StreamState::release_finished() {
    cl_int status = CL_QUEUED;
    while (!held.empty() &&
           held.front().until.getInfo(CL_EVENT_COMMAND_EXECUTION_STATUS, &status) == CL_SUCCESS &&
           status <= CL_COMPLETE) {
        held.pop_front();
    }
}

Stream::Stream(const Context& context, const StreamOptions& options)
    : state_{std::make_shared<detail::StreamState>(context, options)} {}

const Context& Stream::context() const noexcept {
    return state_->context;
}

Shape Stream::shape() const noexcept {
    return state_->shape;
}

void Stream::wait(const Event& event) const {
    auto* command = static_cast<cl_event>(Access::last_command(event));
    if (command == nullptr) {
        return;
    }
    auto* owner =
        detail::query<cl_context>(cl::Event{command, true}, CL_EVENT_CONTEXT, "clGetEventInfo");
    if (owner != Access::state(context()).handle()) {
        event.wait();
        return;
    }
    check(clEnqueueBarrierWithWaitList(state_->queue(), 1, &command, nullptr),
          "clEnqueueBarrierWithWaitList");
}

void Stream::finish() const {
    check(state_->queue.finish(), "clFinish");
    const std::lock_guard lock{state_->mutex};
    state_->release_finished();
}

} // namespace clframe
