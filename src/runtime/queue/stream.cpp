#include "runtime/context_state.hpp"
#include "runtime/queue/stream_state.hpp"
#include "runtime/queue/submission.hpp"
#include "util/text.hpp"
#include <clframe/fork.hpp>

namespace clframe {
namespace {

using detail::Access;

/// A marker costs more than a launch's own event, so a stream that uses one event in a few makes
/// all.
constexpr int enough_dropped = 8;

Shape resolve(Shape shape, const detail::ContextState& context) {
    (void)to_string(shape);
    const std::string from_environment = detail::environment("CLFRAME_SHAPE");
    if (shape == Shape::automatic && !from_environment.empty()) {
        shape = parse_shape(from_environment);
    }
    if (shape != Shape::automatic) {
        return shape;
    }
    return context.device.type == DeviceType::cpu && context.quirks.runs_long_loops ? Shape::cpu
                                                                                    : Shape::gpu;
}

} // namespace

detail::StreamState::StreamState(const Context& owner, const StreamOptions& options, QueuePtr given)
    : context{owner}, shape{resolve(options.shape, Access::state(owner))},
      queue{given ? std::move(given) : Access::state(owner).create_queue(options)},
      has_timings{options.timings && queue->is_timed} {
    if (const auto& file = Access::state(owner).trace) {
        trace = std::make_shared<StreamTrace>(file);
    }
}

detail::StreamState::~StreamState() {
    if (is_forked()) {
        return;
    }
    try {
        close_latest();
    } catch (const Error&) {
        // The event tries again when it is used.
    }
    const TraceEntry call{"call", "end of the stream"};
    queue->drain();
    if (trace) {
        trace->add_call(call);
    }
    spent->settle();
}

void detail::StreamState::release_finished() {
    while (!held.empty() && held.front().until->has_ended()) {
        held.pop_front();
    }
}

void detail::StreamState::close_latest() {
    if (latest.use_count() > 1) {
        latest->last();
    }
    if (latest) {
        events_dropped = latest->was_used() ? 0 : std::min(events_dropped + 1, enough_dropped);
        latest.reset();
    }
}

void detail::StreamState::start_call() {
    close_latest();
    if (failure) {
        std::rethrow_exception(std::exchange(failure, nullptr));
    }
}

bool detail::StreamState::may_skip_events() const {
    return !queue->is_timed && !caller_has_queue && events_dropped == enough_dropped;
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
    if (Access::state(event) == nullptr) {
        return;
    }
    const detail::Marker& marker = Access::state(event)->last();
    if (!state_->queue->can_wait_for(marker)) {
        event.wait();
        return;
    }
    const std::lock_guard lock{state_->mutex};
    state_->start_call();
    state_->queue->wait_for(marker);
}

Event Stream::mark() const {
    detail::Submission submission{*this};
    submission.mark();
    return submission.finish();
}

void Stream::finish() const {
    const detail::TracedCall call{*this, "finish"};
    // A forked child may have inherited the lock.
    check_not_forked();
    std::unique_lock lock{state_->mutex};
    state_->start_call();
    lock.unlock();
    state_->queue->finish();
    state_->spent->settle();
    lock.lock();
    state_->release_finished();
}

} // namespace clframe
