#include "bench/cases.hpp"

#include <clframe/clframe.hpp>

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
            source, source.with_format(to).resized(to_size.width, to_size.height),
            [options](auto&... call) { return resize(call..., options); }, options};
}

/// For the operations that keep the number of pixels.
template <typename Run>
Case at_4k(std::string_view operation, Format from, Format to, Run run) {
    const FrameDesc source{from, uhd.width, uhd.height};
    return {fmt::format("{} {} 4K{}", operation, to_string(from),
                        from == to ? "" : fmt::format(" to {}", to_string(to))),
            source, source.with_format(to), run};
}

Case reshaped(Case work, int width, int height) {
    work.destination = work.destination.resized(width, height);
    return work;
}

} // namespace

std::vector<Case> all_cases() {
    using enum Format;
    const auto flipping = [](auto&... call) { return flip(call..., {Axis::horizontal}); };
    const auto rotating = [](auto&... call) { return rotate(call...); };
    const auto converting = [](auto&... call) { return convert(call...); };
    const auto gaining = [](auto&... call) {
        return transform(call..., {builtin::gain_offset(1.1F, -9)});
    };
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
            make(lanczos, yuv420p10le, uhd, yuv420p10le, qhd),
            at_4k("invert", nv12, nv12, [](auto&... call) { return invert(call...); }),
            reshaped(at_4k("mirror", nv12, nv12, [](auto&... call) { return mirror(call...); }),
                     uhd.width, 2 * uhd.height),
            at_4k("flip across", nv12, nv12, flipping),
            at_4k("flip across", rgb24, rgb24, flipping),
            reshaped(at_4k("rotate", nv12, nv12, rotating), uhd.height, uhd.width),
            reshaped(at_4k("rotate", rgb24, rgb24, rotating), uhd.height, uhd.width),
            at_4k("convert", nv12, p016le, converting),
            at_4k("convert", nv12, yuv420p, converting),
            at_4k("convert", nv12, rgb24, converting),
            at_4k("convert", rgb24, nv12, converting),
            at_4k("transform", nv12, nv12, gaining),
            at_4k("transform", rgb24, rgb24, gaining)};
}

} // namespace bench
