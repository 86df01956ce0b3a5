#include <clframe/clframe.hpp>

#include "support/catch.hpp"
#include "support/operations.hpp"

#include <climits>
#include <cmath>

using namespace clframe;
using namespace test;
using enum Format;

TEST_CASE("overlay: RGBA on NV12, at any place", "[pixels]") {
    const Picture frame = noise({nv12, 301, 45, 2});
    for (const auto& [x, y] : {std::pair{0, 0}, {7, 3}, {-9, -5}, {250, 30}, {300, 44}}) {
        check_overlay(frame, {noise({rgba, 271, 37}, 2), x, y, x == 7 ? 0.6 : 1});
    }
    check_overlay(frame, {noise({rgba, 1, 1, 2}, 2), 5, 5});
    check_overlay(frame, {Picture{{rgba, 310, 50}, Pattern::extremes, 3}, -4, -2},
                  {Spacing::bytes});
}

TEST_CASE("overlay: masks, YUVA and premultiplied layers, on other layouts", "[pixels][thorough]") {
    FrameDesc hdr{p010le, 150, 23};
    hdr.siting = Siting::topleft;
    check_overlay(noise(hdr),
                  {noise({gray, 131, 19}, 2), 3, 1, 0.9, false, Color::rgb(1, 0.5, 0, 0.8)});
    check_overlay(noise({yuyv422, 151, 9}), {noise({yuva420p, 141, 7}, 2), 11, 1},
                  {.path = Path::passes});
    check_overlay(noise({bgra, 70, 9}), {noise({rgba, 61, 7}, 2), 4, 3, 0.5, true});
}

TEST_CASE("overlay: the general kernel takes every format, on either side", "[pixels]") {
    const Stream stream{context(), {.shape = Shape::general}};
    const auto check = [&](const Picture& frame, const HostLayer& layer) {
        CAPTURE(to_string(frame.desc()), to_string(layer.picture.desc()));
        const Frame result = send(stream, frame);
        overlay(stream, result, layer.of(send(stream, layer.picture)));
        check_accuracy(fetch(stream, result), reference_overlay(frame, layer));
    };
    for (const FormatInfo& info : all_formats()) {
        if (info.family != Family::array) {
            FrameDesc desc{info.format, 29, 11};
            desc.siting = static_cast<Siting>(static_cast<int>(info.format) % 3);
            check(noise(desc), {noise({rgba, 19, 7}, 2), 7, 1, 0.8});
            check(noise({nv12, 40, 12}), {noise(desc, 2), 3, -1, 0.8});
        }
    }
}

TEST_CASE("overlay: layers go in their order, and those that lie apart share a launch") {
    const Stream stream{context()};
    const Picture start = noise({nv12, 200, 60});
    const Frame logo = send(stream, noise({rgba, 31, 15}, 2));
    const Frame mask = send(stream, noise({gray, 41, 9}, 3));
    const std::vector<Layer> layers{
        {logo, 1, 1},  {logo, 100, 40, 0.5},     {mask, 20, 9, 1, false, Color::rgb(0, 0, 1)},
        {logo, 32, 1}, {logo, INT_MAX, INT_MIN}, {logo, 25, 5}};
    const Frame together = send(stream, start);
    const Frame in_turn = send(stream, start);
    overlay(stream, together, layers);
    for (const Layer& layer : layers) {
        overlay(stream, in_turn, layer);
    }
    check_exact(fetch(stream, together), fetch(stream, in_turn).values());

    const Counters before = context().counters();
    overlay(stream, together,
            std::vector<Layer>{{logo, 3, 2, 0.1}, {logo.crop({0, 0, 9, 9}), 90, 7}});
    const Counters after = context().counters();
    CHECK(after.launches == before.launches + 1);
    CHECK(after.programs_built == before.programs_built);
}

TEST_CASE("overlay: samples that no layer reaches keep their bytes") {
    const Stream stream{context(), {.shape = Shape::general}};
    const Picture start{{p010le, 20, 10}, Pattern::noise, 1};
    const Frame frame = send(stream, start);
    overlay(stream, frame, {send(stream, Picture::flat({rgba, 9, 5}, {255, 9, 9, 0})), 3, 3});
    overlay(stream, frame, {send(stream, noise({rgba, 9, 5})), 3, 3, 0});
    CHECK(fetch(stream, frame).bytes() == start.bytes());
}

TEST_CASE("overlay: SDR white goes to the reference white of an HDR frame", "[pixels][thorough]") {
    const FrameDesc hdr{.format = p010le,
                        .width = 40,
                        .height = 6,
                        .matrix = Matrix::bt2020,
                        .transfer = Transfer::pq,
                        .primaries = Primaries::bt2020};
    const auto call = [](const Stream& stream, const Frame& from, const Frame& to) {
        return overlay(stream, to, {from});
    };
    const Picture result = run_everywhere({"overlay", call, noise(hdr)},
                                          Picture::flat({rgba, 40, 6}, {255, 255, 255, 255}), hdr);
    check_exact(result, Picture::flat(hdr, {573, 512, 512}).values());

    const Stream stream{context(), {.shape = Shape::general}};
    const Frame frame = send(stream, noise(hdr));
    const Frame mask = send(stream, Picture::flat({gray, 40, 6}, {255}));
    overlay(stream, frame, {.frame = mask, .color = Color::rgb(1, 1, 1)}, {.white_nits = 1000});
    check_exact(fetch(stream, frame), Picture::flat(hdr, {723, 512, 512}).values());
}

TEST_CASE("overlay: refusals") {
    const Stream stream{context()};
    const Frame frame{context(), {nv12, 32, 32}};
    const Frame logo{context(), {rgba, 8, 8}};
    const std::uint64_t launches = context().counters().launches;
    CHECK_REFUSED(overlay(stream, frame, std::vector<Layer>{{logo}, {logo, 0, 0, std::nan("")}}),
                  "layer 1: opacity");
    CHECK_REFUSED(overlay(stream, frame, {.frame = logo, .color = Color{}}), "must be a gray mask");
    CHECK_REFUSED(overlay(stream, frame, {Frame{context(), {u8x4, 8, 8}}}), "a plain array");
    CHECK_REFUSED(overlay(stream, Frame{context(), {u8x4, 8, 8}}, {logo}),
                  "the destination is u8x4");
    CHECK_REFUSED(overlay(stream, frame, {Frame{context(), {rgba, 8, 8, 2}}}), "it has 2 pictures");
    CHECK_REFUSED(overlay(stream, frame, {frame.crop({0, 0, 8, 8})}), "overlap");
    CHECK_REFUSED(overlay(stream, frame, {logo}, {.white_nits = 1}), "white 1 is not between");
    overlay(stream, frame, std::span<const Layer>{}).wait();
    CHECK(context().counters().launches == launches);
}
