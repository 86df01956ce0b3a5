// What calls with no options make of the tags of light.
#include "support/catch.hpp"
#include "support/operations.hpp"
#include "support/reference_light.hpp"

#include <clframe/clframe.hpp>

#include <cmath>

namespace {

using namespace clframe;
using namespace test;
using enum Format;

const FrameDesc pq = completed(p010le, 8, 8, {9, 16, 9});
const FrameDesc hlg = completed(p010le, 8, 8, {9, 18, 9});
const FrameDesc p3 = completed(rgb24, 8, 8, {0, 13, 12});

/// One program serves every call in the general shape, and other tests hold the tuned ones to it.
Stream general() {
    return Stream{context(), {.shape = Shape::general}};
}

/// The codes of the first pixel, after `call` on a flat source and a destination of zeros.
std::vector<double>
first_pixel(const FrameDesc& from, const std::vector<double>& codes, const FrameDesc& to,
            const std::function<void(const Stream&, const Frame&, const Frame&)>& call) {
    const Stream stream = general();
    const Frame result = send(stream, Picture{to});
    call(stream, send(stream, Picture::flat(from, codes)), result);
    std::vector<double> pixel;
    for (const auto& channel : fetch(stream, result).values()) {
        pixel.push_back(channel[0]);
    }
    return pixel;
}

bool is_near(const std::vector<double>& got, const std::vector<double>& wanted) {
    UNSCOPED_INFO(Catch::Detail::stringify(got));
    return std::ranges::equal(got, wanted,
                              [](double a, double b) { return std::abs(a - b) <= 0.6; });
}

} // namespace

TEST_CASE("tags: every call that resamples converts between them") {
    const Operation call = GENERATE(
        resizing({}), scaling(), Operation{"convert", [](auto&... own) { return convert(own...); }},
        Operation{
            "warp",
            [](auto&... own) { return warp(own..., Homography{}, {.edge = WarpEdge::clamp}); }},
        Operation{
            "remap",
            [](const Stream& stream, const Frame& from, const Frame& to) {
                return remap(stream, from, send(stream, Picture::flat({f32x2, 8, 8}, {3, 3})), to);
            }},
        Operation{"overlay", [](const Stream& stream, const Frame& from, const Frame& to) {
                      return overlay(stream, to, {from});
                  }});
    CAPTURE(call.name);
    const FrameDesc rgb{rgb24, 8, 8};
    CHECK(is_near(first_pixel(pq, {573, 512, 512}, rgb, call.run), {229, 229, 229}));
    CHECK(is_near(first_pixel(hlg, {721, 512, 512}, {nv12, 8, 8}, call.run), {214, 128, 128}));
    CHECK(is_near(first_pixel(rgb, {255, 255, 255}, pq, call.run), {573, 512, 512}));
    CHECK(is_near(
        first_pixel(p3, {201, 80, 61}, rgb.with_tags({.transfer = Transfer::srgb}), call.run),
        {217.5, 68.7, 51.3}));
    CHECK(is_near(first_pixel(completed(nv12, 8, 8), {81, 90, 240}, {nv12, 8, 8}, call.run),
                  {62, 102, 240}));

    // SDR codes stay, unless both curves are named.
    const FrameDesc video = completed(gray, 8, 8, {2, 1, 1});
    const FrameDesc shown = rgb.with_tags({.transfer = Transfer::srgb});
    CHECK(first_pixel(video, {40}, rgb, call.run)[0] == 40);
    CHECK(first_pixel({gray, 8, 8}, {40}, shown, call.run)[0] == 40);
    CHECK(first_pixel(video, {40}, shown, call.run)[0] == 28);
}

TEST_CASE("tags: a tensor is sRGB where the frame is HDR or wide") {
    const auto value = [](const FrameDesc& from, const std::vector<double>& codes) {
        return first_pixel(from, codes, {u8x3, 4, 4}, [](auto& stream, auto& source, auto& to) {
            to_tensor(stream, source, Tensor{to});
        });
    };
    CHECK(is_near(value(pq, {573, 512, 512}), {229, 229, 229}));
    CHECK(is_near(value(p3, {201, 80, 61}), {217.5, 68.7, 51.3}));
    CHECK(value(completed(gray, 8, 8, {2, 1, 1}), {40})[0] == 40);
    CHECK(value(completed(gray, 8, 8, {2, 17, 22}), {40})[0] == 40);
}

TEST_CASE("tags: a colour is sRGB, and its white is that of SDR") {
    const Color white = GENERATE(Color::rgb(1, 1, 1), Color{255});
    const auto painted = [&](const FrameDesc& desc, const auto& call) {
        return first_pixel(desc, {0, 0, 0}, desc, call);
    };
    const auto filled = [&](const Color& color) {
        return [color](auto& stream, auto& /*from*/, auto& to) { fill(stream, to, color); };
    };
    const std::vector<double> paper{573, 512, 512};
    CHECK(painted(pq, filled(white)) == paper);
    CHECK(painted(hlg, filled(white))[0] == 721);
    CHECK(painted(pq, filled(Color::codes(940, 512, 512)))[0] == 940);
    CHECK(is_near(painted(p3, filled(Color::rgb255(217.5, 68.7, 51.3))), {201, 80, 61}));
    CHECK(painted(completed(rgb24, 8, 8, {0, 1, 5}), filled(Color::rgb255(200, 60, 9))) ==
          std::vector<double>{200, 60, 9});
    CHECK(painted(pq, [&](auto& stream, auto& /*from*/, auto& to) {
              draw(stream, to, std::vector<DrawItem>{{{0, 0, 4, 4}, white}});
          }) == paper);
    CHECK(painted(pq, [&](auto& stream, auto& /*from*/, auto& to) {
              overlay(stream, to,
                      {.frame = send(stream, Picture::flat({gray, 4, 4}, {255})), .color = white});
          }) == paper);
    for (const double start : {-16, -900}) {
        CHECK(painted(pq, [&](auto&... call) {
                  resize(call..., {.window = Window{start, 0, 32, 8}, .background = white});
              }) == paper);
    }
    CHECK(painted(pq, [&](auto&... call) {
              warp(call..., Homography::affine({1, 0, 5, 0, 1, 0}), {.background = white});
          }) == paper);
    CHECK(painted(pq, [&](auto&... call) {
              resize(call..., {.light = {.white_nits = 100},
                               .window = Window{-16, 0, 32, 8},
                               .background = white});
          })[0] == 509);
    CHECK_REFUSED(painted(pq, filled(Color::rgb255(300, 0, 0))), "300 is not between 0 and 255");
}

TEST_CASE("tags: a PQ destination keeps to its peak") {
    const auto peaked = [](float nits) { return pq.with_tags({.peak_nits = nits}); };
    const auto brightest = [&](const FrameDesc& to, const LightOptions& light = {}) {
        return first_pixel(peaked(4000), {855, 512, 512}, to,
                           [&](auto&... call) { convert(call..., {.light = light}); })[0];
    };
    CHECK(brightest(pq) == 855);
    CHECK(brightest(peaked(4000)) == 855);
    CHECK(brightest(peaked(1000)) == 723);
    CHECK(brightest(pq, {.destination_peak_nits = 1000}) == 723);
    CHECK(first_pixel(pq, {855, 512, 512}, peaked(400), resizing({}).run)[0] == 855);
    CHECK_REFUSED(brightest(peaked(400), {.destination_peak_nits = 1000}),
                  "whose peak_nits is 400");
}

TEST_CASE("tags: calls that do not resample refuse a contradiction") {
    const Stream stream = general();
    const FrameDesc sdr = pq.with_tags({.transfer = Transfer::bt709});
    const Frame hdr{context(), pq};
    const Frame source = send(stream, noise(sdr));
    CHECK_REFUSED(copy(stream, source, hdr), "the transfer bt709 and the destination pq");
    CHECK_REFUSED(upload(stream, noise(sdr).view(), hdr), "retag");
    CHECK_REFUSED(invert(stream, source, hdr), "transfer");
    CHECK_REFUSED(flip(stream, source, hdr), "transfer");
    CHECK_REFUSED(blur(stream, source, hdr, {.sigma = 1}), "transfer");
    CHECK_REFUSED(transform(stream, source, hdr, {"a"}), "transfer");
    CHECK_REFUSED(deinterlace(stream, source, {}, hdr), "transfer");
    CHECK_REFUSED(copy(stream, source.retagged(pq.with_tags({.peak_nits = 4000})),
                       hdr.retagged(pq.with_tags({.peak_nits = 400}))),
                  "peak is 4000");
    CHECK_REFUSED(
        copy(stream, source.retagged(pq.with_tags({.orientation = Orientation::rotate_180})), hdr),
        "orientation");
    CHECK_REFUSED(copy(stream, source.retagged(pq.with_tags({.scan = Scan::top_first})), hdr),
                  "scan");
    CHECK_REFUSED(source.retagged(pq.resized(4, 4)), "cannot be retagged");

    // An unspecified tag contradicts nothing, and asks for no conversion.
    const FrameDesc untagged{p010le, 8, 8, 1, Matrix::bt2020};
    copy(stream, source.retagged(untagged), hdr);
    CHECK(fetch(stream, hdr).bytes() == noise(sdr).bytes());
    CHECK(first_pixel(untagged, {940, 512, 512}, pq,
                      [](auto&... call) { blur(call..., {.sigma = 1}); })[0] == 940);
}

TEST_CASE("tags: light that cannot be known is refused where it has to be converted") {
    const auto run = [](const FrameDesc& from, const Tags& tags) {
        return convert(context(), noise(from).view(),
                       result_of(from, {.format = yuv444p, .tags = tags}));
    };
    for (const int transfer : {9, 17}) {
        const FrameDesc log = completed(yuv444p, 8, 8, {1, transfer, 1});
        CHECK_REFUSED(run(log, {.transfer = Transfer::bt709}),
                      "lacks the source's transfer, number " + std::to_string(transfer));
        CHECK(std::ranges::equal(run(log, {}).picture.bytes(),
                                 std::as_bytes(std::span{noise(log).bytes()})));
    }
    CHECK_REFUSED(run(completed(yuv444p, 8, 8, {1, 1, 22}), {.primaries = Primaries::bt709}),
                  "primaries, number 22");
    CHECK_REFUSED(run(completed(yuv444p, 8, 8, {9}), {.transfer = Transfer::pq}),
                  "may be SDR or HDR");
}

TEST_CASE("tags: the planes of chroma have no light") {
    const Frame film{context(), pq.with_format(yuv420p10le)};
    CHECK(film.plane(0).desc().transfer == Transfer::pq);
    CHECK(film.plane(1).desc().transfer == Transfer::unspecified);
}

TEST_CASE("tags: every matrix has its weights") {
    for (const int number : {4, 7, 12}) {
        const Picture source = noise(completed(yuv444p, 30, 20, {number, 2, 12}));
        const Stream stream = general();
        const Frame result{context(), {rgb24, 30, 20}};
        convert(stream, send(stream, source), result);
        check_accuracy(fetch(stream, result), reference_resize(source, result.desc(), {}));
    }
}

TEST_CASE("floats: the largest stay finite, and the brightest are white", "[pixels]") {
    const FrameDesc plain{grayf32le, 40, 30};
    const Picture huge = Picture::flat(plain, {3.4e38});
    const auto is_flat = [](const Picture& result) {
        return std::ranges::all_of(
            result.get(0), [](double value) { return std::abs(value / 3.4e38 - 1) < 1e-5; });
    };
    CHECK(is_flat(
        run_everywhere(resizing({.filter = Filter::lanczos}), huge, plain.resized(57, 41))));
    const Operation warping{"warp", [](auto&... call) {
                                return warp(call..., Homography::rotation(9, {20, 15}),
                                            {Filter::bicubic, WarpEdge::clamp});
                            }};
    CHECK(is_flat(run_everywhere(warping, huge, plain)));

    const FrameDesc linear = FrameDesc{rgbf32le, 8, 8}.with_tags({.transfer = Transfer::linear});
    const FrameDesc shown = result_of(linear, {.format = rgb24, .medium = Medium::plain_picture});
    for (const double light : {3e38, HUGE_VAL}) {
        for (const int side : {8, 13}) {
            CHECK(first_pixel(linear, {light, light, 0}, shown.resized(side, side),
                              resizing({}).run) == std::vector<double>{255, 255, 0});
        }
    }
}

TEST_CASE("floats: a tensor does not clip them, and statistics are checked against the codes") {
    const auto value = [](const FrameDesc& from, Format to, const TensorOptions& options) {
        return first_pixel(from, {200, 100, 0}, {to, 4, 4},
                           [&](auto& stream, auto& source, auto& storage) {
                               to_tensor(stream, source, Tensor{storage}, options);
                           });
    };
    const TensorOptions of_bytes{.mean = {100, 100, 100}, .std_dev = {50, 50, 50}};
    CHECK(is_near(value({rgbf32le, 8, 8}, f32x3, {}), {200, 100, 0}));
    CHECK(is_near(value({rgbf32le, 8, 8}, f32x3, of_bytes), {2, 0, -2}));
    CHECK_REFUSED(value({rgb24, 8, 8}, f32x3, of_bytes), "divide both by 255");
    CHECK_REFUSED(value({rgb24, 8, 8}, u8x3, {.mean = {0.5, 0.5, 0.5}}), "give a quantization");
}

TEST_CASE("floats: an expression does not lose the fractions of a division") {
    const auto value = [](const char* expression) {
        return first_pixel({gray, 8, 8}, {51}, {grayf32le, 8, 8},
                           [&](auto&... call) { transform(call..., {expression}); })[0];
    };
    for (const char* expression :
         {"a/255", "a / 255 - 0.5", "1.5 * (-(a + 1) / (2 * 128))", "max(a, 3) / -255"}) {
        CHECK_REFUSED(value(expression), "write a / 255.0");
    }
    CHECK(std::abs(value("a / 255.0") - 0.2) < 1e-6);
    CHECK(value("(int)a / 2 + 0.5 * a / 2 + x / 8") == 37.75);
}

TEST_CASE("v210: computed codes keep clear of the reserved ones, and moved ones stay", "[pixels]") {
    const Picture edges{{yuv422p10le, 150, 9}, Pattern::extremes, 1};
    const Picture result =
        run_everywhere(resizing({.filter = Filter::lanczos}), edges, {v210, 200, 11});
    for (const auto& channel : result.values()) {
        CHECK(std::ranges::minmax(channel).min == 4);
        CHECK(std::ranges::minmax(channel).max == 1019);
    }
    const Picture raw = Picture::flat({v210, 48, 2}, {0, 1023, 2});
    const Stream stream = general();
    const Frame moved{context(), raw.desc()};
    flip(stream, send(stream, raw), moved, {Axis::horizontal});
    check_exact(fetch(stream, moved), raw.values());
}

TEST_CASE("letterbox: a side that ends in a half is rounded to even") {
    const Tensor tensor{context(), {640, 640}};
    for (const auto& [width, height, rows] :
         {std::array{1280, 853, 426}, {1024, 676, 422}, {1280, 855, 428}}) {
        const Frame frame{context(), {gray, width, height}};
        const auto call = to_tensor(general(), frame, tensor,
                                    {Filter::nearest, false, {}, 0, 0, 1, Fit::letterbox});
        CHECK(call.placements[0].content.height == rows);
    }
}
