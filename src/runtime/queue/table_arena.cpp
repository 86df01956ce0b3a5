#include "runtime/queue/table_arena.hpp"

#include "util/integers.hpp"

#include <algorithm>
#include <utility>

namespace clframe::detail {
namespace {

/// Those of a thousand boxes.
constexpr std::size_t least_bytes = std::size_t{16} << 20U;
constexpr std::size_t most_item_tables = 64;
constexpr std::size_t alignment_words = 32;

} // namespace

std::size_t TableArena::room_for(std::size_t words) {
    return round_up(words, alignment_words);
}

std::optional<int> TableArena::find(const SharedWords& table) const {
    const auto found = tables_.find(table.get());
    return found != tables_.end() ? std::optional{found->second.at} : std::nullopt;
}

std::optional<int> TableArena::find_items(const Words& items) const {
    const auto found = std::ranges::find_if(
        item_tables_, [&](const Resident& resident) { return *resident.words == items; });
    return found != item_tables_.end() ? std::optional{found->at} : std::nullopt;
}

bool TableArena::has_room(std::size_t words) const {
    return buffer_ && (used_words_ + words) * sizeof(std::int32_t) <= buffer_->size_bytes;
}

void TableArena::start_over(const Context& context, std::size_t words) {
    tables_.clear();
    item_tables_.clear();
    used_words_ = 0;
    if (!has_room(words)) {
        const std::size_t bytes = words * sizeof(std::int32_t);
        const auto roomy = std::min<std::uint64_t>(std::max(2 * bytes, least_bytes),
                                                   context.device().max_allocation_bytes);
        buffer_ = allocate_buffer(context, std::max(bytes, static_cast<std::size_t>(roomy)));
    }
}

int TableArena::take(std::size_t words) {
    return static_cast<int>(std::exchange(used_words_, used_words_ + room_for(words)));
}

void TableArena::remember(const SharedWords& table, int at) {
    tables_.emplace(table.get(), Resident{table, at});
}

void TableArena::remember_items(const SharedWords& items, int at) {
    if (item_tables_.size() == most_item_tables) {
        item_tables_.pop_back();
    }
    item_tables_.push_front({items, at});
}

} // namespace clframe::detail
