#pragma once

// Turning spans of frames into as few batches as possible, and checking those against each other.

#include <clframe/frame.hpp>

#include <optional>
#include <span>
#include <vector>

namespace clframe::detail {

/// A call's destinations, and then what it reads. Each of those has no frames, one for each
/// destination, or one that they all share.
using Spans = std::array<std::span<const Frame>, 4>;

/// The frame that goes with a destination; null if there are none.
inline const Frame* frame_at(std::span<const Frame> span, std::size_t index) {
    return span.empty() ? nullptr : &span[span.size() > 1 ? index : 0];
}

/// Evenly spaced pictures on every side, in the order of Spans.
using JoinedFrames = std::array<std::optional<Frame>, 4>;

/// Neighbours that are single pictures, alike, and evenly spaced in the same buffers on every side
/// are joined.
std::vector<JoinedFrames> join_spans(const Spans& spans);

/// Throws InvalidArgument if a destination overlaps what is read for another. Otherwise returns
/// whether the destinations also lie apart from each other.
bool check_independent(std::span<const JoinedFrames> batches);

/// A quick proof that the pairs of spans are independent, as those of separate frames are: no
/// destination shares a buffer's memory with anything of another pair.
bool have_own_allocations(const Spans& spans);

} // namespace clframe::detail
