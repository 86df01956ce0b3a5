#include <clframe/event.hpp>

#include "runtime/queue/event_state.hpp"
#include <clframe/fork.hpp>

#include <memory>
#include <utility>

namespace clframe {
namespace {

using detail::Callback;

struct Registration {
    std::unique_ptr<Callback> callback;
    std::shared_ptr<detail::SpentCallbacks> spent;
};

std::optional<std::chrono::nanoseconds> time_of(cl_event command, cl_profiling_info stage,
                                                detail::Tick tick) {
    cl_ulong time = 0;
    const cl_int status = clGetEventProfilingInfo(command, stage, sizeof time, &time, nullptr);
    if (status == CL_PROFILING_INFO_NOT_AVAILABLE) {
        return std::nullopt;
    }
    detail::check(status, "clGetEventProfilingInfo");
    return std::chrono::nanoseconds{
        static_cast<std::chrono::nanoseconds::rep>(time * tick.nanoseconds / tick.divisor)};
}

void run_callback(const Callback& callback, bool succeeded) noexcept {
    try {
        callback(succeeded);
    } catch (...) {
        // An exception must not unwind through the driver, and has nobody to go to.
    }
}

void CL_CALLBACK on_event(cl_event /*event*/, cl_int status, void* data) {
    const std::unique_ptr<Registration> registration{static_cast<Registration*>(data)};
    run_callback(*registration->callback, status == CL_COMPLETE);
    registration->spent->destroy(std::move(registration->callback));
}

} // namespace

cl_event detail::EventState::last() {
    check_not_forked();
    const std::lock_guard lock{marking_};
    used_ = true;
    if (unmarked_) {
        if (last_() == nullptr) {
            check(unmarked_->enqueueMarkerWithWaitList(nullptr, &last_),
                  "clEnqueueMarkerWithWaitList");
        }
        check(unmarked_->flush(), "clFlush");
        unmarked_.reset();
    }
    return last_();
}

std::string_view Event::kernel() const noexcept {
    return state_ ? state_->kernel() : std::string_view{};
}

void Event::wait() const {
    if (state_) {
        cl_event last = state_->last();
        const cl_int status = clWaitForEvents(1, &last);
        state_->spent()->settle();
        // The command's own error says more than the wait's.
        if (status == CL_SUCCESS || status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) {
            (void)ready();
        }
        detail::check(status, "clWaitForEvents");
    }
}

bool Event::ready() const {
    cl_int status = CL_COMPLETE;
    if (state_) {
        detail::check(clGetEventInfo(state_->last(), CL_EVENT_COMMAND_EXECUTION_STATUS,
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
    const std::optional<detail::Tick> tick = state_ ? state_->tick() : std::nullopt;
    if (!tick) {
        return std::nullopt;
    }
    cl_event first = state_->first();
    const auto queued = time_of(first, CL_PROFILING_COMMAND_QUEUED, *tick);
    const auto submitted = time_of(first, CL_PROFILING_COMMAND_SUBMIT, *tick);
    const auto started = time_of(first, CL_PROFILING_COMMAND_START, *tick);
    const auto ended = time_of(state_->last(), CL_PROFILING_COMMAND_END, *tick);
    if (!queued || !submitted || !started || !ended || *ended < *started) {
        return std::nullopt;
    }
    return Timing{*queued, *submitted, *started, *ended};
}

void Event::on_complete(Callback callback) const {
    if (!state_) {
        run_callback(callback, true);
        return;
    }
    auto owned = std::make_unique<Registration>(
        Registration{std::make_unique<Callback>(std::move(callback)), state_->spent()});
    detail::check(clSetEventCallback(state_->last(), CL_COMPLETE, on_event, owned.get()),
                  "clSetEventCallback");
    (void)owned.release(); // on_event frees it
}

} // namespace clframe
