#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

namespace clframe::detail {

using Callback = std::function<void(bool succeeded)>;

/// Destroys the callbacks of one stream's events once they have run. Threads may share it.
///
/// A driver's thread cannot do that: the last copy of a stream, a pipeline or pinned memory waits
/// for the driver, which may also have locked the event. Nor can one thread do it for all, since
/// what one callback holds may be waiting for what another holds. So each gets a thread.
class SpentCallbacks : public std::enable_shared_from_this<SpentCallbacks> {
public:
    /// Returns at once.
    void destroy(std::unique_ptr<Callback> callback) noexcept;

    /// Waits for those that other threads are destroying now, so that the caller may free what
    /// their destructors use. They may in turn be waiting for the caller, so it gives up on them
    /// after a second.
    void settle() noexcept;

private:
    void destroy_here(std::uint64_t number, Callback* callback);

    std::mutex mutex_;
    std::condition_variable changed_;
    std::uint64_t next_number_ = 0;
    std::map<std::uint64_t, std::thread::id> under_way_;
};

} // namespace clframe::detail
