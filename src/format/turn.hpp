// The flips and the transposition that take pixels from one orientation to another.
#pragma once

#include <clframe/frame_desc.hpp>
#include <clframe/homography.hpp>

#include <utility>

namespace clframe::detail {

/// The source's axes are reversed first, and then swapped.
struct Turn {
    bool reverses_x = false;
    bool reverses_y = false;
    bool transposes = false;

    [[nodiscard]] bool is_none() const { return *this == Turn{}; }

    /// Two things that belong to x and y on one side of the turn, as x and y on the other.
    template <typename Value>
    [[nodiscard]] std::pair<Value, Value> axes(Value x, Value y) const {
        return transposes ? std::pair{y, x} : std::pair{x, y};
    }

    /// What it does to the positions in a source of this size.
    [[nodiscard]] Homography matrix(double width, double height) const;

    friend bool operator==(const Turn&, const Turn&) = default;
};

/// From the stored pixels of `source` to those of `destination`.
Turn turn_between(Orientation source, Orientation destination);

inline Turn turn_between(const FrameDesc& source, const FrameDesc& destination) {
    return turn_between(source.orientation, destination.orientation);
}

} // namespace clframe::detail
