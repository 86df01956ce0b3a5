#pragma once

/// @file
/// The negative of a picture.

#include <clframe/transfer.hpp>

#include <span>

namespace clframe {

/// Flips every significant bit of every colour sample. Alpha is kept, and padding becomes zero.
///
/// The frames must have the same description, and be the same pixels or not overlap. Floats are
/// refused. The forms are those of resize().
CLFRAME_API Event invert(const Stream& stream, const Frame& source, const Frame& destination);
CLFRAME_API Event invert(const Stream& stream, std::span<const Frame> sources,
                         std::span<const Frame> destinations);
[[nodiscard]] CLFRAME_API Result invert(const Context& context, const ConstHostView& source);

/// In place.
inline Event invert(const Stream& stream, const Frame& frame) {
    return invert(stream, frame, frame);
}

} // namespace clframe
