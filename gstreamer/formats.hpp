#pragma once

// GStreamer's formats as clframe's, and its mapped frames as views.

#include <clframe/host_frame.hpp>

#include <gst/video/video.h>

#include <optional>

namespace clframe::gst {

/// Empty for a format that clframe lacks.
std::optional<Format> format_of(GstVideoFormat format);

/// The format to write `format` as. Other elements take the spare byte of one such as `BGRx` for
/// alpha, and clframe would make it 0.
Format with_opaque_padding(Format format);

/// The whole of a mapped frame, which may be larger than its caps say, with the tags of `like`.
HostView view_of(const GstVideoFrame& frame, const FrameDesc& like);

} // namespace clframe::gst
