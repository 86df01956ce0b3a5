#include "format/turn.hpp"

#include <clframe/tags.hpp>

#include <algorithm>
#include <cmath>

namespace clframe {
namespace {

using detail::Turn;

/// What shows each orientation upright.
constexpr auto turns = std::to_array<Turn>({{false, false, false},
                                            {true, false, false},
                                            {true, true, false},
                                            {false, true, false},
                                            {false, false, true},
                                            {false, true, true},
                                            {true, true, true},
                                            {true, false, true}});

Turn turn_of(Orientation orientation) {
    (void)to_string(orientation);
    return turns[static_cast<std::size_t>(orientation)];
}

} // namespace

FrameDesc FrameDesc::upright() const {
    const auto [across, down] = turn_of(orientation).axes(width, height);
    return resized(across, down).with_tags({.orientation = Orientation::upright});
}

// The first row of a display matrix is where a step to the right goes, and the second a step down.

Orientation orientation_of(std::span<const std::int32_t, 9> matrix) noexcept {
    const auto size = [&](std::size_t index) { return std::abs(1.0 * matrix[index]); };
    const bool transposes = size(1) + size(3) > size(0) + size(4);
    const Turn turn{matrix[transposes ? 1 : 0] < 0, matrix[transposes ? 3 : 4] < 0, transposes};
    return static_cast<Orientation>(std::ranges::find(turns, turn) - turns.begin());
}

std::array<std::int32_t, 9> display_matrix(Orientation orientation) {
    // The last column has 30 fractional bits, and the others 16.
    constexpr std::int32_t one = 1 << 16;
    std::array<std::int32_t, 9> matrix{0, 0, 0, 0, 0, 0, 0, 0, 1 << 30};
    const Turn turn = turn_of(orientation);
    matrix[turn.transposes ? 1 : 0] = turn.reverses_x ? -one : one;
    matrix[turn.transposes ? 3 : 4] = turn.reverses_y ? -one : one;
    return matrix;
}

Homography detail::Turn::matrix(double width, double height) const {
    using Row = std::array<double, 3>;
    const auto [x, y] = axes(reverses_x ? Row{-1, 0, width} : Row{1, 0, 0},
                             reverses_y ? Row{0, -1, height} : Row{0, 1, 0});
    return Homography::affine({x[0], x[1], x[2], y[0], y[1], y[2]});
}

Turn detail::turn_between(Orientation source, Orientation destination) {
    const Turn shows = turn_of(source);
    const Turn stores = turn_of(destination);
    Turn both{.transposes = shows.transposes != stores.transposes};
    const auto [undoes_x, undoes_y] = both.axes(stores.reverses_x, stores.reverses_y);
    both.reverses_x = shows.reverses_x != undoes_x;
    both.reverses_y = shows.reverses_y != undoes_y;
    return both;
}

} // namespace clframe
