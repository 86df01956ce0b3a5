#include "frame/region_tree.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace clframe::detail {
namespace {

using Entry = RegionTree::Entry;

bool may_overlap(const Region& a, const Region& b) {
    if (a.end <= b.begin || b.end <= a.begin) {
        return false;
    }
    const auto meet = [&](std::size_t a_shift, std::size_t b_shift) {
        return a.first_column + a_shift < b.end_column + b_shift &&
               b.first_column + b_shift < a.end_column + a_shift;
    };
    const std::size_t pitch = a.pitch_bytes;
    return pitch == 0 || pitch != b.pitch_bytes || meet(0, 0) || meet(pitch, 0) || meet(0, pitch);
}

Region bound_of(std::span<const Entry> entries) {
    Region bound = entries[0].region;
    for (const auto& [region, label] : entries) {
        bound = {std::min(bound.begin, region.begin), std::max(bound.end, region.end),
                 bound.pitch_bytes == region.pitch_bytes ? bound.pitch_bytes : 0,
                 std::min(bound.first_column, region.first_column),
                 std::max(bound.end_column, region.end_column)};
    }
    return bound;
}

/// Whether more of the entries fit across their bound than down it.
bool spreads_across(std::span<const Entry> entries, const Region& bound) {
    if (bound.pitch_bytes == 0 || bound.begin.first != bound.end.first) {
        return false;
    }
    const auto width = [](const Region& region) {
        return static_cast<double>(region.end_column - region.first_column);
    };
    const auto length = [](const Region& region) {
        return static_cast<double>(region.end.second - region.begin.second);
    };
    double widths = 0;
    double lengths = 0;
    for (const auto& [region, label] : entries) {
        widths += width(region);
        lengths += length(region);
    }
    return width(bound) / widths > length(bound) / lengths;
}

} // namespace

RegionTree::RegionTree(std::vector<Entry> entries)
    : entries_{std::move(entries)}, bounds_(entries_.size()) {
    arrange(0, entries_.size());
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves the range
void RegionTree::arrange(std::size_t first, std::size_t end) {
    if (first == end) {
        return;
    }
    const std::span range = std::span{entries_}.subspan(first, end - first);
    const std::size_t middle = std::midpoint(first, end);
    bounds_[middle] = bound_of(range);
    const bool across = spreads_across(range, bounds_[middle]);
    std::ranges::nth_element(
        range, range.begin() + static_cast<std::ptrdiff_t>(middle - first), {},
        [across](const Entry& entry) {
            return std::pair{across ? entry.region.first_column : 0, entry.region.begin};
        });
    arrange(first, middle);
    arrange(middle + 1, end);
}

void RegionTree::search(const Region& region, const std::function<void(std::size_t)>& found) const {
    search(0, entries_.size(), region, found);
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves the range
void RegionTree::search(std::size_t first, std::size_t end, const Region& region,
                        const std::function<void(std::size_t)>& found) const {
    const std::size_t middle = std::midpoint(first, end);
    if (first == end || !may_overlap(bounds_[middle], region)) {
        return;
    }
    if (may_overlap(entries_[middle].region, region)) {
        found(entries_[middle].label);
    }
    search(first, middle, region, found);
    search(middle + 1, end, region, found);
}

} // namespace clframe::detail
