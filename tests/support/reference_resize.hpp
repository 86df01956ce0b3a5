#pragma once

#include <clframe/resize.hpp>

#include "support/picture.hpp"

namespace test {

/// For each channel, its samples in the order of Picture::get(): neither rounded nor clipped.
using Exact = std::vector<std::vector<double>>;

/// docs/formula.md, word for word in double precision. It calls nothing of the library's.
Exact reference_resize(const Picture& source, const clframe::FrameDesc& destination,
                       const clframe::ResizeOptions& options);

/// Filters a value for each pixel of `source` to the samples of one channel of `destination`.
std::vector<double> reference_filter(const std::vector<double>& values,
                                     const clframe::FrameDesc& source,
                                     const clframe::FrameDesc& destination, const Channel& grid,
                                     const clframe::ResizeOptions& options);

} // namespace test
