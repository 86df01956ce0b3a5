#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string_view>

namespace clframe {

namespace detail {
struct Access;
} // namespace detail

/// When a call's commands passed each stage, on the device's clock, whose zero is arbitrary.
struct Timing {
    std::chrono::nanoseconds queued{};    ///< The first command was enqueued.
    std::chrono::nanoseconds submitted{}; ///< The driver passed it to the device.
    std::chrono::nanoseconds started{};   ///< The device began it.
    std::chrono::nanoseconds ended{};     ///< The device finished the last command.

    [[nodiscard]] std::chrono::nanoseconds duration() const noexcept { return ended - started; }
};

/// The completion of one call, spanning all of its commands.
///
/// Dropping an event neither waits nor cancels. Threads may share an event.
class Event {
public:
    /// An event that is ready and has no timing.
    Event() noexcept = default;
    Event(const Event& other) noexcept;
    Event(Event&& other) noexcept;
    Event& operator=(Event other) noexcept;
    ~Event();

    /// Blocks until the work is done. Throws DriverError if it failed.
    void wait() const;

    /// Whether the work is done. Throws DriverError if it failed.
    [[nodiscard]] bool ready() const;

    /// Waits. Empty if the stream has timings off or the driver cannot time.
    [[nodiscard]] std::optional<Timing> timing() const;

    /// Calls `callback` once when the work has ended, perhaps at once, perhaps on a thread of the
    /// driver. It must return quickly and not call clframe; what it throws is dropped.
    void on_complete(std::function<void(bool succeeded)> callback) const;

    /// The name of the last kernel that the call launched; empty for a transfer. The name of
    /// one of your own kernels is valid while its context lives.
    [[nodiscard]] std::string_view kernel() const noexcept { return kernel_; }

private:
    friend struct detail::Access;

    void swap(Event& other) noexcept;

    void* first_ = nullptr;
    void* last_ = nullptr;
    std::string_view kernel_;
    bool timed_ = false;
};

} // namespace clframe
