#pragma once

// The size and the pixel aspect of the output.

#include <gst/video/video.h>

namespace clframe::gst {

/// Whether `width` by `height` is `ratio` times as wide as it is high, but for the rounding of one
/// side to an even number.
bool has_shape(int width, int height, double ratio);

/// Fixes `width`, `height` and `pixel-aspect-ratio` so that the picture keeps its shape on screen,
/// if `output` allows that. Sides change before the pixel aspect does.
void fixate_size(const GstVideoInfo& input, GstStructure* output);

} // namespace clframe::gst
