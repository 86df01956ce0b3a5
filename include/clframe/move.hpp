#pragma once

/// @file
/// Operations that only move each plane's samples, and so are exact on every format. The frames
/// must agree in format and count, their tags must not contradict each other, and they must not
/// overlap. The forms are those of resize().

#include <clframe/transfer.hpp>

#include <span>
#include <string_view>

namespace clframe {

/// The direction in which the order is reversed: `vertical` puts the top row at the bottom.
enum class Axis { vertical, horizontal };

[[nodiscard]] CLFRAME_API std::string_view to_string(Axis axis);
[[nodiscard]] CLFRAME_API Axis parse_axis(std::string_view name);

struct MirrorOptions {
    Axis axis = Axis::vertical;
};

struct FlipOptions {
    Axis axis = Axis::vertical;
};

struct RotateOptions {
    int angle = 90; ///< In degrees, clockwise; any multiple of 90.
};

/// The destinations that mirror(), flip() and rotate() need. The last two act on the stored pixels,
/// and their results are upright. These throw InvalidArgument if there is no such destination, as
/// for 4:2:2 or interlaced pictures that are turned by 90 degrees.
[[nodiscard]] CLFRAME_API FrameDesc mirrored(const FrameDesc& source,
                                             const MirrorOptions& options = {});
[[nodiscard]] CLFRAME_API FrameDesc flipped(const FrameDesc& source,
                                            const FlipOptions& options = {});
[[nodiscard]] CLFRAME_API FrameDesc rotated(const FrameDesc& source,
                                            const RotateOptions& options = {});

/// The picture followed by its reflection, below it or to its right.
CLFRAME_API Event mirror(const Stream& stream, const Frame& source, const Frame& destination,
                         const MirrorOptions& options = {});
CLFRAME_API Event mirror(const Stream& stream, std::span<const Frame> sources,
                         std::span<const Frame> destinations, const MirrorOptions& options = {});
[[nodiscard]] CLFRAME_API Result mirror(const Context& context, const ConstHostView& source,
                                        const MirrorOptions& options = {});

/// The reflection alone.
CLFRAME_API Event flip(const Stream& stream, const Frame& source, const Frame& destination,
                       const FlipOptions& options = {});
CLFRAME_API Event flip(const Stream& stream, std::span<const Frame> sources,
                       std::span<const Frame> destinations, const FlipOptions& options = {});
[[nodiscard]] CLFRAME_API Result flip(const Context& context, const ConstHostView& source,
                                      const FlipOptions& options = {});

/// The picture turned clockwise.
CLFRAME_API Event rotate(const Stream& stream, const Frame& source, const Frame& destination,
                         const RotateOptions& options = {});
CLFRAME_API Event rotate(const Stream& stream, std::span<const Frame> sources,
                         std::span<const Frame> destinations, const RotateOptions& options = {});
[[nodiscard]] CLFRAME_API Result rotate(const Context& context, const ConstHostView& source,
                                        const RotateOptions& options = {});

/// The same pictures in another place. With views, this pads, letterboxes and tiles.
CLFRAME_API Event copy(const Stream& stream, const Frame& source, const Frame& destination);
CLFRAME_API Event copy(const Stream& stream, std::span<const Frame> sources,
                       std::span<const Frame> destinations);

} // namespace clframe
