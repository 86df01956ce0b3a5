#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>

namespace clframe::detail {

/// Keeps the `Capacity` most recently used values. Threads may share it.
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
        if (entries_.size() > Capacity) {
            entries_.pop_back();
        }
        return value;
    }

    void clear() {
        const std::lock_guard lock{mutex_};
        entries_.clear();
    }

private:
    struct Entry {
        Key key;
        std::shared_ptr<const Value> value;
    };

    std::mutex mutex_;
    std::list<Entry> entries_;
};

} // namespace clframe::detail
