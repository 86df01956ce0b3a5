#pragma once

// Metas and events that name places in the picture, which move when it is scaled.

#include <gst/video/gstvideofilter.h>

namespace clframe::gst {

/// Whether `meta` holds for the output as it is. If it holds once it is scaled, and `can_scale`,
/// this adds the scaled one to `to`.
bool carry_meta(GstVideoFilter* filter, GstMeta* meta, GstBuffer* from, GstBuffer* to,
                bool can_scale);

/// Takes a navigation event, and returns it with its pointer in the input's pixels.
GstEvent* with_input_pointer(GstBaseTransform* transform, GstEvent* event);

} // namespace clframe::gst
