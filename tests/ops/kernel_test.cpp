#include <clframe/clframe.hpp>

#include "support/catch.hpp"
#include "support/operations.hpp"
#include "support/reference_light.hpp"
#include "support/sandbox.hpp"

#include <cmath>
#include <numeric>

using namespace clframe;
using namespace test;

namespace {

class OwnFile : public Sandbox {
public:
    OwnFile() {
        write("my kernels/step.h", "#include \"sub/first.h\"\n#include \"sub/once.h\"\n");
        write("my kernels/sub/first.h",
              "#if 0\n#include \"absent.h\"\n#endif\n#include \"once.h\"\n");
        write("my kernels/sub/once.h", "#pragma once\nenum { STEP = 1 };\n");
        write("my kernels/ramp.cl", R"(#include "clframe.h"
#include "step.h"
kernel void ramp(global uchar* data, clframe_plane plane, int start) {
    clframe_row(data, plane, get_global_id(1), get_global_id(2))[get_global_id(0)] =
        start + STEP * get_global_id(0) + ROW * get_global_id(1) + 100 * get_global_id(2);
}
)");
    }

    [[nodiscard]] Kernel load(const Context& owner, const std::string& name = "ramp") const {
        return {owner, path("my kernels/ramp.cl"), name, {{{"ROW", "(5 + 5)"}}}};
    }
};

} // namespace

TEST_CASE("own kernels: run on frames, with the caches and timings") {
    const OwnFile file;
    const auto run = [&](const Context& owner) {
        const Stream stream{owner};
        const Frame frame{owner, {Format::gray, 2, 2, 2}};
        const Event done = launch(stream, file.load(owner), {{2, 2, 2}}, {frame, 3});
        CHECK(std::string{done.kernel()} == "ramp");
        CHECK(done.timing().has_value() == (owner.device().timer_resolution_ns != 0));
        return fetch(stream, frame).bytes();
    };
    const Context first{context().device(), {.cache_dir = file.path("cache")}};
    const Context second{context().device(), {.cache_dir = file.path("cache")}};
    CHECK(run(first) == Bytes{3, 4, 13, 14, 103, 104, 113, 114});
    CHECK(run(second) == run(first));
    CHECK(first.counters().programs_built == 1);
    CHECK(second.counters().programs_loaded == 1);
    file.write("my kernels/step.h", "#define STEP 2\n");
    CHECK(run(first)[1] == 5);
}

TEST_CASE("own kernels: come from a string, and load, sample and store any plane") {
    const Kernel shift = Kernel::from_source(context(), R"(#include "clframe.h"
kernel void shift(global uchar* from, clframe_plane source, global uchar* to, clframe_plane result) {
    const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    const float2 position = convert_float2(pixel) + (float2)(BY, 0.5f);
    for (int c = 0; c < result.channels; ++c) {
        clframe_store(to, result, pixel, c, 0, clframe_sample(from, source, position, c, 0));
    }
})",
                                             "shift", {{{"BY", "0.75f"}}});
    const Stream stream{context()};
    for (const Format format : {Format::rgb24, Format::u10msbx2, Format::s16x1, Format::f16x3}) {
        const Picture source = noise({format, 7, 5});
        const Frame result{context(), source.desc()};
        launch(stream, shift, {{8, 8, 1}}, {send(stream, source), result});
        check_accuracy(fetch(stream, result),
                       reference_warp(source, source.desc(),
                                      positions_of({Homography::affine({1, 0, -0.25, 0, 1, 0})}),
                                      {.edge = WarpEdge::clamp}));
    }
    const Frame packed = send(stream, Picture::flat({Format::x2bgr10le, 3, 2}, {1, 500, 1023}));
    const Frame words{context(), {Format::u16x3, 3, 2}};
    launch(stream, shift, {{3, 2, 1}}, {packed, words});
    check_exact(fetch(stream, words), Picture::flat(words.desc(), {1, 500, 1023}).values());

    CHECK_ERROR(BuildError, Kernel::from_source(context(), "\nkernel void k() { oops; }", "k"),
                "<source>:2:");
    CHECK_ERROR(BuildError, Kernel::from_source(context(), "#include \"fill.cl\"", "k"),
                "cannot read");
}

TEST_CASE("own kernels: numbers are converted, also for a program from the cache") {
    const Sandbox sandbox;
    for (const unsigned loaded : {0U, 1U}) {
        const Context owner{context().device(), {.cache_dir = sandbox.path("cache")}};
        const Stream stream{owner};
        const Kernel kernel = Kernel::from_source(owner, R"(#if 1
typedef float real;
#else
typedef int real;
#endif
typedef struct { int a, b; } Pair;
kernel void list(global float* to, float gain, unsigned char count, real own, float3 three, Pair pair) {
    to[0] = gain; to[1] = count; to[2] = own; to[3] = three.z; to[4] = pair.b;
})",
                                                  "list");
        const Buffer<float> to{owner, 5};
        struct Pair {
            int a, b;
        };
        const std::array three{4, 5, 6};
        launch(stream, kernel, {}, {to, 3, 200.0, 7L, three, Pair{8, 9}});
        CHECK(download(stream, to) == std::vector<float>{3, 200, 7, 6, 9});
        CHECK(owner.counters().programs_loaded == loaded);
        CHECK(kernel.parameters()[2].type == "uchar");
        CHECK_REFUSED(launch(stream, kernel, {}, {to, 3, -1, 7, three, Pair{}}), "`uchar count`");
        CHECK_REFUSED(launch(stream, kernel, {}, {to, 1e60, 1, 7, three, Pair{}}), "`float gain`");
        CHECK_REFUSED(launch(stream, kernel, {}, {to, 3, 1, 7, 0L, Pair{}}), "takes 3 of float");
        CHECK_REFUSED(launch(stream, kernel, {}, {to, 3, 1, 7, three, 8}),
                      "`Pair pair`; that type has 8 bytes");
    }
}

TEST_CASE("own kernels: local memory, and the sums of work-groups", "[pixels][small]") {
    const Kernel fold = Kernel::from_source(context(), R"(#include "clframe.h"
kernel void fold(global const int* values, global long* to, local long* wide, local int* narrow) {
    const int own = values[get_global_id(1) * get_global_size(0) + get_global_id(0)];
    const long sum = clframe_group_sum((long)own, wide);
    const int least = clframe_group_min(own, narrow);
    const int most = clframe_group_max(own, narrow);
    if (own == most) {
        to[2 * get_group_id(1)] = sum;
        to[2 * get_group_id(1) + 1] = least;
    }
})",
                                            "fold");
    const Stream stream{context()};
    const std::size_t width = std::min<std::size_t>(context().device().max_work_group_size / 2, 13);
    std::vector<int> values(4 * width);
    std::iota(values.begin(), values.end(), 2'000'000'000);
    const Buffer<int> from{context(), values.size()};
    const Buffer<std::int64_t> to{context(), 4};
    upload(stream, values, from);
    const auto run = [&](LocalMemory wide) {
        launch(stream, fold, {{width, 4}, {{width, 2}}},
               {from, to, wide, LocalMemory::of<int>(2 * width)});
    };
    run(LocalMemory::of<std::int64_t>(2 * width));
    const auto middle = values.begin() + std::ssize(values) / 2;
    CHECK(download(stream, to) ==
          std::vector<std::int64_t>{
              std::accumulate(values.begin(), middle, std::int64_t{0}), values[0],
              std::accumulate(middle, values.end(), std::int64_t{0}), *middle});
    CHECK_REFUSED(run({std::size_t{1} << 40U}), "`local long* wide`; the device has room for");
}

TEST_CASE("own kernels: the library's colours, under names that clash with none of theirs",
          "[pixels][small]") {
    const auto decode = [](const Stream& stream, const Frame& from, const Frame& to) {
        const Kernel kernel = Kernel::from_source(stream.context(), R"(#define STEP 1
#define INLINE wrong
#include "clframe.h"
typedef int Floats, Coding, Form;
enum { LANES, SHAPE, UNROLL, TRANSFER_PQ };
float power(float x) { return x * STEP; }
float decode(float x) { return power(clframe_to_light(x, CLFRAME_TRANSFER_SRGB)); }
kernel void light(global const uchar* in, clframe_plane from, global uchar* out, clframe_plane to,
                  clframe_matrix to_rgb, clframe_matrix to_wide) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    const float4 rgb = clframe_apply(to_rgb, (float4)(clframe_load(in, from, at, 0, 0),
        clframe_load(in, from, at, 1, 0), clframe_load(in, from, at, 2, 0), 0));
    const float4 wide = clframe_apply(to_wide, (float4)(decode(rgb.x), decode(rgb.y), decode(rgb.z), 1));
    clframe_store(out, to, at, 0, 0, 65535 * clframe_to_signal(wide.x, CLFRAME_TRANSFER_GAMMA22));
    clframe_store(out, to, at, 1, 0, 65535 * clframe_to_signal(wide.y, CLFRAME_TRANSFER_GAMMA22));
    clframe_store(out, to, at, 2, 0, 65535 * clframe_to_signal(wide.z, CLFRAME_TRANSFER_GAMMA22));
})",
                                                  "light");
        return launch(stream, kernel, {{9, 4}},
                      {from, to, matrix_between(from.desc(), FrameDesc{Format::rgbf32le, 9, 4}),
                       matrix_between(Primaries::bt709, Primaries::bt2020)});
    };
    const Picture source = noise(FrameDesc{Format::rgb24, 9, 4}.with_tags(
        {.range = Range::limited, .transfer = Transfer::srgb, .primaries = Primaries::bt709}));
    const FrameDesc wide = FrameDesc{Format::rgb48le, 9, 4}.with_tags(
        {.transfer = Transfer::gamma22, .primaries = Primaries::bt2020});
    check_accuracy(run_everywhere({"", decode}, source, wide, {Spacing::bytes, Path::any}),
                   reference_light(source, wide, {.filter = Filter::bilinear}));
}

TEST_CASE("own kernels: halves keep the sign of a zero, and integers clip", "[pixels][small]") {
    const Format format = GENERATE(Format::f16x1, Format::s8x1, Format::s32x1);
    const auto scale = [](const Stream& stream, const Frame& from, const Frame& to) {
        const Kernel kernel = Kernel::from_source(stream.context(), R"(#include "clframe.h"
kernel void scale(global uchar* in, clframe_plane from, global uchar* out, clframe_plane to, float gain) {
    const int2 at = (int2)(get_global_id(0), 0);
    clframe_store(out, to, at, 0, 0, clframe_load(in, from, at, 0, 0) * gain);
})",
                                                  "scale");
        return launch(stream, kernel, {{3}}, {from, to, -1.5});
    };
    Picture source{{Format::u8x1, 3, 1}};
    source.set(0, {0, 3, 200});
    const std::vector<double> made =
        run_everywhere({"", scale}, source, {format, 3, 1}, {.path = Path::any}).get(0);
    CHECK(made == std::vector<double>{0, format == Format::f16x1 ? -4.5 : -4,
                                      format == Format::s8x1 ? -128.0 : -300});
    CHECK(std::signbit(made[0]) == (format == Format::f16x1));
}

TEST_CASE("own kernels: each turn of a short loop keeps its copy of a structure",
          "[pixels][small]") {
    const auto reverse = [](const Stream& stream, const Frame& from, const Frame& to) {
        const Kernel kernel = Kernel::from_source(stream.context(),
                                                  R"(#include "clframe.h"
typedef struct { global uchar* row; int x; } Place;
kernel void reverse(global uchar* in, clframe_plane from, global uchar* out, clframe_plane to) {
    Place places[3];
    for (int i = 0; i < 3; ++i) {
        const Place place = {clframe_row(in, from, 0, 0), 2 - i};
        places[i] = place;
    }
    const int x = get_global_id(0);
    clframe_row(out, to, 0, 0)[x] = places[x].row[places[x].x];
})",
                                                  "reverse");
        return launch(stream, kernel, {{3}}, {from, to});
    };
    Picture source{{Format::gray, 3, 1}};
    source.set(0, {1, 2, 3});
    CHECK(run_everywhere({"", reverse}, source, source.desc(), {.path = Path::any}).get(0) ==
          std::vector<double>{3, 2, 1});
}

TEST_CASE("own kernels: include directories serve files and text, in their order") {
    const OwnFile files;
    files.write("first/step.h", "#include \"sub/once.h\"\n#define WHOSE 10\n");
    files.write("own.cl", "#include \"step.h\"\n__attribute__((reqd_work_group_size(2, 1, 1)))\n"
                          "kernel void k(global int* to) { to[get_local_id(0)] = WHOSE + STEP; }");
    const KernelOptions options{.include_dirs = {files.path("first"), files.path("my kernels")}};
    const Stream stream{context()};
    for (const Kernel& kernel :
         {Kernel{context(), files.path("own.cl"), "k", options},
          Kernel::from_source(context(), files.read("own.cl"), "k", options)}) {
        const Buffer<int> to{context(), 2};
        launch(stream, kernel, {{2}}, {to});
        CHECK(download(stream, to) == std::vector{11, 11});
        CHECK_REFUSED(launch(stream, kernel, {{2}, {{1}}}, {to}), "requires groups of 2x1x1");
    }
}

TEST_CASE("buffers: upload, download and fill, of any element") {
    const Stream stream{context(), {.shape = GENERATE(Shape::gpu, Shape::cpu)}};
    using Triple = std::array<std::uint16_t, 3>;
    const Buffer<Triple> buffer{context(), 20001};
    fill(stream, buffer, {1, 2, 3});
    upload(stream, std::vector<Triple>{{4, 5, 6}}, buffer, 20000);
    std::vector<Triple> expected(20001, {1, 2, 3});
    expected.back() = {4, 5, 6};
    const bool are_equal = download(stream, buffer) == expected;
    CHECK(are_equal);
    CHECK(buffer.scalar_type() == ScalarType::u16);
    CHECK_REFUSED(download(stream, buffer, expected, 1),
                  "20001 element(s) from index 1 are not among");
    CHECK_REFUSED((Buffer<int>{context(), 0}), "and not 0");
    CHECK_REFUSED((Buffer<int>{context(), SIZE_MAX}), "has from 1 to");
    CHECK_REFUSED(fill(Stream{Context{context().device()}}, buffer), "another context");
}

TEST_CASE("own kernels: mistakes are named") {
    const OwnFile file;
    const Stream stream{context()};
    const Kernel kernel = file.load(context());
    const Frame frame{context(), {Format::gray, 4, 4}};
    CHECK_REFUSED(file.load(context(), "slope"), "no kernel called 'slope'; it has 'ramp'");
    CHECK_REFUSED(launch(stream, kernel, {}, {frame}),
                  "ramp has 3 parameters, and the arguments fill 2");
    CHECK_REFUSED(
        launch(stream, kernel, {}, {frame, 2.5}),
        "argument 1 is the double 2.5, which does not fit parameter 2 of ramp, `int start`");
    CHECK_REFUSED(launch(stream, kernel, {}, {frame, 1U << 31U}), "no such value");
    CHECK_REFUSED(launch(stream, kernel, {}, {std::size_t{3}, frame}),
                  "`global uchar* data`; that takes a buffer or a frame");
    CHECK_REFUSED(launch(stream, kernel, {}, {Buffer<float>{context(), 1}, 0, 0}),
                  "that takes a buffer of uchar");
    CHECK_REFUSED(launch(stream, kernel, {}, {Buffer<std::uint8_t>{context(), 1}, 0, 0}),
                  "a frame fills that");
    CHECK_REFUSED(launch(stream, kernel, {{4, -1}}, {frame, 0}), "dimension 1: -1 items");
    CHECK_REFUSED(launch(stream, kernel, {{1 << 20}, {{1 << 20}}}, {frame, 0}),
                  "a group has up to");
    CHECK_REFUSED(launch(stream, kernel, {{4, 1, 1}, {{3, 1, 1}}}, {frame, 0}), "multiple of 3");
    CHECK_REFUSED((Kernel{context(), "a.cl", "k", {{{"A", "1\n#error"}}}}), "more than one line");
    CHECK_ERROR(BuildError, (Kernel{context(), file.path("absent.cl"), "k"}), "cannot read");
    CHECK_ERROR(BuildError, (Kernel{context(), file.path("my kernels/ramp.cl"), "ramp"}),
                "ramp.cl:5:");
}
