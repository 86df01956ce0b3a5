#pragma once

/// @file
/// From interlaced frames to progressive ones. docs/video.md defines the result.
///
///     const FrameDesc progressive = deinterlaced(frame.desc());
///     const Frame first{context, progressive};
///     const Frame second{context, progressive};
///     deinterlace(stream, frame, {previous, next}, first);
///     deinterlace(stream, frame, {previous, next}, second, {.second_field = true});

#include <clframe/transfer.hpp>

#include <optional>
#include <span>

namespace clframe {

/// The frames before and after one. The first frame of a clip has no previous, and the last no
/// next.
struct Neighbors {
    std::optional<Frame> previous{};
    std::optional<Frame> next{};
};

struct DeinterlaceOptions {
    /// The one that was taken first. Empty means the order of the source's tag, or the top field if
    /// that is `progressive`. With an unknown order, neighbours and `second_field` are refused.
    std::optional<Field> first_field{};
    bool second_field = false; ///< Makes the picture of the later field, and not the earlier.

    friend bool operator==(const DeinterlaceOptions&, const DeinterlaceOptions&) = default;
};

/// The destination that deinterlace() needs.
[[nodiscard]] inline FrameDesc deinterlaced(const FrameDesc& source) {
    return source.with_tags({.scan = Scan::progressive});
}

/// Keeps the rows of one field exactly, and makes the others. With a neighbour they adapt to
/// motion, so that what stands still comes back exactly. With none they come from that field alone.
///
/// The destination is progressive. Otherwise all frames must be described alike, with unsigned
/// samples of up to 16 bits, and none may overlap the destination. Each picture goes with those of
/// its index in the neighbours, which for a clip in one frame are views that start a picture
/// earlier and later.
CLFRAME_API Event deinterlace(const Stream& stream, const Frame& source, const Neighbors& neighbors,
                              const Frame& destination, const DeinterlaceOptions& options = {});

/// The same for the frames at each index. Either every source has a neighbour, or none has.
CLFRAME_API Event deinterlace(const Stream& stream, std::span<const Frame> sources,
                              std::span<const Neighbors> neighbors,
                              std::span<const Frame> destinations,
                              const DeinterlaceOptions& options = {});

/// The blocking form, from one field alone.
[[nodiscard]] CLFRAME_API Result deinterlace(const Context& context, const ConstHostView& source,
                                             const DeinterlaceOptions& options = {});

} // namespace clframe
