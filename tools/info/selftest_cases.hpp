#pragma once

// The self-test's work. The test suite checks each digest against the reference.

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

/// Five points a side, of noise.
const clframe::Lut& selftest_lut();

std::vector<SelfTestCase> selftest_cases();

/// What a case's frames hold before it runs; the same on every host.
clframe::HostFrame seeded_frame(const clframe::FrameDesc& desc, bool is_destination);

std::uint64_t digest_of(std::span<const std::byte> bytes);

} // namespace info
