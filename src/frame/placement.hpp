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

/// Whether each pixel of one frame lies exactly on the same pixel of the other, in samples of one
/// size.
bool same_pixels(const Frame& a, const Frame& b);

/// Whether every sample's address is a multiple of its size.
bool samples_aligned(const Frame& frame);

/// The largest power of two, up to 16, that divides the address of every row.
std::size_t row_alignment(const Frame& frame);

/// Whether every row starts on a multiple of `block_bytes`, and can be read in whole blocks without
/// leaving its buffer.
bool readable_in_blocks(const Frame& frame, std::size_t block_bytes);

/// Whether the aligned 32-bit words that hold the frame's bytes all lie in its buffers.
bool readable_in_words(const Frame& frame);

struct FramePair {
    Frame source;
    Frame destination;
};

/// Pairs the frames by index. Neighbours that are single pictures, alike, and evenly spaced in the
/// same buffers on both sides become one pair.
/// Throws InvalidArgument if the spans differ in length.
std::vector<FramePair> join_runs(std::span<const Frame> sources,
                                 std::span<const Frame> destinations);

// The checks throw InvalidArgument; `role` names the frame.

void check_context(const Stream& stream, const Frame& frame, std::string_view role);

/// Kernels on this stream may read or write the frame.
void check_readable(const Stream& stream, const Frame& frame, std::string_view role);
void check_writable(const Stream& stream, const Frame& destination);
void check_kernel_access(const Stream& stream, const Frame& source, const Frame& destination);

void check_apart(const Frame& source, const Frame& destination);

/// No destination overlaps `read`, apart from that of the pair at index `own`.
void check_unwritten(const Frame& read, std::span<const FramePair> pairs, std::size_t own);

/// For an operation that works in place.
void check_apart_or_same(const Frame& source, const Frame& destination);

} // namespace clframe::detail
