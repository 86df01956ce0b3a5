#pragma once

// Turning spans of frames into as few launches as possible.

#include <clframe/frame.hpp>

#include <optional>
#include <span>
#include <vector>

namespace clframe::detail {

/// The frames of one launch.
struct Operands {
    Frame source;
    Frame destination;
    std::optional<Frame> second{};
};

/// Matches the frames by index; `seconds` is empty or as long as the others. Neighbours that are
/// single pictures, alike, and evenly spaced in the same buffers on every side are joined.
///
/// Throws InvalidArgument if the spans differ in length.
std::vector<Operands> join_spans(std::span<const Frame> sources,
                                 std::span<const Frame> destinations,
                                 std::span<const Frame> seconds = {});

/// Throws InvalidArgument if a destination overlaps what another launch reads.
void check_independent(std::span<const Operands> launches);

} // namespace clframe::detail
