#pragma once

// The self-test's work. The test suite checks each digest against the reference.

#include <clframe/draw.hpp>
#include <clframe/tensor.hpp>

#include <functional>
#include <string_view>
#include <vector>

namespace info {

struct SelfTestCase {
    std::string_view name;
    clframe::FrameDesc source;
    clframe::FrameDesc destination;
    std::function<clframe::Event(const clframe::Stream&, const clframe::Frame&,
                                 const clframe::Frame&)>
        run;
    std::uint64_t digest;
};

inline constexpr clframe::TensorOptions selftest_tensor_options{.fit = clframe::Fit::letterbox,
                                                                .pad = 114,
                                                                .mean = {0.4, 0.5, 0.6},
                                                                .std_dev = {0.3, 0.2, 0.4}};

inline constexpr clframe::Rect selftest_box{33, 5, 171, 60};

inline constexpr clframe::Window selftest_window{-20.25, 3.5, 300.75, 60};
inline constexpr clframe::Homography selftest_matrix{{0.7, 0.1, -9, -0.03, 0.8, 4, 2e-4, -3e-4, 1}};
inline constexpr clframe::DrawItem selftest_outline{
    {-3, 9, 300, 41}, clframe::Color::codes(1, 2, 3), 5};

/// Five points a side, of noise.
const clframe::Lut& selftest_lut();

/// Positions all over a source, and a little beyond it.
clframe::HostFrame selftest_map(const clframe::FrameDesc& desc);

std::vector<SelfTestCase> selftest_cases();

/// What a case's frames hold before it runs; the same on every host.
clframe::HostFrame seeded_frame(const clframe::FrameDesc& desc, bool is_destination);

std::uint64_t digest_of(std::span<const std::byte> bytes);

} // namespace info
