#pragma once

#include <clframe/warp.hpp>

#include "support/reference_resize.hpp"

#include <functional>

namespace test {

/// From a picture's number and a destination position to a source position, which is NaN where the
/// background shows.
using Positions = std::function<clframe::Point(int picture, clframe::Point)>;

/// Those of a matrix for each picture, or of one for all. The side of the horizon that is in front
/// is the one on which the matrix's last row is positive.
Positions positions_of(const std::vector<clframe::Homography>& matrices);

/// Those of a map.
Positions positions_of(const Picture& map);

/// The warp of docs/geometry.md in double precision, with independent alpha.
Exact reference_warp(const Picture& source, const clframe::FrameDesc& destination,
                     const Positions& positions, const clframe::WarpOptions& options);

} // namespace test
