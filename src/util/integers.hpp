#pragma once

#include <cstddef>

namespace clframe::detail {

/// For a non-negative `value` and a positive `divisor`.
template <typename Integer>
constexpr Integer divide_up(Integer value, Integer divisor) {
    return (value + divisor - 1) / divisor;
}

/// For any `value` and a positive `divisor`.
template <typename Integer>
constexpr Integer divide_down(Integer value, Integer divisor) {
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

template <typename Integer>
constexpr Integer round_up(Integer value, Integer multiple) {
    return divide_up(value, multiple) * multiple;
}

/// For a value that is known not to be negative.
constexpr std::size_t to_size(std::ptrdiff_t value) {
    return static_cast<std::size_t>(value);
}

} // namespace clframe::detail
