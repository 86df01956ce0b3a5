#include "support/catch.hpp"
#include "support/operations.hpp"

#include <clframe/clframe.hpp>

#include <cmath>

namespace {

using namespace clframe;
using namespace test;
using enum Format;

constexpr auto orientations =
    std::to_array({Orientation::upright, Orientation::flip_horizontal, Orientation::rotate_180,
                   Orientation::flip_vertical, Orientation::transpose, Orientation::rotate_90,
                   Orientation::transverse, Orientation::rotate_270});

/// Where EXIF shows a stored position.
Point shown_at(Point at, Orientation orientation, double width, double height) {
    const auto [x, y] = at;
    const std::array<Point, 8> places{{{x, y},
                                       {width - x, y},
                                       {width - x, height - y},
                                       {x, height - y},
                                       {y, x},
                                       {height - y, x},
                                       {height - y, width - x},
                                       {y, width - x}}};
    return places.at(static_cast<std::size_t>(orientation));
}

/// Each channel's samples in the places where they are shown.
Picture upright(const Picture& stored) {
    Picture shown{stored.desc().upright()};
    for (std::size_t channel = 0; channel < stored.channels(); ++channel) {
        const std::vector<double> from = stored.get(channel);
        std::vector<double> to(from.size());
        const int width = stored.width(channel);
        for (int i = 0; i < std::ssize(from); ++i) {
            const int row = i / width;
            const Point at = shown_at({i % width + 0.5, row + 0.5}, stored.desc().orientation,
                                      width, stored.height(channel));
            to[static_cast<std::size_t>(std::floor(at.y) * shown.width(channel) + at.x)] =
                from[static_cast<std::size_t>(i)];
        }
        shown.set(channel, to);
    }
    return shown;
}

FrameDesc turned(const FrameDesc& desc, Orientation orientation) {
    return desc.with_tags({.orientation = orientation});
}

Picture run_generally(const Operation& operation, const Picture& source, const FrameDesc& to) {
    const Stream stream{context(), {.shape = Shape::general}};
    const Frame result{context(), to};
    operation.run(stream, send(stream, source), result);
    return fetch(stream, result);
}

/// Each channel rises along x and y, at the positions of its own samples, which are sited left.
Picture slope(const FrameDesc& desc, const std::function<Point(Point)>& place) {
    Picture picture{desc};
    for (std::size_t channel = 0; channel < picture.channels(); ++channel) {
        const Channel& cell = picture.spelling().channels[channel];
        std::vector<double> values;
        for (int y = 0; y < picture.height(channel); ++y) {
            for (int x = 0; x < picture.width(channel); ++x) {
                const Point at = place({x * cell.across + 0.5, (y + 0.5) * cell.down});
                values.push_back(std::round(100 + 16 * at.x + 12 * at.y));
            }
        }
        picture.set(channel, values);
    }
    return picture;
}

} // namespace

TEST_CASE("orientation: a turned result has the bytes of a stored one, in every shape",
          "[pixels]") {
    const Picture source = noise(turned({nv12, 301, 75}, Orientation::rotate_90));
    const FrameDesc stored = turned({rgb24, 283, 41}, Orientation::rotate_90);
    CHECK(run_everywhere(resizing({}), source, stored.upright()).bytes() ==
          upright(run_generally(resizing({}), source, stored)).bytes());
}

TEST_CASE("orientation: tuned kernels turn every way, with borders", "[pixels][thorough]") {
    const auto [orientation, format] =
        GENERATE(table<Orientation, Format>({{Orientation::rotate_180, nv12},
                                             {Orientation::rotate_270, yuv420p10le},
                                             {Orientation::transpose, bgra}}));
    const FrameDesc desc =
        turned({format, 300, 76, 1, Matrix::bt709, {}, Siting::center}, orientation);
    const Operation boxing = resizing({.fit = Fit::letterbox, .background = 200});
    const FrameDesc stored = desc.resized(150, 70);
    CHECK(run_everywhere(boxing, noise(desc), stored.upright()).bytes() ==
          upright(run_generally(boxing, noise(desc), stored)).bytes());
}

TEST_CASE("orientation: aligned frames are turned in whole words", "[pixels][thorough]") {
    const FrameDesc desc =
        turned({nv12, 1440, 60}, GENERATE(Orientation::rotate_90, Orientation::rotate_180));
    const Operation boxing = resizing({.fit = Fit::letterbox});
    const FrameDesc stored = desc.with_format(gbrpf32le).resized(GENERATE(480, 528), 30);
    CHECK(run_everywhere(boxing, noise(desc), stored.upright(), {Spacing::aligned}).bytes() ==
          upright(run_generally(boxing, noise(desc), stored)).bytes());
}

TEST_CASE("orientation: every pair of tags shows the same picture") {
    const Operation operation =
        GENERATE(Operation{"convert", [](auto&... call) { return convert(call...); }},
                 Operation{"warp", [](auto&... call) { return warp(call..., Homography{}); }},
                 Operation{"overlay", [](const Stream& stream, const Frame& from,
                                         const Frame& to) { return overlay(stream, to, {from}); }},
                 Operation{"remap", [](const Stream& stream, const Frame& from, const Frame& to) {
                               Picture map{{f32x2, to.desc().width, to.desc().height}};
                               Exact positions(2);
                               for (int i = 0; i < 35; ++i) {
                                   const int row = i / map.width(0);
                                   positions[0].push_back(i % map.width(0) + 0.5);
                                   positions[1].push_back(row + 0.5);
                               }
                               map.set(0, positions[0]);
                               map.set(1, positions[1]);
                               return remap(stream, from, send(stream, map), to);
                           }});
    for (const Orientation from : orientations) {
        for (const Orientation to : orientations) {
            CAPTURE(operation.name, to_string(from), to_string(to));
            const Picture source = noise(turned({rgb24, 7, 5}, from));
            const FrameDesc result = result_of(source.desc(), {.tags = {.orientation = to}});
            CHECK(upright(run_generally(operation, source, result)).bytes() ==
                  upright(source).bytes());
        }
    }
}

TEST_CASE("orientation: chroma lies where the destination's siting says, at odd sizes too") {
    const Format format = GENERATE(yuv420p10le, yuv422p10le);
    for (const Orientation orientation : orientations) {
        CAPTURE(format, to_string(orientation));
        const FrameDesc desc = turned({format, 21, 18}, orientation);
        const Picture source =
            slope(desc, [&](Point at) { return shown_at(at, orientation, 21, 18); });
        const Picture result =
            run_generally(resizing({.filter = Filter::bilinear}), source, desc.upright());
        const Picture expected = slope(desc.upright(), [](Point at) { return at; });
        const auto middle = static_cast<std::size_t>(result.width(1) * (result.height(1) / 2) +
                                                     result.width(1) / 2);
        CHECK(std::abs(result.get(1)[middle] - expected.get(1)[middle]) <= 1);
        CHECK(result.get(0) == expected.get(0));
    }
}

TEST_CASE("orientation: a slot is upright, and its placement leads back to stored pixels") {
    const Stream stream{context(), {.shape = Shape::general}};
    const Tensor tensor{context(), {30, 20, 4, TensorLayout::nhwc}};
    for (const Orientation orientation : orientations) {
        CAPTURE(to_string(orientation));
        const FrameDesc desc = turned({gray16le, 60, 44}, orientation);
        const Frame frame = send(stream, slope(desc, [](Point at) {
                                     return Point{30 * at.x, 30 * at.y};
                                 }));
        const std::vector<TensorItem> items{
            {frame},
            {frame, Rect{7, 3, 41, 30}},
            {.frame = frame, .window = Window{-9.5, 4, 60, 35}},
            {.frame = frame, .matrix = Homography::affine({1, 0, -9, 0, 1, -9})}};
        const auto placements =
            to_tensor(stream, items, tensor, {.filter = Filter::bilinear, .fit = Fit::letterbox})
                .placements;
        const std::vector<double> values = fetch(stream, tensor.storage()).get(0);
        for (std::size_t slot = 0; slot < items.size(); ++slot) {
            const Point at = placements[slot].frame_point({14.5, 8.5});
            CHECK(std::abs(values[slot * 600 + 8 * 30 + 14] * 65535 -
                           (100 + 480 * at.x + 360 * at.y)) < 30);
        }
        const Window whole = placements[0].window({0, 0, 60, 44});
        const Rect content = placements[0].content;
        CHECK(std::hypot(whole.x - content.x, whole.width - content.width,
                         whole.height - content.height) < 1e-9);
        const Point corner =
            shown_at(placements[0].frame_point({whole.x, whole.y}), orientation, 60, 44);
        CHECK(std::hypot(corner.x, corner.y) < 1e-9);
    }
}

TEST_CASE("orientation: windows and fits are those of the picture on screen") {
    for (const Orientation orientation : orientations) {
        CAPTURE(to_string(orientation));
        const Picture source = noise(turned({gray, 61, 40}, orientation));
        const Picture shown = upright(source);
        const FrameDesc slot{gray, 23, 17};
        for (const Fit fit : {Fit::letterbox, Fit::cover}) {
            check_accuracy(run_generally(resizing({.fit = fit}), source, slot),
                           reference_resize(shown, slot, {.fit = fit}));
        }
        for (const int side : {26, 14}) {
            check_accuracy(
                run_generally(resizing({.window = center_crop(source.desc(), side, 23, 17)}),
                              source, slot),
                reference_resize(shown, slot, {.window = center_crop(shown.desc(), side, 23, 17)}));
        }
    }
}

TEST_CASE("orientation: moves act on the stored pixels, and need an upright destination") {
    const Stream stream{context(), {.shape = Shape::general}};
    const Picture source = noise(turned({gray, 8, 4}, Orientation::rotate_90));
    const Frame frame = send(stream, source);
    const Frame result{context(), rotated(source.desc())};
    rotate(stream, frame, result);
    CHECK(fetch(stream, result).bytes() == upright(source).bytes());
    CHECK_REFUSED(flip(stream, frame, Frame{context(), source.desc()}),
                  "flipped() and rotated() describe");
    CHECK_REFUSED(convert(stream, frame, Frame{context(), {gray, 8, 4}}), "which is turned");
}
