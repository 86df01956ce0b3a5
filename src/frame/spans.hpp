#pragma once

// Turning spans of frames into as few batches as possible, and checking those against each other.

#include <clframe/frame.hpp>

#include "frame/region_tree.hpp"

#include <optional>
#include <span>
#include <vector>

namespace clframe::detail {

/// Evenly spaced pictures on every side.
struct Batch {
    Frame source;
    Frame destination;
    std::optional<Frame> second{};
};

/// Throws InvalidArgument if the spans differ in length.
void check_same_length(std::span<const Frame> sources, std::span<const Frame> destinations);

/// Matches the frames by index; `seconds` is empty or as long as the others. Neighbours that are
/// single pictures, alike, and evenly spaced in the same buffers on every side are joined.
std::vector<Batch> join_spans(std::span<const Frame> sources, std::span<const Frame> destinations,
                              std::span<const Frame> seconds = {});

/// What a span writes. It refers to the batches.
class Destinations {
public:
    explicit Destinations(std::span<const Batch> batches);

    /// Throws InvalidArgument if one overlaps what is read for another. `mask` may be null.
    void check_unread(const Frame* mask) const;

    [[nodiscard]] bool overlap_each_other() const;

private:
    [[nodiscard]] bool overlap_another(const Frame& frame, std::size_t own) const;

    std::span<const Batch> batches_;
    RegionTree regions_;
};

} // namespace clframe::detail
