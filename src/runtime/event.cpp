#include <clframe/event.hpp>

#include "runtime/opencl.hpp"

#include <memory>
#include <utility>

namespace clframe {
namespace {

using Callback = std::function<void(bool)>;

cl_event handle(void* command) {
    return static_cast<cl_event>(command);
}

std::optional<std::chrono::nanoseconds> time_of(void* command, cl_profiling_info stage) {
    cl_ulong time = 0;
    const cl_int status =
        clGetEventProfilingInfo(handle(command), stage, sizeof time, &time, nullptr);
    if (status == CL_PROFILING_INFO_NOT_AVAILABLE) {
        return std::nullopt;
    }
    detail::check(status, "clGetEventProfilingInfo");
    return std::chrono::nanoseconds{static_cast<std::chrono::nanoseconds::rep>(time)};
}

void run_callback(const Callback& callback, bool succeeded) noexcept {
    try {
        callback(succeeded);
    } catch (...) {
        // An exception must not unwind through the driver, and has nobody to go to.
    }
}

void CL_CALLBACK on_event(cl_event /*event*/, cl_int status, void* data) {
    const std::unique_ptr<Callback> callback{static_cast<Callback*>(data)};
    run_callback(*callback, status == CL_COMPLETE);
}

} // namespace

Event::Event(const Event& other) noexcept
    : first_{other.first_}, last_{other.last_}, kernel_{other.kernel_}, timed_{other.timed_} {
    for (void* command : {first_, last_}) {
        if (command != nullptr) {
            clRetainEvent(handle(command));
        }
    }
}

Event::Event(Event&& other) noexcept {
    swap(other);
}

Event& Event::operator=(Event other) noexcept {
    swap(other);
    return *this;
}

Event::~Event() {
    for (void* command : {first_, last_}) {
        if (command != nullptr) {
            clReleaseEvent(handle(command));
        }
    }
}

void Event::swap(Event& other) noexcept {
    std::swap(first_, other.first_);
    std::swap(last_, other.last_);
    std::swap(kernel_, other.kernel_);
    std::swap(timed_, other.timed_);
}

void Event::wait() const {
    if (last_ != nullptr) {
        cl_event last = handle(last_);
        detail::check(clWaitForEvents(1, &last), "clWaitForEvents");
    }
}

bool Event::ready() const {
    cl_int status = CL_COMPLETE;
    if (last_ != nullptr) {
        detail::check(clGetEventInfo(handle(last_), CL_EVENT_COMMAND_EXECUTION_STATUS,
                                     sizeof status, &status, nullptr),
                      "clGetEventInfo");
    }
    if (status < 0) {
        detail::throw_driver_error(status, "an enqueued command");
    }
    return status == CL_COMPLETE;
}

std::optional<Timing> Event::timing() const {
    wait();
    if (!timed_) {
        return std::nullopt;
    }
    void* first = first_ != nullptr ? first_ : last_;
    const auto queued = time_of(first, CL_PROFILING_COMMAND_QUEUED);
    const auto submitted = time_of(first, CL_PROFILING_COMMAND_SUBMIT);
    const auto started = time_of(first, CL_PROFILING_COMMAND_START);
    const auto ended = time_of(last_, CL_PROFILING_COMMAND_END);
    if (!queued || !submitted || !started || !ended || *ended < *started) {
        return std::nullopt;
    }
    return Timing{*queued, *submitted, *started, *ended};
}

void Event::on_complete(Callback callback) const {
    if (last_ == nullptr) {
        run_callback(callback, true);
        return;
    }
    auto owned = std::make_unique<Callback>(std::move(callback));
    detail::check(clSetEventCallback(handle(last_), CL_COMPLETE, on_event, owned.get()),
                  "clSetEventCallback");
    (void)owned.release(); // on_event frees it
}

} // namespace clframe
