#include <clframe/clframe.hpp>

#include "support/catch.hpp"
#include "support/operations.hpp"
#include "support/sandbox.hpp"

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

TEST_CASE("own kernels: mistakes are named") {
    const OwnFile file;
    const Stream stream{context()};
    const Kernel kernel = file.load(context());
    const Frame frame{context(), {Format::gray, 4, 4}};
    CHECK_REFUSED(file.load(context(), "slope"), "no kernel called 'slope'; it has 'ramp'");
    CHECK_REFUSED(launch(stream, kernel, {}, {frame}),
                  "ramp has 3 parameters, and the arguments fill 2");
    CHECK_REFUSED(launch(stream, kernel, {}, {frame, std::size_t{3}}),
                  "argument 1 is a value of 8 bytes, which does not fit parameter 2 of ramp");
    CHECK_REFUSED(launch(stream, kernel, {}, {3, frame}),
                  "argument 0 is a value of 4 bytes, which does not fit parameter 0");
    CHECK_REFUSED(launch(stream, kernel, {{4, 1, 1}, {{3, 1, 1}}}, {frame, 0}), "multiple of 3");
    CHECK_REFUSED((Kernel{context(), "a.cl", "k", {{{"A", "1\n#error"}}}}), "more than one line");
    CHECK_ERROR(BuildError, (Kernel{context(), file.path("absent.cl"), "k"}), "cannot read");
    CHECK_ERROR(BuildError, (Kernel{context(), file.path("my kernels/ramp.cl"), "ramp"}),
                "ramp.cl:5:");
}
