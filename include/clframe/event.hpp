#pragma once

/// @file
/// Waiting for a call, and timing it.

#include <clframe/export.hpp>

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

namespace clframe {

namespace detail {
struct Access;
class EventState;
} // namespace detail

/// When a call's commands passed each stage, on the device's clock, whose zero is arbitrary.
struct Timing {
    std::chrono::nanoseconds queued{};    ///< The first command was enqueued.
    std::chrono::nanoseconds submitted{}; ///< The driver passed it to the device.
    std::chrono::nanoseconds started{};   ///< The device began it.
    std::chrono::nanoseconds ended{};     ///< The device finished the last command.

    /// The time on the device, without that in the queue.
    [[nodiscard]] std::chrono::nanoseconds duration() const noexcept { return ended - started; }
};

/// The completion of one call, spanning all of its commands.
///
/// Dropping an event neither waits nor cancels. Threads may share an event.
class CLFRAME_API Event {
public:
    /// An event that is ready and has no timing.
    Event() noexcept = default;

    /// Blocks until the work is done. Throws DriverError if it failed.
    void wait() const;

    /// Whether the work is done. Throws DriverError if it failed.
    [[nodiscard]] bool ready() const;

    /// Waits. Empty if the stream has timings off or the driver cannot time.
    [[nodiscard]] std::optional<Timing> timing() const;

    /// Calls `callback` once when the work has ended, perhaps at once, perhaps on a thread of the
    /// driver. It must return quickly and not call clframe; what it throws is dropped.
    ///
    /// It may hold anything, also the last copy of a stream: it is destroyed afterwards, on a
    /// thread that may block. Leave that to clframe, since destroying a stream or an event inside
    /// the call is calling clframe.
    void on_complete(std::function<void(bool succeeded)> callback) const;

    /// The name of the last kernel that the call launched; empty for a transfer. The name of
    /// one of your own kernels is valid while its context lives.
    [[nodiscard]] std::string_view kernel() const noexcept;

private:
    friend struct detail::Access;

    std::shared_ptr<detail::EventState> state_;
};

} // namespace clframe
