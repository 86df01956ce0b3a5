// The clframe tool on PNG, JPEG and PNM files, and its operations other than resize and scale.

#include "support/catch.hpp"
#include "support/harness.hpp"
#include "support/reference_samples.hpp"
#include "support/sandbox.hpp"

#include <jpeglib.h>
#include <png.h>

using namespace clframe;
using namespace test;
using namespace std::string_literals;

namespace {

Bytes bytes_of(const std::string& text) {
    return {text.begin(), text.end()};
}

/// One row of two pixels, or several alike. The palette is red, green, and a transparent colour
/// is 1.
std::string png_file(int color_type, int depth, Bytes row, bool interlaced,
                     bool transparent = false) {
    std::string file;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    const auto append = [](png_structp state, png_bytep bytes, std::size_t size) {
        static_cast<std::string*>(png_get_io_ptr(state))->append(bytes, bytes + size);
    };
    png_set_write_fn(png, &file, append, [](png_structp) {});
    png_set_IHDR(png, info, 2, 2, depth, color_type, interlaced ? 1 : 0, 0, 0);
    const std::array<png_color, 2> palette{{{255, 0, 0}, {0, 255, 0}}};
    const std::array<png_byte, 2> alphas{255, 0};
    const png_color_16 key{0, 1, 1, 1, 1};
    if (color_type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, palette.data(), 2);
    }
    if (transparent) {
        png_set_tRNS(png, info, alphas.data(), color_type == PNG_COLOR_TYPE_PALETTE ? 2 : 0, &key);
    }
    std::array rows{row.data(), row.data()};
    png_write_info(png, info);
    png_write_image(png, rows.data());
    png_write_end(png, nullptr);
    png_destroy_write_struct(&png, &info);
    return file;
}

/// Progressive and gray, with an EXIF orientation.
std::string jpeg_file(Picture picture, char orientation, bool big_endian) {
    const std::string exif =
        big_endian
            ? "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + orientation + "\0\0"s
            : "Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"s + orientation + "\0\0\0"s;
    jpeg_error_mgr errors{};
    jpeg_compress_struct jpeg{};
    jpeg.err = jpeg_std_error(&errors);
    jpeg_CreateCompress(&jpeg, JPEG_LIB_VERSION, sizeof jpeg);
    Bytes file(100000);
    unsigned char* start = file.data();
    unsigned long size = file.size();
    jpeg_mem_dest(&jpeg, &start, &size);
    jpeg.image_width = static_cast<JDIMENSION>(picture.desc().width);
    jpeg.image_height = static_cast<JDIMENSION>(picture.desc().height);
    jpeg.input_components = 1;
    jpeg.in_color_space = JCS_GRAYSCALE;
    jpeg_set_defaults(&jpeg);
    jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    jpeg_write_marker(&jpeg, JPEG_APP0 + 1, bytes_of(exif).data(),
                      static_cast<unsigned>(exif.size()));
    for (std::size_t at = 0; at < picture.bytes().size(); at += jpeg.image_width) {
        JSAMPROW row = &picture.bytes()[at];
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return {start, start + size};
}

/// The file's pixels, as raw frames in its own format.
Bytes decoded(const std::string& name, const std::string& contents) {
    const Sandbox sandbox;
    sandbox.write(name, contents);
    return bytes_of(sandbox.must_run("clframe rotate --angle 0 " + name + " out.raw; cat out.raw"));
}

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

TEST_CASE("pictures: PNM as people have it") {
    CHECK(decoded("a.pgm", "P5 # c\n2#d\n 1\n255\n\n\r") == Bytes{10, 13});
    CHECK(decoded("a.pgm", "P5\r\n# c\r\n2 1\r\n255\r\nab") == Bytes{'a', 'b'});
    CHECK(decoded("a.pgm", "P5 2 1 255# c\nab") == Bytes{'a', 'b'});
    CHECK(decoded("a.pgm", "P2 3 1 15 0 5 15\n") == Bytes{0, 85, 255});
    CHECK(decoded("a.pgm", "P5 1 1 1023\n\x03\xFF") == Bytes{255, 255});
    CHECK(decoded("is-not.png", "P6 1 1 255\nabc\nP6 1 1 255\ndef") == bytes_of("abcdef"));
}

TEST_CASE("pictures: JPEG is shown the way its EXIF orientation says") {
    const Picture source{{Format::gray, 24, 11}, Pattern::noise, 1};
    Picture upright{source.desc()};
    upright.bytes() = decoded("a.jpg", jpeg_file(source, 1, false));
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
        CHECK(decoded("a.jpeg", jpeg_file(source, orientation, orientation % 2 == 0)) ==
              expected.bytes());
    }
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
    const std::string jpeg = jpeg_file({{Format::gray, 64, 64}, Pattern::noise, 1}, 1, false);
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
    sandbox.check_fails("echo YUV4MPEG2 W2 H2 It | clframe flip - o", 1, "interlaced");
}

TEST_CASE("clframe: transform, with a second source, a mask and parameters") {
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
