#include "runtime/queue/spent_callbacks.hpp"

#include <algorithm>
#include <chrono>

namespace clframe::detail {
namespace {

constexpr std::chrono::seconds patience{1};

} // namespace

void SpentCallbacks::destroy(std::unique_ptr<Callback> callback) noexcept {
    // If no thread can be started, a leak is the lesser harm.
    Callback* spent = callback.release();
    try {
        const std::lock_guard lock{mutex_};
        const std::uint64_t number = next_number_++;
        std::thread thread{&SpentCallbacks::destroy_here, shared_from_this(), number, spent};
        const std::thread::id id = thread.get_id();
        thread.detach();
        under_way_.emplace(number, id);
    } catch (const std::exception&) {
        // It must not unwind through the driver, and has nobody to go to.
    }
}

void SpentCallbacks::destroy_here(std::uint64_t number, Callback* callback) {
    delete callback;
    const std::lock_guard lock{mutex_};
    under_way_.erase(number);
    changed_.notify_all();
}

void SpentCallbacks::settle() noexcept {
    std::unique_lock lock{mutex_};
    if (under_way_.empty()) {
        return;
    }
    const auto is_awaited = [end = next_number_](const auto& entry) {
        return entry.first < end && entry.second != std::this_thread::get_id();
    };
    changed_.wait_for(lock, patience, [&] { return std::ranges::none_of(under_way_, is_awaited); });
    std::erase_if(under_way_, is_awaited);
}

} // namespace clframe::detail
