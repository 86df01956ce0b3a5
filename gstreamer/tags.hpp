#pragma once

// Between the fields of caps and the tags of descriptions.

#include <clframe/frame_desc.hpp>

#include <gst/video/video.h>

#include <string>

namespace clframe::gst {

inline constexpr const char* mastering_field = "mastering-display-info";
inline constexpr const char* light_level_field = "content-light-level";

/// What fixed caps say of their buffers.
struct Video {
    /// Throws InvalidArgument unless clframe can convert such buffers.
    explicit Video(const GstCaps* caps);

    GstVideoInfo info{};
    FrameDesc desc{}; ///< Its scan is left to scan_of(), since it may change with each buffer.
    double pixel_aspect = 1;
};

/// Throws InvalidArgument, which says that clframe cannot convert these.
[[noreturn]] void refuse_caps(const GstCaps* caps);

TagNumbers numbers_of(const GstVideoColorimetry& color);
Scan scan_of(const GstVideoFrame& frame);

/// The values of the fields `colorimetry` and `chroma-site`.
std::string colorimetry_of(const FrameDesc& desc);
const char* chroma_site_of(const FrameDesc& desc);

} // namespace clframe::gst
