#pragma once

// Finding, among many pieces of memory, the few that another may overlap.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace clframe::detail {

/// A bound on the bytes of one plane of one picture, or of several.
///
/// Addresses keep apart pictures, and views above each other. Views side by side run through the
/// same addresses, and it takes their columns to keep them apart.
struct Region {
    /// The memory's owner, and an offset in it.
    using Address = std::pair<std::uintptr_t, std::size_t>;

    Address begin;
    Address end;
    std::size_t pitch_bytes;  ///< 0 for a bound on several pitches, which have no common columns.
    std::size_t first_column; ///< An offset modulo the pitch.
    std::size_t end_column;   ///< It passes the pitch if the rows wrap round.
};

/// A balanced tree of bounding regions. Building it takes n log n, and a search about log n.
class RegionTree {
public:
    struct Entry {
        Region region;
        std::size_t label;
    };

    explicit RegionTree(std::vector<Entry> entries);

    /// Calls `found` with the label of every entry that overlaps `region`, and perhaps of others.
    void search(const Region& region, const std::function<void(std::size_t)>& found) const;

private:
    void arrange(std::size_t first, std::size_t end);
    void search(std::size_t first, std::size_t end, const Region& region,
                const std::function<void(std::size_t)>& found) const;

    /// A subtree is a range of entries. Its root is the middle one, and its bound has that index.
    std::vector<Entry> entries_;
    std::vector<Region> bounds_;
};

} // namespace clframe::detail
