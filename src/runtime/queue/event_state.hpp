#pragma once

#include "runtime/device/quirks.hpp"
#include "runtime/opencl.hpp"
#include "runtime/queue/spent_callbacks.hpp"

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

namespace clframe::detail {

/// Releasing a copy of the handle itself would flush the queue.
using SharedQueue = std::shared_ptr<const cl::CommandQueue>;

/// What the copies of an Event share.
///
/// A driver's event adds half to the cost of a launch on NVIDIA, and most are never looked at. So a
/// call may end *unmarked*, with no event of the driver's. A marker is then enqueued as soon as the
/// Event is used, or its stream has more work while the Event still lives.
class EventState {
public:
    /// `first` is null if there is only one command. A call that is not timed has no `tick`.
    EventState(cl::Event first, cl::Event last, std::string_view kernel, std::optional<Tick> tick,
               std::shared_ptr<SpentCallbacks> spent = std::make_shared<SpentCallbacks>())
        : first_{std::move(first)}, last_{std::move(last)}, kernel_{kernel}, tick_{tick},
          spent_{std::move(spent)} {}

    EventState(SharedQueue unmarked, std::string_view kernel, std::shared_ptr<SpentCallbacks> spent)
        : unmarked_{std::move(unmarked)}, kernel_{kernel}, spent_{std::move(spent)} {}

    /// The event that ends the call.
    cl_event last();

    /// For a timed call.
    [[nodiscard]] cl_event first() const { return first_() != nullptr ? first_() : last_(); }

    [[nodiscard]] bool was_used() const { return used_; }
    [[nodiscard]] std::string_view kernel() const { return kernel_; }
    [[nodiscard]] std::optional<Tick> tick() const { return tick_; }
    [[nodiscard]] const std::shared_ptr<SpentCallbacks>& spent() const { return spent_; }

private:
    std::mutex marking_;
    SharedQueue unmarked_;
    cl::Event first_;
    cl::Event last_;
    std::atomic<bool> used_{false};
    std::string_view kernel_;
    std::optional<Tick> tick_;
    std::shared_ptr<SpentCallbacks> spent_; ///< Its stream's, if it has one.
};

} // namespace clframe::detail
