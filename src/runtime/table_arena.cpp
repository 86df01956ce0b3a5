#include "runtime/table_arena.hpp"

#include "util/integers.hpp"

#include <algorithm>

namespace clframe::detail {
namespace {

/// Several hundred boxes of a 1080p frame.
constexpr std::size_t least_bytes = std::size_t{16} << 20U;
constexpr std::size_t most_residents = 64;
constexpr std::size_t alignment_words = 16;

} // namespace

std::optional<TablePlace> TableArena::find(const SharedWords& words) const {
    const auto found = std::ranges::find(residents_, words, &Resident::words);
    if (found == residents_.end()) {
        return std::nullopt;
    }
    return TablePlace{buffer_.get(), found->at};
}

TablePlace TableArena::reserve(const Context& context, std::size_t words) {
    const std::size_t rounded = round_up(words, alignment_words);
    const std::size_t bytes = rounded * sizeof(std::int32_t);
    const std::size_t capacity = buffer_ ? buffer_->size_bytes : 0;
    if (used_words_ * sizeof(std::int32_t) + bytes > capacity) {
        residents_.clear();
        used_words_ = 0;
    }
    if (bytes > capacity) {
        const auto roomy = std::min<std::uint64_t>(std::max(2 * bytes, least_bytes),
                                                   context.device().max_allocation_bytes);
        buffer_ = allocate_buffer(context, std::max(bytes, static_cast<std::size_t>(roomy)));
    }
    const TablePlace place{buffer_.get(), static_cast<int>(used_words_)};
    used_words_ += rounded;
    return place;
}

void TableArena::remember(const SharedWords& words, const TablePlace& place) {
    if (residents_.size() == most_residents) {
        residents_.pop_back();
    }
    residents_.push_front({words, place.at});
}

} // namespace clframe::detail
