#pragma once

// What the programs of this folder share. Like them, it uses only the public API.

#include <clframe/clframe.hpp>

#include <cmath>
#include <cstdint>
#include <cstring>
#include <iostream>
#include <vector>

namespace frozen {

using Bytes = std::vector<std::uint8_t>;

inline int failures = 0;

inline void expect_true(bool holds, const char* text, const char* file, int line) {
    if (!holds) {
        std::cerr << file << ':' << line << ": expected " << text << '\n';
        ++failures;
    }
}

template <typename Exception, typename Call>
bool call_throws(const Call& call) {
    try {
        call();
    } catch (const Exception& error) {
        return *error.what() != '\0';
    }
    return false;
}

template <typename Sample = std::uint8_t>
clframe::HostFrame host_holding(const clframe::FrameDesc& desc, const std::vector<Sample>& samples) {
    const clframe::HostFrame host{desc};
    if (host.bytes().size() != samples.size() * sizeof(Sample)) {
        throw std::logic_error{"the samples do not fill " + clframe::to_string(desc)};
    }
    std::memcpy(host.bytes().data(), samples.data(), host.bytes().size());
    return host;
}

template <typename Sample = std::uint8_t>
clframe::Frame frame_holding(const clframe::Stream& stream, const clframe::FrameDesc& desc,
                             const std::vector<Sample>& samples) {
    const clframe::Frame frame{stream.context(), desc};
    clframe::upload(stream, host_holding(desc, samples), frame);
    return frame;
}

template <typename Sample = std::uint8_t>
std::vector<Sample> samples_in(const clframe::HostFrame& host) {
    std::vector<Sample> samples(host.bytes().size() / sizeof(Sample));
    std::memcpy(samples.data(), host.bytes().data(), host.bytes().size());
    return samples;
}

template <typename Sample = std::uint8_t>
std::vector<Sample> samples_in(const clframe::Stream& stream, const clframe::Frame& frame) {
    const clframe::HostFrame host{frame.desc()};
    clframe::download(stream, frame, host);
    return samples_in<Sample>(host);
}

/// `exact` is the unrounded formula, and the default distance the stated accuracy at 8 bits.
template <typename Sample>
bool lie_near(const std::vector<Sample>& samples, const std::vector<double>& exact,
              double distance = 1) {
    bool near = samples.size() == exact.size();
    for (std::size_t i = 0; near && i < exact.size(); ++i) {
        near = std::abs(static_cast<double>(samples[i]) - exact[i]) <= distance;
    }
    return near;
}

} // namespace frozen

#define EXPECT(...) frozen::expect_true(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define EXPECT_THROWS(Exception, ...) EXPECT(frozen::call_throws<Exception>([&] { (void)(__VA_ARGS__); }))
