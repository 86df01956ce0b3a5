// The largest calls, and the refusal of those beyond them.

#include "support/catch.hpp"
#include "support/operations.hpp"
#include "support/sandbox.hpp"

#include <clframe/clframe.hpp>

#include <climits>

namespace {

using namespace clframe;
using namespace test;

} // namespace

TEST_CASE("limits: a refusal comes before any allocation") {
    const Context own{context().device()};
    const Picture tiny{{Format::nv12, 4, 4}};
    const FrameDesc large{Format::nv12, 8192, 8192};
    const FrameDesc beyond{Format::rgba64le, max_side, max_side, max_count};
    // Never read, so it needs no memory behind it.
    const auto claimed = [&](const FrameDesc& desc) {
        return ConstHostView::packed(desc, tiny.bytes().data(), SIZE_MAX);
    };
    ConstHostView no_chroma = claimed(large);
    no_chroma.planes[1].data = nullptr;
    ConstHostView short_pitch = claimed(large);
    short_pitch.planes[0].pitch_bytes = 8191;
    ConstHostView wild_pitch = claimed(large);
    wild_pitch.planes[0].pitch_bytes = PTRDIFF_MIN;

    CHECK_REFUSED(resize(own, no_chroma, large), "plane 1: the pointer is null");
    CHECK_REFUSED(flip(own, short_pitch), "pitch 8191 is less than the row's 8192 bytes");
    CHECK_REFUSED(convert(own, wild_pitch, large), "is more than");
    CHECK_REFUSED(scale(own, tiny.view(), large.resized(max_side + 1, 1)), "width 32769");
    CHECK_REFUSED(scale(own, tiny.view(), large.resized(1, INT_MIN)), "height -2147483648");
    CHECK_REFUSED(scale(own, claimed(large), large, {.crop = Rect{INT_MAX, 0, INT_MAX, 1}}),
                  "reaches outside the 8192x8192 picture");
    CHECK_REFUSED(scale(own, claimed(large), large.with_count(2)), "1 picture(s)");
    CHECK_REFUSED(transform(own, claimed(large), tiny.view(), large, {"a + b"}), "the same size");
    CHECK_REFUSED(invert(own, claimed(large.with_format(Format::f32x1))), "cannot invert");
    CHECK_REFUSED(fill(own, large, Color::codes(-1)), "is not between 0 and 255");
    CHECK_REFUSED(scale(own, claimed(beyond), beyond.resized(8, 8)), "can allocate at once");
    CHECK_REFUSED(to_tensor(own, claimed(beyond), {8, 8, max_count, TensorLayout::nhwc}),
                  "can allocate at once");
    CHECK_REFUSED((Pipeline{own, large, beyond, [](auto& /*frame*/) {}, [](auto& /*output*/) {}}),
                  "can allocate at once");
    CHECK(own.counters().allocations == 0);
}

TEST_CASE("limits: every operation refuses a frame of another context") {
    const Stream stream{context()};
    const FrameDesc desc{Format::gray, 4, 4};
    const Frame own{context(), desc};
    const Frame second{context(), desc};
    const Frame foreign{Context{context().device()}, desc};
    const std::string cause = "belongs to another context";
    CHECK_REFUSED(scale(stream, foreign, own), cause);
    CHECK_REFUSED(convert(stream, own, foreign), cause);
    CHECK_REFUSED(rotate(stream, foreign, own), cause);
    CHECK_REFUSED(invert(stream, foreign), cause);
    CHECK_REFUSED(fill(stream, foreign), cause);
    CHECK_REFUSED(transform(stream, own, foreign, second, {"b"}), cause);
    CHECK_REFUSED(transform(stream, own, second, {.mask = foreign}), cause);
    CHECK_REFUSED(to_tensor(stream, foreign, Tensor{context(), {4, 4}}), cause);
    CHECK_REFUSED(download(stream, foreign, HostFrame{desc}), cause);
    CHECK_REFUSED((Mapping{stream, foreign}), cause);
}

TEST_CASE("limits: the most pictures in a frame", "[large][thorough]") {
    const Picture source{{Format::gray, 3, 2, max_count}, Pattern::noise, 1};
    check_resize(source, source.desc().resized(2, 1), {});
    check_move(source.desc(), Motion::flip_down, Spacing::aligned);
}

TEST_CASE("limits: the longest filters, and the longest rows", "[large]") {
    const auto [width, height] = GENERATE(std::pair{max_side, 1}, std::pair{1, max_side});
    const Picture source{{Format::rgba64le, width, height}, Pattern::noise, 1};
    check_resize(source, source.desc().resized(1, 1), {}, {.path = Path::either});
    check_exact(run_everywhere(inverting(), source, source.desc()), reference_invert(source));
}

TEST_CASE("limits: a batch of more than 4 GiB", "[large]") {
    const FrameDesc desc{Format::nv12, 3840, 2160, 360};
    if (context().device().type != DeviceType::gpu ||
        context().device().max_allocation_bytes < 2 * desc.packed_bytes()) {
        report_skip("this needs a GPU that allocates 9 GB at once");
        return;
    }
    const Stream stream{context(), {.shape = GENERATE(Shape::gpu, Shape::general, Shape::cpu)}};
    const Picture last{desc.with_count(1), Pattern::noise, 1};
    const Frame batch{context(), desc};
    const Frame single = send(stream, last);
    fill(stream, batch);
    upload(stream, last.view(), batch[desc.count - 1]);

    // An offset that wrapped round would reach one of the black pictures.
    const auto check = [&](const FrameDesc& made, const auto& call) {
        CAPTURE(to_string(made));
        const Frame all{context(), made.with_count(made.count * desc.count)};
        const Frame one{context(), made};
        call(stream, batch, all);
        call(stream, single, one);
        const Frame end = all.pictures(all.desc().count - made.count, made.count);
        CHECK((fetch(stream, end).bytes() == fetch(stream, one).bytes()));
    };
    check(last.desc(), [](auto&... call) { invert(call...); });
    check(last.desc(), [](auto&... call) { transform(call..., {"a / 2"}); });
    check(mirrored(last.desc()), [](auto&... call) { mirror(call...); });
    check(rotated(last.desc()), [](auto&... call) { rotate(call...); });
    check(last.desc().resized(3900, 2200), [](auto&... call) { scale(call...); });
    check(last.desc().with_format(Format::rgb24), [](auto&... call) { convert(call...); });
    check(TensorDesc{1024, 1024}.storage(),
          [](auto& on, auto& from, auto& to) { to_tensor(on, from, Tensor{to}); });
}

TEST_CASE("limits: small work-groups and little local memory change no byte",
          "[pixels][thorough]") {
    Device small = context().device();
    small.max_work_group_size = small.max_work_item_sizes.at(0) =
        GENERATE(std::size_t{1}, std::size_t{24});
    small.local_memory_bytes = 4096;
    const Stream stream{Context{small}, {.shape = Shape::gpu}};
    const Picture source{{Format::nv12, 150, 22}, Pattern::noise, 1};
    for (const auto& [operation, desc] :
         {std::pair{resizing({.filter = Filter::lanczos}), source.desc().resized(45, 10)},
          {moving(Motion::turn90), rotated(source.desc())}}) {
        const Frame result{stream.context(), desc};
        operation.run(stream, send(stream, source), result);
        CHECK((fetch(stream, result).bytes() == run_everywhere(operation, source, desc).bytes()));
    }
}

// faults/imitation_test.cpp also runs these two on a driver that enforces a limit of 512 bytes.
TEST_CASE("argument limit: a batch and a long span give their bytes") {
    const Stream stream{context()};
    Picture source{{Format::gray, 4, 4}};
    std::vector<Frame> sources;
    std::vector<Frame> destinations;
    for (std::uint8_t code = 0; code < 9; ++code) {
        std::ranges::fill(source.bytes(), code);
        sources.push_back(send(stream, source));
        destinations.emplace_back(context(), source.desc());
    }
    invert(stream, sources, destinations);
    for (std::size_t code = 0; code < destinations.size(); ++code) {
        CHECK(fetch(stream, destinations[code]).bytes()[15] == 255 - code);
    }
    invert(stream, sources[3], destinations[0]);
    CHECK(fetch(stream, destinations[0]).bytes()[15] == 252);
}

TEST_CASE("argument limit: a kernel that cannot keep to it is refused") {
    const Context own{context().device()};
    if (own.device().max_argument_bytes > 512) {
        report_skip("this needs a device that allows at most 512 bytes of arguments");
        return;
    }
    const Stream stream{own, {.shape = Shape::cpu}};
    const Frame frame{own, {Format::rgb24, 64, 64}};
    const Frame half{own, frame.desc().resized(32, 32)};
    CHECK_REFUSED(scale(stream, frame, half), "allows 512");

    const Sandbox sandbox;
    sandbox.write("wide.cl", "typedef struct { int v[200]; } Wide;\n"
                             "kernel void wide(global int* to, Wide from) { *to = from.v[9]; }");
    const Kernel kernel{own, sandbox.path("wide.cl"), "wide"};
    CHECK_REFUSED(
        launch(stream, kernel, {{1, 1, 1}}, {Buffer<int>{own, 1}, std::array<int, 200>{}}),
        "the arguments of wide take 808 bytes");
}
