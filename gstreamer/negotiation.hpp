#pragma once

// Which caps the element offers, and which of them it chooses.

#include "owned.hpp"

namespace clframe::gst {

/// What clframe converts, and then all other raw video, which can only pass through.
Owned<GstCaps> template_caps();

bool is_convertible(GstCaps* caps);

/// What one pad can have while the other has `caps`.
Owned<GstCaps> other_side(GstCaps* caps);

/// The fixed caps among `offered` that keep most of `input`. Throws InvalidArgument.
Owned<GstCaps> fixated(GstCaps* input, GstCaps* offered);

} // namespace clframe::gst
