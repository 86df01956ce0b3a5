#pragma once

// Turning spans of frames into as few batches as possible, and checking those against each other.

#include <clframe/frame.hpp>

#include "frame/region_tree.hpp"

#include <optional>
#include <span>
#include <vector>

namespace clframe::detail {

/// Evenly spaced pictures on every side.
struct JoinedFrames {
    Frame source;
    Frame destination;
    std::optional<Frame> second{};
    std::optional<Frame> third{};
};

/// Throws InvalidArgument if the spans differ in length.
void check_same_length(std::span<const Frame> sources, std::span<const Frame> destinations);

/// Matches the frames by index; the last two spans are empty or as long as the others.
/// Neighbours that are single pictures, alike, and evenly spaced in the same buffers on every side
/// are joined.
std::vector<JoinedFrames> join_spans(std::span<const Frame> sources,
                                     std::span<const Frame> destinations,
                                     std::span<const Frame> seconds = {},
                                     std::span<const Frame> thirds = {});

/// What a span writes. It refers to the batches.
class Destinations {
public:
    explicit Destinations(std::span<const JoinedFrames> batches);

    /// Throws InvalidArgument if one overlaps what is read for another. `mask` may be null.
    void check_unread(const Frame* mask) const;

    [[nodiscard]] bool overlap_each_other() const;

private:
    [[nodiscard]] bool overlap_another(const Frame& frame, std::size_t own) const;

    std::span<const JoinedFrames> batches_;
    RegionTree regions_;
};

/// A quick proof that the pairs of spans are independent, as those of separate frames are: no
/// destination shares an allocation with anything of another pair, or with the mask.
bool have_own_allocations(std::span<const Frame> destinations,
                          std::initializer_list<std::span<const Frame>> sources, const Frame* mask);

} // namespace clframe::detail
