#pragma once

// References for the operations that do not filter. They call nothing of the library's.

#include "support/reference_resize.hpp"

#include <array>
#include <functional>

namespace test {

enum class Motion {
    copy,
    flip_down,
    flip_across,
    mirror_down,
    mirror_across,
    turn90,
    turn180,
    turn270
};

clframe::FrameDesc moved_desc(const clframe::FrameDesc& source, Motion motion);
Exact reference_move(const Picture& source, Motion motion);

Exact reference_invert(const Picture& source);

/// What an expression sees. The whole pixels are set only where nothing is subsampled.
struct Sample {
    double a = 0;
    double b = 0;
    int x = 0;
    int y = 0;
    int c = 0;
    std::array<double, 4> pixel_a{};
    std::array<double, 4> pixel_b{};
};

using SampleFunction = std::function<double(const Sample&)>;

struct TransformInputs {
    const Picture& a;
    const Picture* b = nullptr;
    const Picture* mask = nullptr;
};

/// Rounded and saturated, unlike the other references. `start` is the destination beforehand.
Exact reference_transform(const TransformInputs& inputs, const Picture& start,
                          const SampleFunction& function);

} // namespace test
