// Calls on many items: spans of separate frames, and plans of several passes.

#include <clframe/clframe.hpp>

#include "support/catch.hpp"
#include "support/harness.hpp"

using namespace clframe;
using namespace test;

namespace {

std::uint64_t launches() {
    return context().counters().launches;
}

} // namespace

TEST_CASE("items: plans of several passes share a launch for each") {
    const Shape shape = GENERATE(Shape::general, Shape::gpu, Shape::cpu);
    const Stream stream{context(), {.shape = shape}};
    const Tags hdr{
        .matrix = Matrix::bt2020, .transfer = Transfer::pq, .primaries = Primaries::bt2020};
    std::vector<Frame> sources;
    std::vector<Frame> results;
    for (int i = 0; i < 32; ++i) {
        const FrameDesc desc{Format::p010le, 64, 36, 1 + i % 2};
        sources.push_back(
            send(stream, {desc.with_tags(hdr), Pattern::noise, static_cast<std::uint32_t>(i)}));
        results.emplace_back(context(), desc.with_format(Format::nv12));
    }
    const std::uint64_t before = launches();
    convert(stream, sources[0], results[0]);
    const std::uint64_t of_one = launches() - before;
    CHECK(of_one > 1);
    convert(stream, sources, results);
    // A stencil's arguments leave room for only 16 frames at OpenCL's least limit.
    const bool halves = shape != Shape::general && context().device().max_argument_bytes == 1024;
    CHECK(launches() - before - of_one == (halves ? 2 : 1) * of_one);
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const Frame single{context(), results[i].desc()};
        convert(stream, sources[i], single);
        CAPTURE(i);
        CHECK((fetch(stream, single).bytes() == fetch(stream, results[i]).bytes()));
    }
}

TEST_CASE("items: separate frames of mixed sizes share launches, and equal their single calls") {
    const Stream stream{context(), {.shape = GENERATE(Shape::gpu, Shape::cpu)}};
    std::vector<Frame> sources;
    std::vector<Frame> results;
    for (int i = 0; i < 40; ++i) {
        const FrameDesc desc{Format::nv12, 90 + 7 * i, 31 + i % 5};
        sources.push_back(send(stream, {desc, Pattern::noise, static_cast<std::uint32_t>(i)}));
        results.emplace_back(context(), desc.resized(61 + i % 3, 23));
    }
    const std::uint64_t before = launches();
    scale(stream, sources, results);
    CHECK(launches() - before == 2);
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const Frame single{context(), results[i].desc()};
        scale(stream, sources[i], single);
        CAPTURE(i);
        CHECK((fetch(stream, single).bytes() == fetch(stream, results[i]).bytes()));
    }
}

TEST_CASE("items: a span of two sources and a mask is one launch") {
    const Stream stream{context()};
    const FrameDesc desc{Format::gray, 33, 4};
    std::vector<Frame> firsts;
    std::vector<Frame> seconds;
    for (const double code : {10, 20, 30, 40, 50}) {
        firsts.push_back(send(stream, Picture::flat(desc, {code})));
        seconds.push_back(send(stream, Picture::flat(desc, {code / 10})));
    }
    const Frame mask = send(stream, Picture::flat(desc, {1}));
    const std::uint64_t before = launches();
    transform(stream, firsts, seconds, firsts, {.function = "a + b", .mask = mask});
    CHECK(launches() - before == 1);
    for (std::size_t i = 0; i < firsts.size(); ++i) {
        check_exact(fetch(stream, firsts[i]),
                    Picture::flat(desc, {11.0 * static_cast<double>(i + 1)}).values());
    }
}

TEST_CASE("items: where destinations overlap, the later one is on top") {
    const Stream stream{context()};
    const Frame canvas{context(), {Format::gray, 5, 1}};
    std::vector<Frame> sources;
    std::vector<Frame> places;
    for (const int x : {2, 0, 1}) {
        sources.push_back(send(stream, Picture::flat({Format::gray, 3, 1}, {10.0 + x})));
        places.push_back(canvas.crop({x, 0, 3, 1}));
    }
    copy(stream, sources, places);
    CHECK(fetch(stream, canvas).bytes() == Bytes{10, 11, 11, 11, 12});
}

TEST_CASE("items: a batch whose intermediates outgrow the scratch memory goes in parts",
          "[large]") {
    const Stream stream{context()};
    const Picture source{{Format::v210, 1920, 540, 9}, Pattern::noise, 1};
    const Frame batch = send(stream, source);
    const Frame result{context(), source.desc().with_format(Format::p210le)};
    convert(stream, batch, result);
    check_exact(fetch(stream, result), source.values());
}
