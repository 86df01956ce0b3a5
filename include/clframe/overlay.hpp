#pragma once

/// @file
/// Laying logos, subtitles and other pictures over a frame. docs/video.md defines the result.
///
///     overlay(stream, frame, {.frame = logo, .x = 40, .y = 40, .opacity = 0.8});

#include <clframe/resize.hpp>

#include <optional>
#include <span>

namespace clframe {

struct Layer {
    /// Of any picture format; one without alpha is opaque. It has one picture, or one for each of
    /// the destination's.
    Frame frame;
    int x = 0; ///< Where its top left corner goes. It may lie partly or wholly outside.
    int y = 0;
    double opacity = 1.0; ///< From 0 to 1. It multiplies the alpha.
    bool premultiplied = false;
    /// With this, `frame` is gray, and says how much of each pixel the colour covers, as libass's
    /// bitmaps do. The alpha of Color::rgb is one more opacity.
    std::optional<Color> color{};
};

struct OverlayOptions {
    /// Where the white of an SDR layer lies in an HDR frame, from 40 to 10,000.
    double white_nits = default_white_nits;
    /// Of the destination. With `independent` its colours are blended as they are, which suits a
    /// premultiplied frame.
    Alpha alpha = Alpha::straight;
};

/// Converts the layers to the destination's tags, and blends them into every picture of
/// `destination`, in their order. Only the cells under a layer are touched. Layers of one format
/// that do not overlap each other share a launch, and a new position, size, opacity or colour needs
/// no new program.
CLFRAME_API Event overlay(const Stream& stream, const Frame& destination,
                          std::span<const Layer> layers, const OverlayOptions& options = {});

/// The same for one layer.
CLFRAME_API Event overlay(const Stream& stream, const Frame& destination, const Layer& layer,
                          const OverlayOptions& options = {});

} // namespace clframe
