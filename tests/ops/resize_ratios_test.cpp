// The ratios that have kernels of their own: simple ones, and extreme ones.

#include "support/catch.hpp"
#include "support/harness.hpp"

using namespace clframe;
using namespace test;
using enum Format;

TEST_CASE("resize: simple ratios, whose taps have a period", "[pixels][thorough]") {
    const auto check = [](const FrameDesc& from, const FrameDesc& to,
                          const ResizeOptions& options) {
        check_resize({from, Pattern::extremes, 1}, to, options);
    };
    check({nv12, 1044, 38, 2}, {nv12, 522, 19, 2}, {.filter = Filter::lanczos});
    check({yuv420p10le, 344, 10}, {yuv420p10le, 516, 15}, {.edge = Edge::mirror});
    check({nv12, 780, 21}, {rgb24, 520, 14}, {Filter::bilinear, false});
    check({bgra, 1040, 20}, {nv12, 520, 10}, {});
    check({rgba, 1920, 24}, {rgba, 480, 6}, {});
    check({gray16le, 1548, 9}, {gray16le, 516, 11}, {});
}

TEST_CASE("resize: thumbnails stay on the tuned kernels", "[pixels]") {
    const Conditions roomy{.path = Path::roomy};
    check_resize({{rgb24, 6000, 90}, Pattern::noise, 1}, {rgb24, 37, 3}, {}, roomy);
    check_resize({{nv12, 2000, 40}, Pattern::noise, 2}, {nv12, 50, 5}, {});
    check_resize({{rgba64le, 3001, 7}, Pattern::noise, 3}, {rgba64le, 21, 2}, {}, roomy);
}

TEST_CASE("resize: a picture that gets far narrower and taller", "[pixels]") {
    const Conditions general{.path = Path::general};
    check_resize({{gray, 32768, 1}, Pattern::noise, 1}, {gray, 1, 32768}, {}, general);
    check_resize({{nv12, 901, 9, 2}, Pattern::noise, 2}, {nv12, 5, 777, 2},
                 {.crop = Rect{1, 3, 899, 5}}, general);
    check_resize({{p016le, 900, 6}, Pattern::noise, 3}, {bgra, 3, 800}, {Filter::bilinear, false},
                 general);
}
