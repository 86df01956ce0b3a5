#pragma once

// Questions about where frames lie.

#include <clframe/frame.hpp>
#include <clframe/stream.hpp>

#include <span>
#include <string_view>
#include <vector>

namespace clframe::detail {

/// Whether the frames have a byte in common. Exact, so views side by side do not overlap.
bool overlap(const Frame& a, const Frame& b);

/// The largest power of two, up to 16, that divides the address of every row.
std::size_t row_alignment(const Frame& frame);

/// Whether every row starts on a multiple of `block_bytes`, and can be read in whole blocks without
/// leaving its buffer.
bool readable_in_blocks(const Frame& frame, std::size_t block_bytes);

struct FramePair {
    Frame source;
    Frame destination;
};

/// Pairs the frames by index. Neighbours that are single pictures, alike, and evenly spaced in the
/// same buffers on both sides become one pair, unless one would then read what another writes.
/// Throws InvalidArgument if the spans differ in length.
std::vector<FramePair> join_runs(std::span<const Frame> sources,
                                 std::span<const Frame> destinations);

/// Throws InvalidArgument if the frame belongs to another context. `role` names it.
void check_context(const Stream& stream, const Frame& frame, std::string_view role);

/// Throws InvalidArgument unless kernels on this stream may read `source` and write `destination`.
void check_kernel_access(const Stream& stream, const Frame& source, const Frame& destination);

} // namespace clframe::detail
