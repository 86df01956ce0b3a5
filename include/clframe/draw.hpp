#pragma once

/// @file
/// Drawing rectangles, such as a detector's boxes.
///
///     const std::vector<DrawItem> marks{{face, Color::rgb(0, 1, 0), 2}, {plate, Color{}}};
///     draw(stream, frame, marks);

#include <clframe/fill.hpp>

namespace clframe {

struct DrawItem {
    Rect rect; ///< Anywhere; it is clipped to the frame. One with a side of 0 draws nothing.
    Color color{};
    int thickness = 0; ///< Of an outline, which lies inside the rectangle. 0 fills it.
};

/// Draws on every picture of `frame`, in one launch, with later items on top. A subsampled sample
/// takes the colour if any pixel of its cell does. All other samples keep their bytes.
CLFRAME_API Event draw(const Stream& stream, const Frame& frame, std::span<const DrawItem> items);

} // namespace clframe
