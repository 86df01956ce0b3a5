#pragma once

// What the C++ programs of this folder share.

#include <clframe/clframe.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <vector>

using namespace clframe;

inline int failures = 0;

#define EXPECT(...) \
    ((__VA_ARGS__) || (std::cerr << __FILE__ << ':' << __LINE__ << ": " #__VA_ARGS__ "\n", ++failures))

template <typename Sample = std::uint8_t>
Frame holding(const Stream& stream, const FrameDesc& desc, const std::vector<Sample>& samples) {
    const Frame frame{stream.context(), desc};
    upload(stream, ConstHostView::packed(desc, samples.data(), samples.size() * sizeof(Sample)), frame);
    return frame;
}

/// Whether the frame's samples lie within `distance` of the values.
template <typename Sample = std::uint8_t>
bool holds(const Stream& stream, const Frame& frame, const std::vector<double>& values, double distance = 1) {
    std::vector<Sample> samples(frame.desc().packed_bytes() / sizeof(Sample));
    download(stream, frame, HostView::packed(frame.desc(), samples.data(), frame.desc().packed_bytes()));
    return std::ranges::equal(samples, values, [&](double a, double b) { return std::abs(a - b) <= distance; });
}
