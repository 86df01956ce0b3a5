#pragma once

#include <clframe/blur.hpp>

#include "plan/plan.hpp"

namespace clframe::detail {

/// cl/blur.cl takes neither interlaced frames nor straight alpha in a plane of its own.
bool suits_blur_kernel(const FrameDesc& frame, const BlurOptions& options);

/// A list of rectangles, as items that run one after the other.
struct BlurItems {
    std::vector<Details> details;
    int turned_rows =
        0; ///< The height of an intermediate frame that is large enough for each item.
};

/// Throws InvalidArgument for a wrong rectangle.
BlurItems blur_items(std::span<const Rect> rects, const FrameDesc& frame);

Plan plan_blur_rects(const Geometry& geometry, const BlurOptions& options, int turned_rows,
                     const Conditions& conditions);

} // namespace clframe::detail
