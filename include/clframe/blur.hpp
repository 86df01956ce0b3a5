#pragma once

/// @file
/// Gaussian and box blurs. docs/geometry.md defines the results.
///
///     blur(stream, frame, smooth, {.sigma = 1.5});
///     blur_rects(stream, frame, faces, {.sigma = 12});

#include <clframe/resize.hpp>

namespace clframe {

/// Give either `sigma` or `box`. Both count pixels, so subsampled chroma spreads as far as luma.
struct BlurOptions {
    static constexpr double max_sigma = 128;
    static constexpr int max_box = 769;

    double sigma = 0; ///< Of a Gaussian. It is cut off after 3 sigma, rounded up.
    int box = 0;      ///< The side of a box. An even one half covers its outer samples.
    Edge edge = Edge::renormalize;
    Alpha alpha = Alpha::straight;

    friend bool operator==(const BlurOptions&, const BlurOptions&) = default;
};

/// Blurs every picture of `source`. The frames must be described alike, and must not overlap.
CLFRAME_API Event blur(const Stream& stream, const Frame& source, const Frame& destination,
                       const BlurOptions& options);
CLFRAME_API Event blur(const Stream& stream, std::span<const Frame> sources,
                       std::span<const Frame> destinations, const BlurOptions& options);
[[nodiscard]] CLFRAME_API Result blur(const Context& context, const ConstHostView& source,
                                      const BlurOptions& options);

/// Blurs rectangles of every picture of `frame` in place, in their order. Each is clipped to the
/// frame and widened to whole chroma cells. Its border is the edge, so nothing outside it is read
/// or changed. New rectangles need no new program and no plan.
CLFRAME_API Event blur_rects(const Stream& stream, const Frame& frame, std::span<const Rect> rects,
                             const BlurOptions& options);

} // namespace clframe
