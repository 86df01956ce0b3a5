#pragma once

#include <clframe/blur.hpp>

#include "support/picture.hpp"

#include <functional>

namespace test {

/// For each channel, its samples in the order of Picture::get(): neither rounded nor clipped.
using Exact = std::vector<std::vector<double>>;

/// docs/formula.md, word for word in double precision. It calls nothing of the library's.
Exact reference_resize(const Picture& source, const clframe::FrameDesc& destination,
                       const clframe::ResizeOptions& options);

/// Where docs/geometry.md puts a picture.
struct Layout {
    clframe::Window window;
    clframe::Rect target;
};

Layout reference_layout(const clframe::FrameDesc& source, const clframe::FrameDesc& destination,
                        const clframe::ResizeOptions& options);

/// The blur of docs/geometry.md, within a rectangle of the picture. The rest stays as it is.
Exact reference_blur(const Picture& source, const clframe::BlurOptions& options,
                     const clframe::Rect& rect);

/// One pixel's codes, not rounded.
using Pixel = std::array<double, 4>;
using PixelConverter = std::function<Pixel(const Pixel&)>;
PixelConverter converter(const clframe::FrameDesc& from, const clframe::FrameDesc& to);
Pixel color_codes(const clframe::Color& color, const clframe::FrameDesc& desc);

/// The weight of `bilinear`, `bicubic` or `lanczos` at a distance.
double filter_kernel(const clframe::ResizeOptions& options, double x);

/// The sample that an edge rule reads for `index`; for `renormalize`, the index itself.
int apply_edge(int index, int low, int high, clframe::Edge edge);

/// Filters a value for each pixel of `source` to the samples of one channel of `destination`.
std::vector<double> reference_filter(const std::vector<double>& values,
                                     const clframe::FrameDesc& source,
                                     const clframe::FrameDesc& destination, const Channel& grid,
                                     const clframe::ResizeOptions& options);

} // namespace test
