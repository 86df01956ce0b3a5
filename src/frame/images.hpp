#pragma once

// Kernels and transfers see a caller's image object as a buffer that stands in for it. These move a
// frame's pixels between the two, and do nothing for a frame that has no images.

#include "runtime/queue/submission.hpp"

#include <clframe/frame.hpp>

namespace clframe::detail {

[[nodiscard]] bool has_images(const Frame& frame);

/// Before commands that read the frame.
void load_images(Submission& submission, const Frame& frame);

/// After commands that write it.
void store_images(Submission& submission, const Frame& frame);

} // namespace clframe::detail
