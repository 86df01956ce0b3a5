// clframe tensor, run from a shell.

#include "support/catch.hpp"
#include "support/harness.hpp"
#include "support/reference_tensor.hpp"
#include "support/sandbox.hpp"

#include <algorithm>

using namespace clframe;
using namespace test;

namespace {

constexpr const char* raw = " --in-format nv12 --in-size 47x31 ";
constexpr std::size_t header_bytes = 128;

Picture clip() {
    return {{Format::nv12, 47, 31, 3, Matrix::bt601}, Pattern::noise, 1};
}

Picture values_of(const std::string& file, const TensorDesc& desc) {
    Picture values{desc.storage()};
    REQUIRE(file.size() == header_bytes + values.bytes().size());
    std::copy(file.begin() + header_bytes, file.end(), values.bytes().begin());
    return values;
}

} // namespace

TEST_CASE("clframe tensor: each crop of each piped frame is a slot") {
    const Sandbox sandbox;
    sandbox.write("in", as_text(clip()));
    sandbox.must_run(
        std::string{"cat in | clframe tensor - out.npy"} + raw +
        "--size 12x10 --crop 1,3,40,20 --crop 5,0,7,31 --filter bilinear --fit letterbox "
        "--pad 114 --mean .1,.2,.3 --std .5 --order bgr --report report.json");
    const std::string file = sandbox.read("out.npy");
    CHECK(file.starts_with(std::string{"\x93NUMPY\x01\x00\x76\x00", 10} +
                           "{'descr': '<f4', 'fortran_order': False, 'shape': (6, 3, 10, 12), }"));
    CHECK(file[header_bytes - 1] == '\n');
    const TensorOptions options{.filter = Filter::bilinear,
                                .fit = Fit::letterbox,
                                .pad = 114,
                                .order = ChannelOrder::bgr,
                                .mean = {0.1, 0.2, 0.3},
                                .std_dev = {0.5, 0.5, 0.5}};
    const Picture values = values_of(file, {12, 10, 6});
    for (int slot = 0; slot < 6; ++slot) {
        check_slot(values, slot, clip(), slot % 2 == 0 ? Rect{1, 3, 40, 20} : Rect{5, 0, 7, 31},
                   options, slot / 2);
    }
    const std::string report = sandbox.must_run("tr -d ' \n' < report.json");
    // One launch makes the boxes' taps, which then serve every frame.
    check_contains(report, R"("frames":3,"launches":4)");
    check_contains(report,
                   R"("items":[{"content":[0,2,12,6],"scale":[0.3,0.3],"offset":[-0.3,1.1]})");
}

TEST_CASE("clframe tensor: the header follows the options, and raw output has none") {
    const Sandbox sandbox;
    sandbox.write("in", as_text(clip()));
    const std::string options = std::string{raw} + "--layout nhwc --dtype u8";
    sandbox.must_run("clframe tensor in out.NPY" + options);
    const std::string file = sandbox.read("out.NPY");
    check_contains(file, "'|u1', 'fortran_order': False, 'shape': (3, 31, 47, 3)");
    check_slot(values_of(file, {47, 31, 3, TensorLayout::nhwc, SampleType::u8}), 2, clip(), {}, {},
               2);
    CHECK(sandbox.must_run("clframe tensor in -" + options) == file.substr(header_bytes));
    CHECK(sandbox.must_run("mkfifo pipe.npy; cat pipe.npy & clframe tensor in pipe.npy" + options +
                           "; wait") == file);
}

TEST_CASE("clframe tensor: a window outside the frame, in quantised gray") {
    const Sandbox sandbox;
    sandbox.write("in", as_text(clip()));
    sandbox.must_run(std::string{"CLFRAME_SHAPE=general clframe tensor in out.npy"} + raw +
                     "--size 12x10 --window -5.5,2,40,20 --fit letterbox --anchor top_left "
                     "--background 9,99,199 --channels 1 --dtype s8 --quantize 0.005,-100");
    const std::string file = sandbox.read("out.npy");
    check_contains(file, "'|i1', 'fortran_order': False, 'shape': (3, 1, 10, 12)");
    check_part(values_of(file, {12, 10, 3, TensorLayout::nchw, SampleType::s8, 1}), 1, 2, clip(),
               {.window = Window{-5.5, 2, 40, 20}},
               {.fit = Fit::letterbox,
                .pad = Color::rgb255(9, 99, 199),
                .anchor = Anchor::top_left,
                .quantization = Quantization{0.005, -100}},
               2);
}

TEST_CASE("clframe tensor: standard output is .npy") {
    const Sandbox sandbox;
    sandbox.write("in.y4m", "YUV4MPEG2 W2 H2 Cmono\nFRAME\nabcd");
    check_contains(sandbox.must_run("clframe tensor in.y4m - --fit letterbox --size 6x2"),
                   "(1, 3, 2, 6)");
}

TEST_CASE("clframe tensor: mistakes are named") {
    const Sandbox sandbox;
    sandbox.write("in.pgm", "P2 2 2 255 1 2 3 4");
    const std::string command = "clframe tensor in.pgm out.npy ";
    sandbox.check_fails(command + "--std 1,0,1", 2, "not above 0");
    sandbox.check_fails(command + "--quantize 1,0", 2, "for --dtype u8 or s8");
    sandbox.check_fails(command + "--channels 2", 2, "1, 3 or 4");
    sandbox.check_fails(command + "--mean 1,2", 2, "three numbers");
    sandbox.check_fails(command + "--pad 300,0,0", 2,
                        "'300,0,0' is not a gray or R,G,B, from 0 to 255");
    sandbox.check_fails(command + "--dtype u8 --mean .5", 1, "quantization");
    sandbox.check_fails(command + "--dtype f64", 2, "choose from f32, f16, u8");
    sandbox.check_fails(command + "--crop 0,0,1,1 --crop 0,0,2,1", 2, "need a --size");
    sandbox.check_fails(command + "--size 4x4 --crop 0,0,1,1 --crop 1,1,2,1", 1, "reaches outside");
    sandbox.check_fails("clframe tensor in.pgm out.png", 2, "a .npy file");
    sandbox.check_fails("clframe invert in.pgm out.npy", 2, "only the operation tensor");
}
