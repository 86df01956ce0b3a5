#pragma once

#include <clframe/tensor.hpp>

#include "support/picture.hpp"

namespace test {

/// A TensorItem without its frame.
struct Part {
    std::optional<clframe::Rect> box{};
    std::optional<clframe::Window> window{};
    std::optional<clframe::Homography> matrix{};
    double pixel_aspect = 1;

    [[nodiscard]] clframe::TensorItem of(const clframe::Frame& frame) const {
        return {frame, box, window, matrix, pixel_aspect};
    }
};

/// Checks one slot of a tensor's storage against docs/tensor.md, for one picture of the source.
void check_part(const Picture& storage, int channels, int slot, const Picture& source,
                const Part& part, const clframe::TensorOptions& options, int picture = 0);

/// The same for a box in three channels.
void check_slot(const Picture& storage, int slot, const Picture& source,
                const std::optional<clframe::Rect>& box, const clframe::TensorOptions& options,
                int picture = 0);

} // namespace test
