// The clframe tool on PNG, JPEG and PNM files, and its operations other than resize and scale.

#include "support/harness.hpp"
#include "support/reference_samples.hpp"
#include "tools/clframe_support.hpp"

using namespace clframe;
using namespace test;
using namespace std::string_literals;

namespace {

Bytes twice(Bytes row) {
    const Bytes once = row;
    row.insert(row.end(), once.begin(), once.end());
    return row;
}

} // namespace

TEST_CASE("pictures: PNG of every colour type and depth") {
    const bool interlaced = GENERATE(false, true);
    const auto pixels = [&](int type, int depth, const Bytes& row, bool transparent = false) {
        return decoded("in.PNG", png_file(type, depth, row, interlaced, transparent));
    };
    CHECK(pixels(PNG_COLOR_TYPE_GRAY, 1, {0x40}) == twice({0, 255}));
    CHECK(pixels(PNG_COLOR_TYPE_GRAY, 2, {0x60}) == twice({85, 170}));
    CHECK(pixels(PNG_COLOR_TYPE_GRAY, 4, {0x1F}) == twice({17, 255}));
    CHECK(pixels(PNG_COLOR_TYPE_GRAY, 16, {1, 2, 3, 4}) == twice({2, 1, 4, 3}));
    CHECK(pixels(PNG_COLOR_TYPE_GRAY, 8, {1, 2}, true) == twice({1, 1, 1, 0, 2, 2, 2, 255}));
    CHECK(pixels(PNG_COLOR_TYPE_GRAY_ALPHA, 8, {1, 2, 3, 4}) == twice({1, 1, 1, 2, 3, 3, 3, 4}));
    CHECK(pixels(PNG_COLOR_TYPE_PALETTE, 2, {0x10}) == twice({255, 0, 0, 0, 255, 0}));
    CHECK(pixels(PNG_COLOR_TYPE_PALETTE, 8, {0, 1}, true) == twice({255, 0, 0, 255, 0, 255, 0, 0}));
    CHECK(pixels(PNG_COLOR_TYPE_RGB, 8, {1, 1, 1, 4, 5, 6}, true) ==
          twice({1, 1, 1, 0, 4, 5, 6, 255}));
    CHECK(pixels(PNG_COLOR_TYPE_RGB_ALPHA, 16, twice({1, 2, 3, 4, 5, 6, 7, 8})) ==
          twice(twice({2, 1, 4, 3, 6, 5, 8, 7})));
}

TEST_CASE("pictures: PNG, PGM and PPM keep every value") {
    const Sandbox sandbox;
    for (const auto& [format, file] : {std::pair{"gray", "a.pgm"},
                                       {"gray16le", "a.pgm"},
                                       {"rgb24", "a.ppm"},
                                       {"rgb48le", "a.ppm"},
                                       {"gray16le", "a.png"},
                                       {"rgb24", "a.png"},
                                       {"rgba", "a.png"},
                                       {"rgba64le", "a.png"}}) {
        const Picture source{{parse_format(format), 9, 5}, Pattern::noise, 1};
        sandbox.write("in.raw", as_text(source));
        sandbox.must_run("clframe flip in.raw "s + file + " --in-size 9x5 --in-format " + format);
        CHECK(sandbox.must_run("clframe flip "s + file + " out.raw; cat out.raw") ==
              as_text(source));
    }
}

TEST_CASE("pictures: --match gives the library's bytes") {
    const Sandbox sandbox;
    const Picture source{{Format::rgb24, 40, 30}, Pattern::noise, 1};
    sandbox.write("in.raw", as_text(source));
    const std::string start =
        "clframe resize in.raw out.raw --in-size 40x30 --in-format rgb24 --size 17x13";
    const HostFrame matched =
        resize(context(), source.view(), source.desc().resized(17, 13), {.match = Match::pillow})
            .picture;
    const std::string expected = as_text(Picture{matched.desc(), matched.bytes()});
    CHECK(sandbox.must_run(start + " --match pillow; cat out.raw") == expected);
    CHECK(sandbox.must_run("rm out.raw; " + start + "; cat out.raw") != expected);
}

TEST_CASE("pictures: PNM as people have it") {
    CHECK(decoded("a.pgm", "P5 # c\n2#d\n 1\n255\n\n\r") == Bytes{10, 13});
    CHECK(decoded("a.pgm", "P5\r\n# c\r\n2 1\r\n255\r\nab") == Bytes{'a', 'b'});
    CHECK(decoded("a.pgm", "P5 2 1 255# c\nab") == Bytes{'a', 'b'});
    CHECK(decoded("a.pgm", "P2 3 1 15 0 5 15\n") == Bytes{0, 85, 255});
    CHECK(decoded("a.pgm", "P5 1 1 1023\n\x03\xFF") == Bytes{255, 255});
    CHECK(decoded("a.pgm", "\xEF\xBB\xBFP2\r\n1 1\r\n255\r\n7\r\n") == Bytes{7});
    CHECK(decoded("a.pgm", "P5 1 1 255\nb and a trailer") == Bytes{'b'});
    CHECK(decoded("a.pgm", "P5 2 1 51\n\x01\xF0") == Bytes{5, 255});
    CHECK(decoded("a.pbm", "P1 3 2 0 1 0\n101") == Bytes{255, 0, 255, 0, 255, 0});
    CHECK(decoded("bitmap", "P4 3 2\n\x5F\xA0") == Bytes{255, 0, 255, 0, 255, 0});
    CHECK(decoded("a.pnm", "P4 9 1\n\xFE\x80") == Bytes{0, 0, 0, 0, 0, 0, 0, 255, 0});
    CHECK(decoded("is-not.png", "P6 1 1 255\nabc\nP6 1 1 255\ndef") == bytes_of("abcdef"));
}

TEST_CASE("pictures: JPEG is shown the way its EXIF orientation says") {
    const Picture source{{Format::gray, 24, 11}, Pattern::noise, 1};
    Picture upright{source.desc()};
    upright.bytes() = decoded("a.jpg", jpeg_file(source, true));
    const auto after = [](const Picture& picture, Motion motion) {
        Picture result{moved_desc(picture.desc(), motion)};
        result.set(0, reference_move(picture, motion)[0]);
        return result;
    };
    const Picture flipped = after(upright, Motion::flip_across);
    const std::array shown{flipped,
                           after(upright, Motion::turn180),
                           after(upright, Motion::flip_down),
                           after(flipped, Motion::turn270),
                           after(upright, Motion::turn90),
                           after(flipped, Motion::turn90),
                           after(upright, Motion::turn270)};
    char orientation = 1;
    for (const Picture& expected : shown) {
        ++orientation;
        CHECK(decoded("a.jpeg", with_exif(jpeg_file(source, true),
                                          exif(orientation, orientation % 2 == 0))) ==
              expected.bytes());
    }
}

TEST_CASE("pictures: PNG is shown the way its EXIF says, before or after its pixels") {
    const std::string png =
        png_file(PNG_COLOR_TYPE_RGB, 8, {1, 2, 3, 4, 5, 6}, GENERATE(false, true));
    const std::string turn = png_chunk("eXIf", exif(6));
    const Bytes turned{1, 2, 3, 1, 2, 3, 4, 5, 6, 4, 5, 6};
    CHECK(decoded("a.png", with_chunks(png, turn)) == turned);
    CHECK(decoded("a.png", std::string{png}.insert(png.size() - 12, turn)) == turned);
}

TEST_CASE("pictures: a PNG whose pixels are whole opens, whatever its other flaws") {
    const std::string png = png_file(PNG_COLOR_TYPE_GRAY, 8, {1, 2}, false);
    const std::string unended = png.substr(0, png.size() - 12);
    std::string bad_sum = png_chunk("eXIf", exif(6));
    ++bad_sum.back();
    for (const std::string& file :
         {with_chunks(png, bad_sum), with_chunks(png, png_chunk("iCCP", "x\0\0junk"s)),
          with_chunks(png, png_chunk("tRNS", "too long")),
          // NOLINTNEXTLINE(bugprone-string-constructor): it is to pass libpng's limit.
          with_chunks(png, png_chunk("iTXt", std::string(9'000'000, 'x'))), unended,
          unended + png_chunk("IDAT", "more") + png_chunk("IEND", "data"), png + "trailer"}) {
        CHECK(decoded("a.png", file) == Bytes{1, 2, 1, 2});
    }
}

TEST_CASE("pictures: a JPEG may lack its end marker, but no pixels") {
    const bool progressive = GENERATE(false, true);
    const std::string jpeg = jpeg_file({{Format::gray, 24, 16}, Pattern::noise, 1}, progressive);
    const Sandbox sandbox;
    for (const std::string& trailer : {""s, "a trailer \xFF\x02 with a marker"s}) {
        sandbox.write("in.jpg", jpeg.substr(0, jpeg.size() - 2) + trailer);
        check_notice(sandbox, "clframe rotate --angle 0 in.jpg out", "end marker is missing");
        CHECK(bytes_of(sandbox.read("out")) == decoded("a.jpg", jpeg));
    }
    for (const std::size_t kept :
         {jpeg.size() - 6, jpeg.rfind(progressive ? "\xFF\xC4" : "\xFF\xDA")}) {
        sandbox.write("in.jpg", jpeg.substr(0, kept));
        sandbox.check_fails("clframe flip in.jpg cut", 1, "Premature end of JPEG file");
    }
}

TEST_CASE("pictures: CMYK becomes RGB") {
    const Picture inks = Picture::flat({Format::u8x4, 1, 1}, {255, 0, 100, 204});
    const Bytes pixel = decoded("a.jpg", jpeg_file(inks));
    REQUIRE(pixel.size() == 3);
    CHECK(std::max({std::abs(pixel[0] - 204), int{pixel[1]}, std::abs(pixel[2] - 80)}) <= 1);
}

TEST_CASE("pictures: --quality sets a JPEG's") {
    const Sandbox sandbox;
    sandbox.write("in.pgm",
                  "P5 32 32 255\n" + as_text({{Format::gray, 32, 32}, Pattern::noise, 1}));
    sandbox.must_run("for q in 10 95 100; do clframe flip in.pgm $q.jpg --quality $q; done\n"
                     "clframe flip in.pgm default.jpg");
    CHECK(sandbox.read("default.jpg") == sandbox.read("95.jpg"));
    CHECK(sandbox.read("10.jpg").size() < sandbox.read("95.jpg").size());
    CHECK(sandbox.read("95.jpg").size() < sandbox.read("100.jpg").size());
    sandbox.check_fails("clframe flip in.pgm o.jpg --quality 0", 2, "from 1 to 100");
    sandbox.check_fails("clframe flip in.pgm o.png --quality 80", 2, "--quality is for JPEG");
}

TEST_CASE("pictures: between video and picture files") {
    const Sandbox sandbox;
    sandbox.write("red.ppm", "P3 2 2 255  255 0 0  255 0 0  255 0 0  255 0 0");
    CHECK(sandbox.must_run("clframe invert red.ppm - --format yuv420p") ==
          "YUV4MPEG2 W2 H2 F25:1 Ip A1:1 C420mpeg2\nFRAME\n\xAA\xAA\xAA\xAA\xA6\x10");
    sandbox.must_run("clframe convert red.ppm red.y4m; clframe convert red.y4m red.jpg");
    const Bytes pixels = decoded("red.jpg", sandbox.read("red.jpg"));
    REQUIRE(pixels.size() == 12);
    CHECK(pixels[0] >= 253);
    CHECK(pixels[1] + pixels[2] <= 2);
}

TEST_CASE("pictures: PNG's alpha is straight") {
    const Sandbox sandbox;
    sandbox.write("in.png", png_file(PNG_COLOR_TYPE_PALETTE, 8, {0, 1}, false, true));
    CHECK(bytes_of(sandbox.must_run("clframe resize in.png o --size 1x1 --filter area; cat o")) ==
          Bytes{255, 0, 0, 128});
}

TEST_CASE("pictures: damaged files are named, and nothing is written") {
    const Sandbox sandbox;
    const auto check = [&](const std::string& name, const std::string& contents,
                           const std::string& message) {
        sandbox.write(name, contents);
        sandbox.check_fails("clframe invert " + name + " out.png", 1, message);
    };
    const std::string png = png_file(PNG_COLOR_TYPE_GRAY, 8, {1, 2}, false);
    const std::string jpeg = jpeg_file({{Format::gray, 64, 64}, Pattern::noise, 1}, true);
    check("a.png", png.substr(0, png.size() - 20),
          "a.png: the PNG cannot be read: it is truncated");
    check("a.png",
          png.substr(0, 33) + "\0\0\0\x08"s + "acTL\0\0\0\x02\0\0\0\0"s + "crc!" + png.substr(33),
          "animated");
    check("a.png", "not a picture", "Not a PNG file");
    check("a.jpg", jpeg.substr(0, jpeg.size() / 2), "Premature end of JPEG file");
    check("a.jpg", "", "it is empty");
    check("a.pgm", "P5 30000 30000 255\nx", "picture 1 is truncated");
    check("a.pgm", "P5 40000 1 255\nx", "sides must be from 1 to 32768");
    check("a.pbm", "P4 9 2\nabc", "picture 1 is truncated");
    check("a.pbm", "P1 2 1 0 2", "neither 0 nor 1");
    check("a.pgm", "P5 1 1 0\nx", "the maxval 0");
    check("a.pgm", "P2 1 1 9 10", "the sample 10 is above the maxval 9");
    check("a.pgm", "P5 1 1 255\naP5 1 1 255\nb", "the input has several frames");
}

TEST_CASE("clframe: mirror, flip, rotate, invert and convert") {
    const Sandbox sandbox;
    sandbox.write("in.y4m", "YUV4MPEG2 W2 H1 F1:1 A4:3 Cmono\nFRAME\nab");
    const auto output = [&](const std::string& command) {
        return sandbox.must_run("clframe " + command + " in.y4m -").substr(10);
    };
    CHECK(output("mirror") == "W2 H2 F1:1 Ip A4:3 Cmono\nFRAME\nabab");
    CHECK(output("mirror --axis horizontal") == "W4 H1 F1:1 Ip A4:3 Cmono\nFRAME\nabba");
    CHECK(output("flip --axis horizontal") == "W2 H1 F1:1 Ip A4:3 Cmono\nFRAME\nba");
    CHECK(output("rotate --angle 270") == "W1 H2 F1:1 Ip A3:4 Cmono\nFRAME\nba");
    CHECK(output("invert") == "W2 H1 F1:1 Ip A4:3 Cmono\nFRAME\n\x9E\x9D");
    CHECK(output("convert --format gray16le") == "W2 H1 F1:1 Ip A4:3 Cmono16\nFRAME\naabb");
    CHECK(output("convert --format gray16le --depth-rule shift") ==
          "W2 H1 F1:1 Ip A4:3 Cmono16\nFRAME\n\0a\0b"s);
    sandbox.check_fails("clframe rotate in.y4m o --angle 45", 2, "not a multiple of 90");
    sandbox.check_fails("echo YUV4MPEG2 W2 H2 C422 | clframe rotate - o", 1, "convert it to 4:4:4");
}

TEST_CASE("clframe: transform, with a second source, a mask and parameters", "[thorough]") {
    const Sandbox sandbox;
    sandbox.write("a.raw", "\x10\x20\x30\x40\x50\x60");
    sandbox.write("b.raw", "\x01\x02\x03\x04\x05\x06");
    sandbox.write("short.raw", "\x01\x02\x03\x04");
    sandbox.write("mask.ppm", "P3 2 1 255  0 0 0  255 255 255");
    const std::string call = "clframe transform a.raw - --in-format gray --in-size 2x1 ";
    CHECK(sandbox.must_run(
              call + "--with b.raw --expr 'a + b * k + n / 2' --param k=2.0 --param n:int=3") ==
          "\x13\x25\x37\x49\x5B\x6D");
    CHECK(sandbox.must_run(call + "--mask mask.ppm --expr 1") == "\x10\x01\x30\x01\x50\x01");
    CHECK(sandbox.must_run(
              "clframe transform mask.ppm o.pgm --expr '(a0 + a1 + a2) / 15 + 65'; cat o.pgm") ==
          "P5\n2 1\n255\nAt");
    sandbox.write("red.ppm", "P3 2 1 255  255 0 0  255 0 0");
    sandbox.write("limited.y4m", "YUV4MPEG2 W2 H1 Cmono XCOLORRANGE=LIMITED\nFRAME\n\x10\xEB");
    const auto on_red = [&](const std::string& options) {
        return bytes_of(sandbox.must_run("clframe transform red.ppm o " + options + "; cat o"));
    };
    CHECK(on_red("--format gray --expr 'a * gamma1' --param gamma1=1") == Bytes{76, 76});
    CHECK(on_red("--format yuv444p --expr a") == Bytes{81, 81, 90, 90, 240, 240});
    CHECK(on_red("--format gray --expr a1 --mask limited.y4m") == Bytes{76, 0});
    sandbox.check_fails(call + "--expr a --param 1x=2", 2, "is not NAME=NUMBER");
    sandbox.check_fails(call + "--with short.raw --expr b", 1,
                        "short.raw: it has 2 frames, and the input has more");
    sandbox.check_fails(call + "--expr 'a +* 2'", 1, "the expression 'a +* 2' does not compile");
    sandbox.check_fails(call + "--expr a --param k:int=1.5", 2, "is not NAME=NUMBER");
    sandbox.check_fails(call, 2, "--expr is required");
}
