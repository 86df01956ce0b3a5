#pragma once

#include "runtime/queue/queue.hpp"
#include "runtime/queue/spent_callbacks.hpp"

#include <atomic>
#include <memory>
#include <mutex>
#include <string_view>

namespace clframe::detail {

/// What the copies of an Event share.
///
/// A driver's event adds half to the cost of a launch on NVIDIA, and most are never looked at. So a
/// call may end *unmarked*, with no event of the driver's. A marker is then enqueued as soon as the
/// Event is used, or its stream has more work while the Event still lives.
class EventState {
public:
    /// `first` is null for a call that is not timed.
    EventState(MarkerPtr first, MarkerPtr last, std::string_view kernel,
               std::shared_ptr<SpentCallbacks> spent = std::make_shared<SpentCallbacks>())
        : first_{std::move(first)}, last_{std::move(last)}, kernel_{kernel}, spent_{std::move(
                                                                                 spent)} {}

    EventState(QueuePtr unmarked, std::string_view kernel, std::shared_ptr<SpentCallbacks> spent)
        : unmarked_{std::move(unmarked)}, kernel_{kernel}, spent_{std::move(spent)} {}

    /// That which ends the call.
    const Marker& last();

    [[nodiscard]] const Marker* first() const { return first_.get(); }
    [[nodiscard]] bool was_used() const { return used_; }
    [[nodiscard]] std::string_view kernel() const { return kernel_; }
    [[nodiscard]] const std::shared_ptr<SpentCallbacks>& spent() const { return spent_; }

private:
    std::mutex marking_;
    QueuePtr unmarked_;
    MarkerPtr first_;
    MarkerPtr last_;
    std::atomic<bool> used_{false};
    std::string_view kernel_;
    std::shared_ptr<SpentCallbacks> spent_; ///< Its stream's, if it has one.
};

} // namespace clframe::detail
