#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>

namespace clframe::detail {

/// Keeps the `Capacity` most recently used values. Threads may share it.
///
/// Values that have a `bytes()` are also limited to 32 MiB together, apart from the newest.
template <typename Key, typename Value, std::size_t Capacity>
class RecentCache {
public:
    /// `make` runs outside the lock, so a slow one holds up no other key. `key` is anything that a
    /// Key can be compared with and made from.
    template <typename Lookup, typename Make>
    std::shared_ptr<const Value> obtain(const Lookup& key, const Make& make) {
        std::unique_lock lock{mutex_};
        const auto found =
            std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.key == key; });
        if (found != entries_.end()) {
            entries_.splice(entries_.begin(), entries_, found);
            return found->value;
        }
        lock.unlock();
        auto value = std::make_shared<const Value>(make());
        lock.lock();
        entries_.push_front({Key{key}, value});
        bytes_ += bytes_of(*value);
        while (entries_.size() > Capacity || (bytes_ > most_bytes && entries_.size() > 1)) {
            bytes_ -= bytes_of(*entries_.back().value);
            entries_.pop_back();
        }
        return value;
    }

    void clear() {
        const std::lock_guard lock{mutex_};
        entries_.clear();
        bytes_ = 0;
    }

private:
    static constexpr std::size_t most_bytes = std::size_t{32} << 20U;

    static std::size_t bytes_of([[maybe_unused]] const Value& value) {
        if constexpr (requires { value.bytes(); }) {
            return value.bytes();
        } else {
            return 0;
        }
    }

    struct Entry {
        Key key;
        std::shared_ptr<const Value> value;
    };

    std::mutex mutex_;
    std::list<Entry> entries_;
    std::size_t bytes_ = 0;
};

} // namespace clframe::detail
