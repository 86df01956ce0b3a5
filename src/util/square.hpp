#pragma once

// Matrices of three rows and three columns.

#include <array>
#include <cstddef>

namespace clframe::detail {

using Triple = std::array<double, 3>;
using Square = std::array<Triple, 3>;

inline constexpr Square identity{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

inline double dot(const Triple& a, const Triple& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Triple product(const Square& left, const Triple& right) {
    return {dot(left[0], right), dot(left[1], right), dot(left[2], right)};
}

inline Square product(const Square& left, const Square& right) {
    Square result{};
    for (std::size_t i = 0; i < 9; ++i) {
        result[i / 3][i % 3] =
            dot(left[i / 3], {right[0][i % 3], right[1][i % 3], right[2][i % 3]});
    }
    return result;
}

/// That of a singular matrix is not finite.
inline Square inverse(const Square& matrix) {
    const auto cofactor = [&](std::size_t row, std::size_t column) {
        const Triple& a = matrix[(row + 1) % 3];
        const Triple& b = matrix[(row + 2) % 3];
        return a[(column + 1) % 3] * b[(column + 2) % 3] -
               a[(column + 2) % 3] * b[(column + 1) % 3];
    };
    const double determinant = dot(matrix[0], {cofactor(0, 0), cofactor(0, 1), cofactor(0, 2)});
    Square result{};
    for (std::size_t i = 0; i < 9; ++i) {
        result[i % 3][i / 3] = cofactor(i / 3, i % 3) / determinant;
    }
    return result;
}

} // namespace clframe::detail
