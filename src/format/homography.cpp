#include <clframe/homography.hpp>

#include "util/square.hpp"
#include "util/text.hpp"

#include <cmath>
#include <complex>
#include <numbers>

namespace clframe {
namespace {

using namespace detail;
using Complex = std::complex<double>;

/// A determinant this small beside its terms is what rounding has left of zero.
constexpr double negligible = 1e-13;

Square square_of(const Homography& matrix, int exponent = 0) {
    Square square{};
    for (std::size_t i = 0; i < matrix.values.size(); ++i) {
        square[i / 3][i % 3] =
            exponent == 0 ? matrix.values[i] : std::ldexp(matrix.values[i], exponent);
    }
    return square;
}

Homography homography_of(const Square& square) {
    Homography matrix;
    for (std::size_t i = 0; i < matrix.values.size(); ++i) {
        matrix.values[i] = square[i / 3][i % 3];
    }
    return matrix;
}

bool is_finite(const Homography& matrix) {
    return std::ranges::all_of(matrix.values, [](double value) { return std::isfinite(value); });
}

bool is_singular(const Square& m) {
    double determinant = 0;
    double terms = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const double added = m[0][i] * m[1][(i + 1) % 3] * m[2][(i + 2) % 3];
        const double taken = m[0][i] * m[1][(i + 2) % 3] * m[2][(i + 1) % 3];
        determinant += added - taken;
        terms += std::abs(added) + std::abs(taken);
    }
    return !(std::abs(determinant) > negligible * terms);
}

std::string listed(const Homography& matrix) {
    std::string list;
    for (const double value : matrix.values) {
        list += text(list.empty() ? "" : ",", value);
    }
    return list;
}

/// Multiplies by `factor` about `from`, and takes that to `to`.
Homography about(Complex from, Complex factor, Complex to) {
    const Complex shift = to - factor * from;
    return Homography::affine(
        {factor.real(), -factor.imag(), shift.real(), factor.imag(), factor.real(), shift.imag()});
}

Complex mean_of(std::span<const Point> points) {
    Complex sum;
    for (const Point& point : points) {
        sum += Complex{point.x, point.y};
    }
    return sum / static_cast<double>(points.size());
}

} // namespace

Homography Homography::rotation(double degrees, Point center, double scale) {
    // Quarter turns are exact.
    int quarters = 0;
    const double rest = std::remquo(degrees, 90.0, &quarters) * std::numbers::pi / 180;
    Complex factor{scale * std::cos(rest), scale * std::sin(rest)};
    for (int i = 0; i < (quarters & 3); ++i) {
        factor = {-factor.imag(), factor.real()};
    }
    return about({center.x, center.y}, factor, {center.x, center.y});
}

Homography Homography::from_opencv(std::span<const double> rows) {
    if (rows.size() != 6 && rows.size() != 9) {
        refuse("a matrix has 6 or 9 values, and not ", rows.size());
    }
    Homography theirs;
    std::ranges::copy(rows, theirs.values.begin());
    return affine({1, 0, -0.5, 0, 1, -0.5}).then(theirs).then(affine({1, 0, 0.5, 0, 1, 0.5}));
}

Homography Homography::similarity(std::span<const Point> from, std::span<const Point> to) {
    if (from.size() != to.size() || from.size() < 2) {
        refuse("a similarity needs as many points on each side, and at least 2; there are ",
               from.size(), " and ", to.size());
    }
    const Complex from_mean = mean_of(from);
    const Complex to_mean = mean_of(to);
    Complex together;
    double spread = 0;
    for (std::size_t i = 0; i < from.size(); ++i) {
        const Complex offset = Complex{from[i].x, from[i].y} - from_mean;
        together += std::conj(offset) * (Complex{to[i].x, to[i].y} - to_mean);
        spread += std::norm(offset);
    }
    const Homography fitted = about(from_mean, together / spread, to_mean);
    const auto are_one = [](std::span<const Point> points) {
        return std::ranges::count(points, points[0]) == std::ssize(points);
    };
    if (are_one(from) || are_one(to) || together == 0.0 || !is_finite(fitted)) {
        refuse("no similarity fits the points: they are not finite, or those of one side coincide");
    }
    return fitted;
}

Homography Homography::inverse() const {
    if (!is_finite(*this)) {
        refuse("the matrix ", listed(*this), " is not finite");
    }
    // Any multiple is the same map, so an extreme one is scaled before its products overflow.
    const auto [lowest, highest] = std::ranges::minmax(values);
    const double largest = std::max(-lowest, highest);
    const bool is_extreme = largest > 1e50 || (largest < 1e-50 && largest != 0);
    const Square square = square_of(*this, is_extreme ? -std::ilogb(largest) : 0);
    const Homography inverted = homography_of(detail::inverse(square));
    if (is_singular(square) || !is_finite(inverted)) {
        refuse("the matrix ", listed(*this), " is singular");
    }
    return inverted;
}

Point Homography::operator()(Point from) const noexcept {
    const auto [x, y, w] = product(square_of(*this), Triple{from.x, from.y, 1});
    return {x / w, y / w};
}

Homography Homography::then(const Homography& next) const noexcept {
    return homography_of(product(square_of(next), square_of(*this)));
}

} // namespace clframe
