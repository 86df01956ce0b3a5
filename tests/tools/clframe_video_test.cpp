// The tool's windows, warps, blurs, overlays and deinterlacing.

#include "support/operations.hpp"
#include "tools/clframe_support.hpp"

using namespace clframe;
using namespace test;

namespace {

constexpr FrameDesc desc{Format::yuv420p, 48, 32, 1, Matrix::bt601};
constexpr const char* raw = " --in-format yuv420p --in-size 48x32 ";

/// The general kernels, which other tests have built.
Picture output_of(const Sandbox& sandbox, const std::string& arguments, const FrameDesc& made) {
    sandbox.must_run("CLFRAME_SHAPE=general clframe " + arguments);
    const std::string bytes = sandbox.read("out");
    REQUIRE(bytes.size() == made.packed_bytes());
    return {made, std::as_bytes(std::span{bytes})};
}

} // namespace

TEST_CASE("clframe: windows, fits, warps and blurs give what the references do") {
    const Sandbox sandbox;
    const Picture source = noise(desc);
    sandbox.write("in", as_text(source));
    const FrameDesc square = desc.resized(30, 30);
    const auto made = [&](const std::string& command, const FrameDesc& size) {
        return output_of(sandbox, command + " in out" + raw, size);
    };
    const Color red = Color::rgb(1, 0, 0);
    check_accuracy(
        made("resize --size 30x30 --window -3.5,2,40,20 --fit letterbox --background 255,0,0",
             square),
        reference_resize(
            source, square,
            {.window = Window{-3.5, 2, 40, 20}, .fit = Fit::letterbox, .background = red}));
    check_accuracy(
        made("scale --size 30x30 --fit cover", square),
        reference_resize(source, square,
                         {.filter = Filter::bilinear, .antialias = false, .fit = Fit::cover}));
    check_accuracy(
        made("resize --window 0.5,0.5,20.5,10.25 --size -1x20", desc.resized(40, 20)),
        reference_resize(source, desc.resized(40, 20), {.window = Window{0.5, 0.5, 20.5, 10.25}}));
    check_accuracy(
        made("warp --homography -1,0.2,40,0,1,-3 --size 30x30 --background 255,0,0", square),
        reference_warp(source, square, positions_of({Homography::affine({-1, 0.2, 40, 0, 1, -3})}),
                       {.background = red}));
    check_accuracy(made("blur --sigma 2", desc),
                   reference_blur(source, {.sigma = 2}, {0, 0, 48, 32}));

    const std::string files = std::string{" in o"} + raw;
    sandbox.check_fails("clframe warp --homography 1,2,3" + files, 2, "six or nine numbers");
    sandbox.check_fails("clframe warp --homography 1,2,0,2,4,0" + files, 2, "singular");
    sandbox.check_fails("clframe blur" + files, 2, "either --sigma");
    sandbox.check_fails("clframe blur --sigma nan" + files, 2, "from 0 to 128");
    sandbox.check_fails("clframe scale --window 0,0,0,1" + files, 2, "a size above 0");
    sandbox.check_fails("clframe flip --background 1,2" + files, 2, "R,G,B");
}

TEST_CASE("clframe overlay: one picture serves every frame") {
    const Sandbox sandbox;
    const Picture source = noise(desc.with_count(2));
    const Bytes row{255, 0, 0, 255, 0, 255, 0, 99};
    sandbox.write("in", as_text(source));
    sandbox.write("logo.png", png_file(PNG_COLOR_TYPE_RGBA, 8, row, false));
    Picture logo{{Format::rgba, 2, 2}};
    std::ranges::copy(row, std::ranges::copy(row, logo.bytes().begin()).out);
    const std::string command = std::string{"overlay in out --with logo.png"} + raw;
    check_accuracy(output_of(sandbox, command + "--at 7,-1 --opacity 0.8", source.desc()),
                   reference_overlay(source, {logo, 7, -1, 0.8}));
    check_notice(sandbox, "clframe " + command + "--at 48,0", "wholly outside");
    sandbox.check_fails("clframe " + command + "--opacity 2", 2, "from 0 to 1");
}

TEST_CASE("clframe: a JPEG of a transparent picture shows the background, and no hidden colour") {
    const Sandbox sandbox;
    sandbox.write("in.png", png_file(PNG_COLOR_TYPE_RGBA, 8, {0, 255, 0, 0, 0, 255, 0, 0}, false));
    const auto first_pixel = [&](const std::string& command) {
        check_notice(sandbox, "CLFRAME_SHAPE=general clframe " + command + " in.png o.jpg", "");
        const Bytes pixels = decoded("o.jpg", sandbox.read("o.jpg"));
        return std::array{pixels[0] / 8, pixels[1] / 8, pixels[2] / 8};
    };
    CHECK(first_pixel("invert") == std::array{31, 31, 31});
    CHECK(first_pixel("resize --size 3x3 --background 4,4,204") == std::array{0, 0, 25});
}

TEST_CASE("clframe deinterlace: the file's field order, at either rate") {
    const Sandbox sandbox;
    const std::vector frames{noise(desc, 1), noise(desc, 2), noise(desc, 3)};
    std::string clip = "YUV4MPEG2 W48 H32 F30000:1001 Ib C420mpeg2\n";
    for (const Picture& frame : frames) {
        clip += "FRAME\n" + as_text(frame);
    }
    sandbox.write("in.y4m", clip);
    const Picture fields =
        output_of(sandbox, "deinterlace in.y4m out --rate field", desc.with_count(6));
    for (std::size_t i = 0; i < 6; ++i) {
        const Picture made{
            desc, std::as_bytes(std::span{fields.bytes()}).subspan(i * desc.packed_bytes())};
        const std::vector around{frames[i / 2 == 1 ? 0 : 1], frames[i / 2 == 1 ? 2 : 1]};
        check_exact(made,
                    reference_deinterlace(frames[i / 2], around, {Field::bottom, i % 2 == 1}));
    }
    check_contains(
        sandbox.must_run(
            "CLFRAME_SHAPE=general clframe deinterlace in.y4m o.y4m --rate field; head -1 o.y4m"),
        "F60000:1001 Ip");

    sandbox.write("in", as_text(frames[0]));
    const std::string command = std::string{"deinterlace in out"} + raw;
    check_exact(output_of(sandbox, command + "--first-field top", desc),
                reference_deinterlace(frames[0], {}, {}));
    check_notice(sandbox, "clframe " + command + "; cmp in out",
                 "does not say that it is interlaced");
}
