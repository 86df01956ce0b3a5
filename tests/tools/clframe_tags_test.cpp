// What a file says about its pixels reaches the output, or the user is told.

#include "tools/clframe_support.hpp"

using namespace clframe;
using namespace test;
using namespace std::string_literals;

namespace {

/// One frame of 4:2:0 that is red by `matrix`.
std::string red_y4m(int width, int height, Matrix matrix, const std::string& tags = "A1:1") {
    const FrameDesc desc{Format::yuv420p, width, height};
    return "YUV4MPEG2 W" + std::to_string(width) + " H" + std::to_string(height) + " F25:1 Ip " +
           tags + " C420mpeg2\nFRAME\n" +
           as_text(matrix == Matrix::bt709 ? Picture::flat(desc, {63, 102, 240})
                                           : Picture::flat(desc, {81, 90, 240}));
}

/// The command's output ends in an 8-bit RGB pixel.
void check_red(const Sandbox& sandbox, const std::string& command) {
    const Bytes pixel = bytes_of(sandbox.must_run(command + " | tail -c 3"));
    CAPTURE(command, pixel);
    REQUIRE(pixel.size() == 3);
    CHECK(std::max({255 - pixel[0], int{pixel[1]}, int{pixel[2]}}) <= 3);
}

std::string first_line(const std::string& file) {
    return file.substr(0, file.find('\n'));
}

/// Enough of an ICC profile for libpng, whose check wants 100 bytes even when compressed.
std::string profile(const std::string& color_space) {
    std::string bytes = as_text({{Format::gray, 400, 1}, Pattern::noise, 1});
    const std::string header = big_endian(bytes.size()) + "\0\0\0\0\x02\x10\0\0mntr"s +
                               color_space + "XYZ " + std::string(12, '\0') + "acsp" +
                               std::string(28, '\0') + big_endian(0xF6D6) + big_endian(0x10000) +
                               big_endian(0xD32D) + std::string(52, '\0');
    return bytes.replace(0, header.size(), header);
}

std::string with_profile(Format format, const std::string& bytes) {
    return with_segment(jpeg_file({{format, 2, 2}, Pattern::noise, 1}), 2,
                        "ICC_PROFILE\0\x01\x01"s + bytes);
}

/// Enough for the tool to plan, and so to give its notices, without running a kernel.
class WithHeader : public Sandbox {
public:
    explicit WithHeader(const std::string& tags) { write("in.y4m", "YUV4MPEG2 " + tags + '\n'); }
};

} // namespace

TEST_CASE("tags: a y4m keeps its colours at any size") {
    const Sandbox sandbox;
    sandbox.write("hd.y4m", red_y4m(16, 720, Matrix::bt709));
    sandbox.write("sd.y4m", red_y4m(600, 16, Matrix::bt601));
    for (const char* step : {"scale hd.y4m - --size 8x360", "scale hd.y4m - --crop 0,0,16,100",
                             "rotate hd.y4m -", "scale sd.y4m - --size 16x600", "rotate sd.y4m -",
                             "scale sd.y4m - --size 8x8 --matrix bt2020"}) {
        check_red(sandbox, "clframe "s + step +
                               " | clframe flip - - | clframe scale - /dev/stdout --format rgb24");
    }
    check_notice(sandbox, "clframe scale hd.y4m small.y4m --size 8x360", "");
    CHECK(first_line(sandbox.read("small.y4m")).ends_with("C420mpeg2"));
    check_notice(sandbox, "clframe scale hd.y4m small.y4m --size 8x360 --matrix bt709",
                 "-vf setparams=colorspace=1, or convert it with --matrix bt601");
    CHECK(sandbox.read("small.y4m") == red_y4m(8, 360, Matrix::bt709).insert(41, " XCLF=m1"));
    check_red(sandbox, "clframe tensor small.y4m - --layout nhwc --dtype u8");
    check_notice(sandbox, "clframe scale small.y4m big.y4m --size 16x720", "");
    CHECK(sandbox.read("big.y4m") == sandbox.read("hd.y4m"));
    check_notice(sandbox, "clframe flip small.y4m o.y4m --quiet", "");
}

TEST_CASE("tags: FFmpeg reads the colours of the README's pipe, and the notice's advice works") {
    if (lacks_ffmpeg()) {
        return;
    }
    const auto [width, height, matrix, size] = GENERATE(table<int, int, Matrix, std::string>(
        {{1920, 1080, Matrix::bt709, "640x360"}, {854, 480, Matrix::bt601, "1920x1080"}}));
    const Sandbox sandbox;
    sandbox.write("clip.y4m", red_y4m(width, height, matrix));
    const std::string pipe =
        "ffmpeg -v error -i clip.y4m -f yuv4mpegpipe - | clframe resize - out.y4m "
        "--filter lanczos --size " +
        size;
    const std::string ffmpeg = "ffmpeg -v error -i out.y4m ";
    const std::string to_rgb = " -pix_fmt rgb24 -f rawvideo -";
    check_notice(sandbox, pipe, "");
    // Unlike players, FFmpeg takes HD for BT.601 too.
    check_red(sandbox, ffmpeg + (height > 576 ? "" : "-vf scale=in_color_matrix=bt709") + to_rgb);
    sandbox.must_run(pipe + " --matrix " + std::string{to_string(matrix)} + " 2> notice");
    check_red(sandbox, ffmpeg + "$(grep -o -- '-vf [^,]*' notice)" + to_rgb);
}

TEST_CASE("tags: untagged input has one guess, and XCLF names any other matrix") {
    const Sandbox sandbox;
    const std::string wide = red_y4m(1280, 2, Matrix::bt709);
    sandbox.write("in.y4m", wide);
    sandbox.write("in.raw", wide.substr(wide.find("FRAME\n") + 6));
    check_notice(sandbox, "clframe scale in.y4m o.ppm --size 2x2", "");
    check_red(sandbox, "cat o.ppm");
    check_red(sandbox, "clframe scale in.raw - --in-format i420 --in-size 1280x2 --format rgb24");
    const auto header = [](const std::string& tags, const std::string& options = "") {
        return WithHeader{tags}.must_run("clframe convert in.y4m - " + options);
    };
    CHECK(header("W1280 H536").ends_with("C420jpeg\n"));
    CHECK(header("W1280 H536 XCLF=m6").ends_with(" XCLF=m6\n"));
    CHECK(header("W1280 H536 Cmono", "--format yuv444p").ends_with("C444\n"));
    CHECK(header("W2 H2 C444p10", "--in-transfer pq").ends_with(" XCLF=m9t16p9\n"));
    CHECK(header("W2 H2 XCLF=m12p12").ends_with(" XCLF=m12p12\n"));
    CHECK(header("W2 H2 XCLF=m14", "--in-matrix bt709").ends_with(" XCLF=m1\n"));
}

TEST_CASE("tags: raw output says how it must be read") {
    const WithHeader sandbox{"W16 H720 XCOLORRANGE=FULL"};
    check_notice(sandbox, "clframe scale in.y4m o --size 8x8",
                 "with --in-matrix bt709 --in-range full");
    check_notice(sandbox, "clframe scale in.y4m o --size 8x8 --matrix bt709 --range full", "");
    check_notice(sandbox, "clframe scale in.y4m o --size 8x8 --format rgb24", "");
}

TEST_CASE("tags: a y4m header fits FFmpeg's 96 bytes, and keeps its colour tags") {
    const auto header = [](const std::string& tags, const std::string& options,
                           const std::string& notice) {
        const WithHeader sandbox{tags};
        check_notice(sandbox,
                     "clframe resize in.y4m o.y4m " + options +
                         " 2>&1 | { grep -v setparams || true; } >&2",
                     notice);
        CHECK(sandbox.read("o.y4m").size() <= 96);
        return first_line(sandbox.read("o.y4m")).substr(10);
    };
    CHECK(header("W1920 H1080 F24000:1001 A1:1 XCOLORRANGE=LIMITED",
                 "--size 854x480 --format yuv420p10le",
                 "") == "W854 H480 F24000:1001 Ip A1280:1281 C420p10 XCOLORRANGE=LIMITED XCLF=s1");
    CHECK(header("W32767 H32765 F2000000011:66733367 A2147483647:1234567891 C422p16",
                 "--size 32765x32767 --range limited --matrix bt2020 --siting topleft",
                 "rounded to F") ==
          "W32765 H32767 F3972016:132533 Ip A987319:567531 C422p16 XCOLORRANGE=LIMITED XCLF=m9s2");
    CHECK(header("W1920 H1080 F24000:1001 A1:1 XCOLORRANGE=LIMITED XSOURCE=camera-7 XA=1",
                 "--size 854x480 --matrix bt709", "dropped: XSOURCE=camera-7") ==
          "W854 H480 F24000:1001 Ip A1280:1281 C420jpeg XCOLORRANGE=LIMITED XCLF=m1 XA=1");

    const std::string long_tag = " X" + std::string(100, 'x');
    const WithHeader unlimited{"W2 H2" + long_tag};
    check_notice(unlimited, "clframe flip in.y4m o.y4m", "X tags are kept");
    CHECK(first_line(unlimited.read("o.y4m")).ends_with(long_tag));
}

TEST_CASE("tags: FFmpeg reads the longest header, and 14-bit gray", "[thorough]") {
    if (lacks_ffmpeg()) {
        return;
    }
    const Sandbox sandbox;
    sandbox.write("in.y4m",
                  "YUV4MPEG2 W2 H2 F2000000011:66733367 A2147483647:1234567891\nFRAME\nabcdef");
    const std::string options = " --format yuv420p10le --range limited --matrix bt2020";
    CHECK(sandbox.must_run("clframe flip in.y4m -" + options +
                           " | ffmpeg -v error -i - -f rawvideo -") ==
          sandbox.must_run("clframe flip in.y4m /dev/stdout" + options));
    sandbox.write("in.y4m", "YUV4MPEG2 W2 H1 F1:1 Cmono14\nFRAME\n\0\0\xFF\x3F"s);
    for (const char* command : {"flip", "transform --format gray14le --expr a"}) {
        check_notice(sandbox, "clframe "s + command + " in.y4m o.y4m", "the output is gray16le");
        CHECK(sandbox.must_run("ffmpeg -v error -i o.y4m -f rawvideo -") == "\0\0\xFF\xFF"s);
    }
}

TEST_CASE("tags: 4:4:0 is read, and written as the 4:4:4 that FFmpeg reads") {
    if (lacks_ffmpeg()) {
        return;
    }
    const Sandbox sandbox;
    sandbox.write("in.y4m", "YUV4MPEG2 W2 H2 F1:1 C440\nFRAME\naabbcdef");
    for (const char* command : {"convert", "transform --format yuv440p --expr a"}) {
        check_notice(sandbox, "clframe "s + command + " in.y4m o.y4m", "the output is yuv444p");
        CHECK(sandbox.must_run("ffmpeg -v error -i o.y4m -f rawvideo -") == "aabbcdcdefef");
    }
}

TEST_CASE("tags: every kind of y4m that FFmpeg writes comes back with its bytes") {
    if (lacks_ffmpeg()) {
        return;
    }
    const Sandbox sandbox;
    sandbox.must_run(R"(
        for format in gray gray10le gray16le yuv411p yuv420p yuvj420p yuv422p yuv444p yuva444p \
                yuv420p9le yuv422p12le yuv444p14le yuv444p16le; do
            ffmpeg -v error -f lavfi -i testsrc=36x20 -frames 2 -pix_fmt $format -strict -1 -y in.y4m
            clframe rotate --angle 0 in.y4m out.y4m
            cmp <(ffmpeg -v error -i in.y4m -f rawvideo -) <(ffmpeg -v error -i out.y4m -f rawvideo -)
        done)");
    CHECK(first_line(sandbox.read("out.y4m")).find("C444p16") != std::string::npos);
}

TEST_CASE("tags: XCLF is read as it is documented") {
    const WithHeader later{"W2 H2 C422 XCLF=q7s2m5"};
    check_notice(later, "clframe flip in.y4m o.y4m", "the field q of the y4m tag XCLF is unknown");
    CHECK(first_line(later.read("o.y4m")).ends_with(" C422 XCLF=s2"));
    WithHeader{"W2 H2 XCLF=m14"}.check_fails("clframe flip in.y4m o", 1, "the number 14");
    WithHeader{"W2 H2 XCLF=bt709"}.check_fails("clframe flip in.y4m o", 1, "letters with numbers");
}

TEST_CASE("tags: a side of -1 or -2 keeps the shape on screen") {
    const Sandbox sandbox;
    sandbox.write("anam.y4m", red_y4m(72, 48, Matrix::bt601, "A32:27"));
    sandbox.write("wide.y4m", red_y4m(64, 36, Matrix::bt601));
    const auto check = [&](const std::string& command, const std::string& output,
                           const std::string& part, const std::string& notice = "") {
        check_notice(sandbox, "clframe " + command + ' ' + output, notice);
        check_contains(sandbox.read(output).substr(0, 128), part);
    };
    check("scale --size -1x48 anam.y4m", "o.ppm", "\n85 48\n");
    check("scale --size 64x-1 anam.y4m", "o.ppm", "\n64 36\n");
    check("scale --size -2x48 anam.y4m", "o.ppm", "\n86 48\n");
    check("scale --size -1x48 anam.y4m", "o.y4m", "W72 H48 F25:1 Ip A32:27");
    check("tensor --size -1x48 anam.y4m", "o.npy", "(1, 3, 48, 85)");
    check("scale --size 48x48 anam.y4m", "o.ppm", "\n48 48\n");
    check("convert anam.y4m", "o.ppm", "\n72 48\n", "pixels are 32:27");
    check("tensor --size 8x8 --fit letterbox anam.y4m", "o.npy", "8, 8)");
    check("tensor anam.y4m", "o.npy", "48, 72)", "pixels are 32:27");
    check("scale --size 72x48 --fit letterbox anam.y4m", "o.y4m", "W72 H48 F25:1 Ip A1:1");
    check("scale --size 48x-2 wide.y4m", "o.y4m", "W48 H28");
    check("scale --size 48x-1 wide.y4m", "o.y4m", "W48 H27", "-2 in place of -1");
    check("scale --size 48x-1 wide.y4m", "o.ppm", "\n48 27\n");

    const std::string png = png_file(PNG_COLOR_TYPE_GRAY, 8, {1, 2}, false);
    sandbox.write("anam.png",
                  with_chunks(png, png_chunk("pHYs", big_endian(2) + big_endian(1) + '\0')));
    check("scale --size -1x2 anam.png", "o.pgm", "\n4 2\n");
    sandbox.write("turned.jpg",
                  with_exif(jpeg_file({{Format::gray, 6, 4}, Pattern::noise, 1}), exif(6)));
    check("scale --size 2x-1 turned.jpg", "o.pgm", "\n2 3\n");
    sandbox.check_fails("clframe scale wide.y4m o --size -1x32768", 1, "a side of 58254");
}

TEST_CASE("tags: an ICC profile is carried where it applies, or its loss is named", "[thorough]") {
    const Sandbox sandbox;
    sandbox.write("rgb.jpg", with_profile(Format::rgb24, profile("RGB ")));
    sandbox.write("gray.jpg", with_profile(Format::gray, profile("GRAY")));
    sandbox.write("cmyk.jpg", with_profile(Format::u8x4, profile("CMYK")));
    for (const auto& [name, space] : {std::pair{"rgb.jpg", "RGB "}, {"gray.jpg", "GRAY"}}) {
        check_notice(sandbox,
                     "clframe scale "s + name + " o.png --size 1x1; clframe flip o.png o.jpg", "");
        CHECK(sandbox.read("o.jpg").find(profile(space)) != std::string::npos);
    }
    for (const char* command : {"flip rgb.jpg o.ppm", "flip rgb.jpg o.y4m", "flip rgb.jpg o",
                                "tensor rgb.jpg o.npy", "flip rgb.jpg o.png --format gray",
                                "flip gray.jpg o.png --format rgb24", "flip cmyk.jpg o.jpg"}) {
        check_notice(sandbox, "clframe "s + command, "(ICC profile)");
    }
    CHECK(sandbox.read("o.png").find("iCCP") == std::string::npos);
    CHECK(sandbox.read("o.jpg").find("ICC_PROFILE") == std::string::npos);
    sandbox.write("bad.jpg", with_profile(Format::rgb24, profile("RGB ").substr(0, 200)));
    check_notice(sandbox, "clframe flip bad.jpg o.png", "libpng finds it damaged");
}

TEST_CASE("tags: a PNG's colour chunks are carried, and named where they cannot be converted") {
    const Sandbox sandbox;
    const std::string png = png_file(PNG_COLOR_TYPE_RGB, 8, {1, 2, 3, 4, 5, 6}, false);
    const std::string srgb = png_chunk("gAMA", big_endian(45455)) + png_chunk("sRGB", "\0"s);
    for (const auto& [chunks, notice] :
         {std::pair{png_chunk("gAMA", big_endian(70000)), "(gAMA chunk)"},
          {png_chunk("cHRM", std::string(32, '\1')), "(cHRM chunk)"},
          {png_chunk("gAMA", big_endian(100000)), ""},
          {png_chunk("cICP", "\x0C\x0D\0\x01"s), ""},
          {srgb, ""}}) {
        sandbox.write("in.png", with_chunks(png, chunks));
        check_notice(sandbox, "clframe flip in.png o.png", "");
        CHECK(sandbox.read("o.png").find(chunks) != std::string::npos);
        check_notice(sandbox, "clframe flip in.png o.jpg", notice);
    }
}

TEST_CASE("tags: alpha and bits that the file type cannot hold are named", "[thorough]") {
    const Sandbox sandbox;
    sandbox.write("rgba.png", png_file(PNG_COLOR_TYPE_PALETTE, 8, {0, 1}, false, true));
    sandbox.write("deep.png", png_file(PNG_COLOR_TYPE_GRAY, 16, {1, 2, 3, 4}, false));
    check_notice(sandbox, "clframe tensor rgba.png o.npy", "alpha is dropped");
    const Outcome piped = sandbox.run("clframe flip rgba.png -");
    CHECK((first_line(piped.out).ends_with("C444alpha") !=
           (piped.err.find("alpha is dropped") != std::string::npos)));
    check_notice(sandbox,
                 "clframe flip rgba.png o.png; clframe flip rgba.png o.jpg; clframe flip rgba.png "
                 "o.ppm",
                 "");
    check_notice(sandbox, "clframe flip deep.png o.jpg", "16 bits are rounded to 8");
    check_notice(sandbox, "clframe flip deep.png o.pgm", "");
}

TEST_CASE("tags: a second source is converted to the input's codes") {
    const Sandbox sandbox;
    sandbox.write("in.y4m", red_y4m(2, 2, Matrix::bt601));
    sandbox.write("hd.y4m", red_y4m(2, 2, Matrix::bt709, "XCLF=m1"));
    sandbox.write("red.ppm", "P3 2 2 255  255 0 0  255 0 0  255 0 0  255 0 0");
    const std::string second =
        "clframe transform in.y4m /dev/stdout --format rgb24 --expr b --with ";
    check_red(sandbox, second + "hd.y4m");
    check_red(sandbox, second + "red.ppm");
    sandbox.write("untagged.y4m", red_y4m(2, 2, Matrix::bt709));
    check_red(sandbox, second + "untagged.y4m --in-matrix bt709");
    sandbox.write("weights.png", with_chunks(png_file(PNG_COLOR_TYPE_GRAY, 8, {1, 1}, false),
                                             png_chunk("gAMA", big_endian(100000))));
    check_red(sandbox, "clframe transform red.ppm /dev/stdout --in-transfer srgb --expr 'a * b' "
                       "--with weights.png --mask weights.png");

    const WithHeader empty{"W2 H2 C444"};
    const std::string call = "clframe transform in.y4m o.y4m --expr a ";
    empty.write("b.y4m", "YUV4MPEG2 W2 H2 C444p10\n");
    check_notice(empty, call + "--with b.y4m", "its depth is not");
    empty.write("rgba\n.png", png_file(PNG_COLOR_TYPE_PALETTE, 8, {0, 1}, false, true));
    check_notice(empty, call + "--mask rgba*", "its alpha is ignored");
}
