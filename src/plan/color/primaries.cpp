#include "plan/color/primaries.hpp"

namespace clframe::detail {
namespace {

struct Chromaticities {
    Triple x;
    Triple y;
};

Chromaticities chromaticities(Primaries primaries) {
    switch (primaries) {
    case Primaries::bt601_525:
        return {{0.630, 0.310, 0.155}, {0.340, 0.595, 0.070}};
    case Primaries::bt601_625:
        return {{0.640, 0.290, 0.150}, {0.330, 0.600, 0.060}};
    case Primaries::p3:
        return {{0.680, 0.265, 0.150}, {0.320, 0.690, 0.060}};
    case Primaries::bt2020:
        return {{0.708, 0.170, 0.131}, {0.292, 0.797, 0.046}};
    default:
        return {{0.640, 0.300, 0.150}, {0.330, 0.600, 0.060}};
    }
}

} // namespace

Square xyz_from_rgb(Primaries primaries) {
    constexpr Triple d65{0.3127 / 0.3290, 1, (1 - 0.3127 - 0.3290) / 0.3290};
    const auto [x, y] = chromaticities(primaries);
    const Square colors{x, y, {1 - x[0] - y[0], 1 - x[1] - y[1], 1 - x[2] - y[2]}};
    const Triple amounts = product(inverse(colors), d65);
    return product(colors, Square{{{amounts[0], 0, 0}, {0, amounts[1], 0}, {0, 0, amounts[2]}}});
}

Square between_primaries(Primaries from, Primaries to) {
    return from == to ? identity : product(inverse(xyz_from_rgb(to)), xyz_from_rgb(from));
}

} // namespace clframe::detail
