#include "support/catch.hpp"
#include "support/operations.hpp"
#include "support/reference_alpha.hpp"

#include <clframe/clframe.hpp>

#include <cmath>

namespace {

using namespace clframe;
using namespace test;
using enum Format;

/// Noise whose alpha has wide opaque and clear areas, and a patch of noise between them. The
/// kernels take another path in each.
Picture sprite(const FrameDesc& desc) {
    Picture picture = noise(desc);
    const std::size_t alpha = picture.channels() - 1;
    std::vector<double> values = picture.get(alpha);
    for (int i = 0; i < std::ssize(values); ++i) {
        const int x = i % desc.width * 20 / desc.width;
        const int y = i / desc.width * 10 / desc.height;
        if (x != 9 || y > 3) {
            values[static_cast<std::size_t>(i)] = x < 10 ? picture.spelling().highest() : 0;
        }
    }
    picture.set(alpha, values);
    return picture;
}

/// Opaque yellow beside clear black.
Picture edge(Format format = rgba) {
    Picture picture{{format, 2, 1}};
    picture.set(0, {255, 0});
    picture.set(1, {220, 0});
    picture.set(3, {255, 0});
    return picture;
}

Picture run_generally(const Picture& source, const Picture& start, const Operation& operation) {
    const Stream stream{context(), {.shape = Shape::general}};
    const Frame result = send(stream, start);
    operation.run(stream, send(stream, source), result);
    return fetch(stream, result);
}

} // namespace

TEST_CASE("alpha: bytes are weighed alike in tiles, stencils and the general kernels", "[pixels]") {
    const Picture source = sprite({bgra, 1200, 40});
    const ResizeOptions quick{.filter = Filter::bilinear, .antialias = false};
    check_resize(source, {bgra, 801, 27}, {});
    check_resize(source, {bgra, 600, 20}, quick, {.path = Path::stencil});
}

TEST_CASE("alpha: simple ratios are weighed", "[pixels][thorough]") {
    const ResizeOptions quick{.filter = Filter::bilinear, .antialias = false};
    check_resize(sprite({argb, 600, 20}), {rgba, 1200, 40}, quick, {.path = Path::stencil});
    check_resize(sprite({abgr, 1200, 40}), {abgr, 600, 20}, {.filter = Filter::bilinear},
                 {Spacing::samples, Path::either});
    check_resize(sprite({rgba, 3840, 40}), {rgba, 1920, 20}, {.filter = Filter::lanczos});
}

TEST_CASE("alpha: gray and short rows are weighed", "[pixels][thorough]") {
    check_resize(sprite({ya8, 1200, 40}), {ya8, 500, 31}, {.fit = Fit::letterbox});
    check_resize(sprite({rgba, 3, 40}), {rgba, 7, 31}, {});
}

TEST_CASE("alpha: planes and floats are weighed", "[pixels][thorough]") {
    check_resize(sprite({rgba, 1200, 40}), {yuva420p, 1200, 40}, {.filter = Filter::bilinear});
    check_resize(sprite({rgbaf32le, 151, 23}), {rgbaf32le, 90, 31}, {});
}

TEST_CASE("alpha: lopsided resizes, warps and blurs are weighed", "[pixels][thorough]") {
    check_resize(sprite({rgba, 900, 2}), {rgba, 2, 900}, {}, {.path = Path::any});
    check_warp(sprite({rgba, 151, 40}), {rgba, 120, 50}, {Homography::rotation(20, {70, 20})});
    check_blur_rects(sprite({argb, 151, 40}), {{50, 3, 60, 30}}, {.sigma = 2});
}

TEST_CASE("alpha: opaque and clear pictures are filtered as if they had none", "[pixels]") {
    for (const double alpha : {255, 0}) {
        Picture source = noise({bgra, 1200, 40});
        source.set(3, std::vector<double>(source.get(3).size(), alpha));
        const Picture result = run_everywhere(resizing({}), source, {bgra, 801, 27});
        CHECK(result.bytes() ==
              run_generally(source, Picture{result.desc()}, resizing({.alpha = Alpha::independent}))
                  .bytes());
    }
}

TEST_CASE("alpha: a call that mixes no pixels keeps their codes") {
    for (const Format format : {rgba, yuva420p}) {
        const Picture source = noise({format, 40, 30});
        const Picture part{{format, 20, 10}};
        for (const ResizeOptions& options :
             {ResizeOptions{.crop = Rect{6, 4, 20, 10}}, {.filter = Filter::nearest}}) {
            const Picture result = run_generally(source, part, resizing(options));
            check_accuracy(result, reference_resize(source, part.desc(), options));
        }
    }
}

TEST_CASE("alpha: no call lets a hidden colour bleed") {
    const Rect both{0, 0, 2, 1};
    const Operation operation = GENERATE_COPY(
        resizing({.filter = Filter::area, .window = Window{0, 0, 4, 1}}),
        Operation{"warp",
                  [](auto&... call) {
                      return warp(call..., Homography::affine({1, 0, -0.5, 0, 1, 0}));
                  }},
        Operation{"blur", [](auto&... call) { return blur(call..., {.box = 3}); }},
        Operation{"blur_rects", [=](const Stream& stream, const Frame& from, const Frame& to) {
                      copy(stream, from, to);
                      return blur_rects(stream, to, {&both, 1}, {.box = 3});
                  }});
    for (const Format format : {rgba, gbrap}) {
        CAPTURE(operation.name, format);
        const Exact values = run_generally(edge(format), edge(format), operation).values();
        CHECK(std::array{values[0][0], values[1][0], values[2][0]} ==
              std::array{255.0, 220.0, 0.0});
        CHECK(std::abs(values[3][0] - 127.5) < 1);
    }
    const auto to_slot = [](const Stream& stream, const Frame& from, const Frame& to) {
        const std::vector<TensorItem> items{{from, Rect{0, 0, 2, 1}}};
        return to_tensor(stream, items, Tensor{to}).done;
    };
    for (const Format format : {rgba, gbrap}) {
        check_accuracy(run_generally(edge(format), Picture{{u8x4, 1, 1}}, {"tensor", to_slot}),
                       {{255}, {220}, {0}, {127.5}});
    }
}

TEST_CASE("alpha: the background is clear where both sides have alpha") {
    const Picture opaque = Picture::flat({rgba, 4, 4}, {9, 9, 9, 255});
    const Picture wide{{rgba, 12, 4}};
    const Operation boxing = resizing({.fit = Fit::letterbox});
    const Operation shifting{"warp", [](auto&... call) {
                                 return warp(call..., Homography::affine({1, 0, 4, 0, 1, 0}));
                             }};
    for (const Operation& operation : {boxing, shifting}) {
        CHECK(run_generally(opaque, wide, operation).get(3)[0] == 0);
        CHECK(run_generally(Picture::flat({rgb24, 4, 4}, {9, 9, 9}), wide, operation).get(3)[0] ==
              255);
    }
    CHECK(
        run_generally(opaque, wide, resizing({.fit = Fit::letterbox, .background = 0})).get(3)[0] ==
        255);
}

TEST_CASE("alpha: a tensor's background pads unless the pad is named") {
    const auto corner = [](const Color& pad) {
        return to_tensor(context(), Picture::flat({rgb24, 2, 1}, {9, 9, 9}).view(),
                         {2, 3, 1, TensorLayout::nhwc, SampleType::u8},
                         {.fit = Fit::letterbox, .pad = pad, .background = 200})
            .values.bytes()[0];
    };
    CHECK(corner({}) == std::byte{200});
    CHECK(corner(0) == std::byte{0});
}

TEST_CASE("alpha: a named background shows through", "[pixels]") {
    const Color sky = Color::rgb255(40, 120, 250);
    check_resize(sprite({rgba, 151, 40}), {nv12, 90, 40},
                 {.fit = Fit::letterbox, .background = sky});

    const Picture glass = Picture::flat({rgba, 4, 4}, {255, 200, 0, 51});
    const Picture rgb{{rgb24, 4, 4}};
    const Exact over = Picture::flat(rgb.desc(), {83, 136, 200}).values();
    const auto converting = [](const ConvertOptions& options) {
        return Operation{"convert", [options](auto&... call) { return convert(call..., options); }};
    };
    check_exact(run_generally(glass, rgb, converting({})),
                Picture::flat(rgb.desc(), {255, 200, 0}).values());
    check_exact(run_generally(glass, rgb, converting({.background = sky})), over);
    check_exact(run_generally(Picture::flat({rgba, 4, 4}, {51, 40, 0, 51}), rgb,
                              resizing({.alpha = Alpha::independent, .background = sky})),
                over);
    check_exact(run_generally(glass, rgb,
                              {"warp",
                               [&](auto&... call) {
                                   return warp(call..., Homography{}, {.background = sky});
                               }}),
                over);
    check_exact(
        run_generally(glass, Picture{{u8x3, 4, 4}},
                      {"tensor",
                       [&](auto& stream, auto& from, auto& to) {
                           return to_tensor(stream, from, Tensor{to}, {.background = sky}).done;
                       }}),
        over);
    // The background is not tone-mapped with the picture.
    const FrameDesc hdr = completed(rgba64le, 4, 4, {0, 16, 9});
    check_accuracy(run_generally(Picture::flat(hdr, {0, 0, 0, 13107}), Picture{{nv12, 4, 4}},
                                 converting({.background = 255})),
                   Picture::flat({nv12, 4, 4}, {191, 128, 128}).values());
}

TEST_CASE("alpha: an overlay is a true over", "[pixels]") {
    const Picture glass = Picture::flat({rgba, 4, 4}, {255, 200, 0, 128});
    const auto laying = [](Alpha alpha) {
        return Operation{"overlay",
                         [alpha](const Stream& stream, const Frame& from, const Frame& to) {
                             return overlay(stream, to, {from}, {.alpha = alpha});
                         }};
    };
    const Picture clear = Picture::flat(glass.desc(), {0, 0, 0, 0});
    check_exact(run_generally(glass, clear, laying(Alpha::straight)), glass.values());
    check_exact(run_generally(glass, clear, laying(Alpha::independent)),
                Picture::flat(glass.desc(), {128, 100, 0, 128}).values());
    check_overlay(sprite({yuva420p, 151, 41}), {noise({rgba, 140, 50}), 21, 3, 0.8});
}

TEST_CASE("alpha: an expression leaves it alone, unless it names it", "[pixels]") {
    const auto computing = [](const Function& function) {
        return Operation{"transform",
                         [function](const Stream& stream, const Frame& from, const Frame& to) {
                             return transform(stream, from, from, to, {function});
                         }};
    };
    const Picture source = noise({argb, 70, 5});
    Exact expected(3, std::vector<double>(350));
    expected.push_back(source.get(3));
    check_exact(run_everywhere(computing(builtin::absdiff()), source, source.desc()), expected);
    check_exact(run_everywhere(computing("a - b"), source, {gbrap, 70, 5}), expected);

    const Picture glass = Picture::flat({rgba, 4, 4}, {255, 0, 0, 51});
    const auto alpha_of = [&](const Picture& from, Format to, const char* expression) {
        return run_generally(from, Picture{{to, 4, 4}}, computing(expression)).get(3)[0];
    };
    CHECK(alpha_of(glass, rgba, "c == 3 ? 7 : a") == 7);
    CHECK(alpha_of(glass, rgba, "a3 + 1") == 52);
    CHECK(alpha_of(glass, rgba64le, "a * 257") == 51 * 257);
    CHECK(alpha_of(Picture::flat({rgb24, 4, 4}, {1, 2, 3}), rgba, "a") == 255);
}
