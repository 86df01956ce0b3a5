// mirror, flip, rotate, copy, fill and invert.

#include <clframe/clframe.hpp>

#include "support/catch.hpp"
#include "support/operations.hpp"

#include <cmath>

using namespace clframe;
using namespace test;

namespace {

/// Calls `check(desc, spacing)` for every format, at sizes on both sides of whole units.
template <typename Check>
void for_every_format(const Check& check) {
    for (const FormatInfo& info : all_formats()) {
        check(FrameDesc{info.format, 1, 1}, Spacing::aligned);
        check(FrameDesc{info.format, 96, 32, 2}, Spacing::aligned);
        check(FrameDesc{info.format, 101, 37}, Spacing::aligned);
        check(FrameDesc{info.format, 70, 35, 2}, Spacing::bytes);
        check(FrameDesc{info.format, 48, 16}, Spacing::tight);
    }
}

Picture filled(const FrameDesc& desc, const Color& color, Spacing spacing = Spacing::aligned) {
    const Operation filling{"fill", [&](const Stream& stream, const Frame& /*from*/,
                                        const Frame& to) { return fill(stream, to, color); }};
    return run_everywhere(filling, Picture{{Format::gray, 1, 1}}, desc, {spacing});
}

std::vector<double> filled_pixel(Format format, const Color& color) {
    std::vector<double> pixel;
    for (const auto& channel : filled({format, 1, 1}, color).values()) {
        pixel.push_back(channel[0]);
    }
    return pixel;
}

} // namespace

TEST_CASE("move: copy, flip, mirror and the half turn, on every format", "[pixels][thorough]") {
    const Motion motion = GENERATE(Motion::copy, Motion::flip_down, Motion::flip_across,
                                   Motion::mirror_down, Motion::mirror_across, Motion::turn180);
    for_every_format(
        [&](const FrameDesc& desc, Spacing spacing) { check_move(desc, motion, spacing); });
}

TEST_CASE("move: quarter turns, on every format that holds them", "[pixels][thorough]") {
    const Motion motion = GENERATE(Motion::turn90, Motion::turn270);
    for_every_format([&](const FrameDesc& desc, Spacing spacing) {
        const Channel chroma = spell(desc.format).chroma();
        if (chroma.across == chroma.down) {
            check_move(desc, motion, spacing);
        } else {
            CHECK_REFUSED(rotated(desc), "convert it to 4:4:4 or 4:2:0 first");
        }
    });
}

TEST_CASE("move: pictures of many work-groups", "[large]") {
    check_move({Format::nv12, 1921, 1081}, GENERATE(Motion::mirror_across, Motion::turn90),
               Spacing::aligned);
}

TEST_CASE("move: the blocking forms, and the directions") {
    Picture source{{Format::gray, 3, 2}};
    source.bytes() = {1, 2, 3, 4, 5, 6};
    const auto bytes = [](const Result& result) {
        const auto* first = reinterpret_cast<const std::uint8_t*>(result.picture.bytes().data());
        return Bytes(first, first + result.picture.bytes().size());
    };
    CHECK(bytes(mirror(context(), source.view())) == Bytes{1, 2, 3, 4, 5, 6, 4, 5, 6, 1, 2, 3});
    CHECK(bytes(flip(context(), source.view(), {Axis::horizontal})) == Bytes{3, 2, 1, 6, 5, 4});
    CHECK(bytes(rotate(context(), source.view())) == Bytes{4, 1, 5, 2, 6, 3});
    CHECK(bytes(rotate(context(), source.view(), {-90})) == Bytes{3, 6, 2, 5, 1, 4});
    CHECK(bytes(rotate(context(), source.view(), {360})) == source.bytes());
    CHECK(bytes(invert(context(), source.view())) == Bytes{254, 253, 252, 251, 250, 249});
    CHECK(bytes(fill(context(), {Format::nv12, 1, 1})) == Bytes{16, 128, 128});
}

TEST_CASE("move: bad calls are refused by name") {
    const Stream stream{context()};
    const Frame frame{context(), {Format::nv12, 1921, 1081}};
    const Frame floats{context(), {Format::f32x1, 4, 4}};
    CHECK_REFUSED(flip(stream, frame, frame), "does not work in place");
    CHECK_REFUSED(copy(stream, frame.crop({0, 0, 8, 8}), frame.crop({2, 2, 8, 8})), "overlap");
    CHECK_REFUSED(invert(stream, frame.crop({0, 0, 8, 8}), frame.crop({2, 0, 8, 8})),
                  "not pixel for pixel");
    CHECK_REFUSED(mirror(stream, frame, Frame{context(), frame.desc()}), "makes nv12 1921x2162");
    CHECK_REFUSED(mirrored({Format::gray, 1, 16385}), "more than 32768");
    const Frame other{context(), frame.desc()};
    const Frame pool{context(), {Format::gray, 4, 4, 3}};
    CHECK_REFUSED(copy(stream, std::vector{frame, other}, std::vector{other, frame}),
                  "read for another");
    CHECK_REFUSED(invert(stream, std::vector{pool[0], pool[1]}, std::vector{pool[1], pool[2]}),
                  "overlap");
    CHECK_REFUSED(rotated(frame.desc(), {45}), "angle 45");
    CHECK_REFUSED(invert(stream, floats), "cannot invert the bits of f32x1");
    CHECK_REFUSED(fill(stream, frame, Color::codes(256)), "256 is not between 0 and 255");
    CHECK_REFUSED(fill(stream, frame, Color::rgb(0, 2, 0)), "2 is not between 0 and 1");
    CHECK_REFUSED(fill(stream, floats, Color::rgb(0, 0, 0)), "use Color::codes");
}

TEST_CASE("move: spans of views letterbox and tile, in few launches") {
    const Stream stream{context(), {.shape = GENERATE(Shape::general, Shape::gpu, Shape::cpu)}};
    Picture tiles{{Format::gray, 2, 1, 2}};
    tiles.bytes() = {1, 2, 3, 4};
    const Frame source = send(stream, tiles);
    const Frame canvas{context(), {Format::gray, 4, 3}};
    const std::vector places{canvas.crop({1, 0, 2, 1}), canvas.crop({1, 2, 2, 1})};
    fill(stream, canvas, Color::codes(9));
    const std::uint64_t launches = context().counters().launches;
    flip(stream, std::vector{source[0], source[1]}, places, {Axis::horizontal});
    invert(stream, places, places);
    CHECK(context().counters().launches == launches + 2);
    CHECK(fetch(stream, canvas).bytes() == Bytes{9, 253, 254, 9, 9, 9, 9, 9, 9, 251, 252, 9});
}

TEST_CASE("invert: every integer format, in place or not", "[pixels]") {
    for_every_format([](const FrameDesc& desc, Spacing spacing) {
        if (spell(desc.format).number == 'f') {
            return;
        }
        const Picture source{desc, Pattern::noise, 2};
        const Picture result = run_everywhere(inverting(), source, desc, {spacing});
        check_exact(result, reference_invert(source));
        const Operation in_place{"invert",
                                 [](const Stream& stream, const Frame& /*from*/, const Frame& to) {
                                     return invert(stream, to);
                                 },
                                 source};
        CHECK((run_everywhere(in_place, source, desc, {spacing}).bytes() == result.bytes()));
    });
}

TEST_CASE("fill: every format", "[pixels]") {
    for_every_format([](const FrameDesc& desc, Spacing spacing) {
        const std::vector<double> codes{spell(desc.format).highest(), spell(desc.format).lowest(),
                                        3, 101};
        check_exact(filled(desc, Color::codes(codes[0], codes[1], codes[2], codes[3]), spacing),
                    Picture::flat(desc, codes).values());
    });
}

TEST_CASE("fill: colours are converted", "[pixels]") {
    using Values = std::vector<double>;
    CHECK(filled_pixel(Format::nv21, Color::rgb(1, 0, 0)) == Values{63, 102, 240});
    CHECK(filled_pixel(Format::p010le, Color::rgb(1, 1, 1)) == Values{940, 512, 512});
    CHECK(filled_pixel(Format::bgra, Color::rgb(1, 0.2, 0, 0.6)) == Values{255, 51, 0, 153});
    CHECK(filled_pixel(Format::rgba, {}) == Values{0, 0, 0, 255});
    CHECK(filled_pixel(Format::f16x4, Color::codes(0.1, -65504, 2047.9, 0x1p-24)) ==
          Values{0.0999755859375, -65504, 2048, 0x1p-24});
}
