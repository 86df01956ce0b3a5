#pragma once

/// @file
/// Affine and perspective matrices, for warp() and for a tensor's items.

#include <clframe/export.hpp>

#include <array>
#include <span>

namespace clframe {

/// A position. They count from the top left corner, so the first pixel's centre is (0.5, 0.5).
struct Point {
    double x = 0;
    double y = 0;

    friend bool operator==(const Point&, const Point&) = default;
};

/// A matrix that takes source positions to destination positions. A plain value; the default is
/// the identity. Its functions throw InvalidArgument.
struct CLFRAME_API Homography {
    /// By rows, A to I. (x, y) goes to (Ax + By + C, Dx + Ey + F) / (Gx + Hy + I).
    std::array<double, 9> values{1, 0, 0, 0, 1, 0, 0, 0, 1};

    /// From A to F.
    [[nodiscard]] static constexpr Homography affine(const std::array<double, 6>& rows) noexcept {
        return {{rows[0], rows[1], rows[2], rows[3], rows[4], rows[5], 0, 0, 1}};
    }

    /// Turns clockwise about `center`, as rotate() does, and scales from there.
    [[nodiscard]] static Homography rotation(double degrees, Point center, double scale = 1);

    /// From the 6 or 9 values of a matrix for `cv::warpAffine` or `cv::warpPerspective`, in which
    /// the centres of pixels are whole numbers.
    [[nodiscard]] static Homography from_opencv(std::span<const double> rows);

    /// The turn, scale and shift that take `from` nearest to `to`, by least squares: from a face's
    /// landmarks to a model's, for one. It needs two different points on each side.
    [[nodiscard]] static Homography similarity(std::span<const Point> from,
                                               std::span<const Point> to);

    /// Refuses a matrix that is singular, or not finite.
    [[nodiscard]] Homography inverse() const;

    /// Where a position goes.
    [[nodiscard]] Point operator()(Point from) const noexcept;

    /// This matrix, and `next` after it.
    [[nodiscard]] Homography then(const Homography& next) const noexcept;

    friend bool operator==(const Homography&, const Homography&) = default;
};

} // namespace clframe
