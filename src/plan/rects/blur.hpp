#pragma once

#include <clframe/blur.hpp>

#include "plan/plan.hpp"

namespace clframe::detail {

/// The kernel knows no fields, and weighs colours only by an alpha that lies beside them.
bool suits_blur_kernel(const FrameDesc& frame, const BlurOptions& options);

/// A list of rectangles, as items that run one after the other.
struct BlurItems {
    std::vector<Details> details;
    int turned_rows = 0; ///< Of the intermediate frame that any of them needs.
};

/// Throws InvalidArgument for a wrong rectangle.
BlurItems blur_items(std::span<const Rect> rects, const FrameDesc& frame);

Plan plan_blur_rects(const Geometry& geometry, const BlurOptions& options, int turned_rows,
                     const Conditions& conditions);

} // namespace clframe::detail
