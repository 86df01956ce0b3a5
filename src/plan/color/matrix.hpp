#pragma once

#include <clframe/frame_desc.hpp>

#include <array>

namespace clframe::detail {

/// One destination code, as a function of the source's codes.
struct ColorRow {
    std::array<double, max_components> gains{}; ///< Exactly 0 for a component that plays no part.
    double offset = 0.0;

    /// A code that plays no part may be NaN.
    [[nodiscard]] double applied_to(const std::array<double, max_components>& codes) const;
};

/// A row for each destination component.
using ColorMatrix = std::array<ColorRow, max_components>;

/// One pixel's codes through a matrix.
std::array<double, max_components> converted(const ColorMatrix& matrix,
                                             const std::array<double, max_components>& codes);

/// Throws InvalidArgument between an array and a colour picture, or arrays of unlike channels.
ColorMatrix color_matrix(const FrameDesc& source, const FrameDesc& destination);

/// Those of transparent black.
std::array<double, max_components> black_codes(const FrameDesc& desc);

/// The code that an opaque alpha has in such samples.
double opaque_code(const FrameDesc& desc);

/// Changes the depth by a bare shift, between formats that need no other change of colour.
ColorMatrix shift_matrix(const FrameDesc& source, const FrameDesc& destination);

} // namespace clframe::detail
