#include "bench/cases.hpp"

#include <fmt/format.h>

namespace bench {
namespace {

using namespace clframe;

struct Size {
    const char* name;
    int width;
    int height;
};

constexpr Size uhd{"4K", 3840, 2160};
constexpr Size qhd{"1440p", 2560, 1440};
constexpr Size fhd{"1080p", 1920, 1080};
constexpr Size hd{"720p", 1280, 720};

constexpr ResizeOptions quick{.filter = Filter::bilinear, .antialias = false};
constexpr ResizeOptions bicubic{.filter = Filter::bicubic};
constexpr ResizeOptions lanczos{.filter = Filter::lanczos};

Case make(const ResizeOptions& options, Format from, Size from_size, Format to, Size to_size) {
    const FrameDesc source{from, from_size.width, from_size.height};
    return {fmt::format("{} {} {} to {}{}", options == quick ? "scale" : to_string(options.filter),
                        to_string(from), from_size.name,
                        from == to ? "" : fmt::format("{} ", to_string(to)), to_size.name),
            source, source.with_format(to).resized(to_size.width, to_size.height), options};
}

} // namespace

std::vector<Case> all_cases() {
    using enum Format;
    return {make(quick, nv12, uhd, nv12, qhd),
            make(quick, nv12, uhd, nv12, fhd),
            make(quick, nv12, fhd, nv12, uhd),
            make(quick, yuv420p, uhd, yuv420p, qhd),
            make(quick, p016le, uhd, p016le, qhd),
            make(quick, nv12, uhd, rgb24, fhd),
            make(bicubic, nv12, uhd, nv12, fhd),
            make(lanczos, nv12, uhd, nv12, qhd),
            make(lanczos, nv12, uhd, nv12, fhd),
            make(lanczos, nv12, uhd, nv12, hd),
            make(lanczos, yuv420p, uhd, yuv420p, qhd),
            make(lanczos, yuv420p10le, uhd, yuv420p10le, qhd)};
}

} // namespace bench
