#pragma once

// Picture files for the tool's tests, and ways to look at what it says.

#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <jpeglib.h>
#include <png.h>
#include <zlib.h>

#include <algorithm>

namespace test {

inline Bytes bytes_of(const std::string& text) {
    return {text.begin(), text.end()};
}

/// One row of two pixels, or several alike. The palette is red, green, and a transparent colour
/// is 1.
inline std::string png_file(int color_type, int depth, Bytes row, bool interlaced,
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

inline std::string big_endian(std::size_t value, std::size_t bytes = 4) {
    std::string text(bytes, '\0');
    for (std::size_t i = 0; i < bytes; ++i) {
        text[bytes - 1 - i] = static_cast<char>(value >> (8 * i));
    }
    return text;
}

inline std::string png_chunk(const std::string& name, const std::string& data) {
    const Bytes summed = bytes_of(name + data);
    return big_endian(data.size()) + name + data +
           big_endian(crc32_z(0, summed.data(), summed.size()));
}

/// Puts them right after the header.
inline std::string with_chunks(const std::string& png, const std::string& chunks) {
    return png.substr(0, 33) + chunks + png.substr(33);
}

/// A picture of four channels becomes CMYK.
inline std::string jpeg_file(Picture picture, bool progressive = false) {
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
    jpeg.input_components = format_info(picture.desc().format).component_count;
    jpeg.in_color_space = jpeg.input_components == 1   ? JCS_GRAYSCALE
                          : jpeg.input_components == 3 ? JCS_RGB
                                                       : JCS_CMYK;
    jpeg_set_defaults(&jpeg);
    if (progressive) {
        jpeg_simple_progression(&jpeg);
    }
    jpeg_start_compress(&jpeg, TRUE);
    const std::size_t row_bytes = picture.desc().plane_size(0).row_bytes;
    for (std::size_t at = 0; at < picture.bytes().size(); at += row_bytes) {
        JSAMPROW row = &picture.bytes()[at];
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return {start, start + size};
}

/// Puts an APPn segment at the start, so that its data is at byte 6.
inline std::string with_segment(const std::string& jpeg, int n, const std::string& data) {
    return jpeg.substr(0, 2) + '\xFF' + static_cast<char>(JPEG_APP0 + n) +
           big_endian(data.size() + 2, 2) + data + jpeg.substr(2);
}

inline std::string exif(char orientation, bool is_big_endian = true) {
    using namespace std::string_literals;
    return is_big_endian
               ? "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + orientation + "\0\0"s
               : "II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"s + orientation + "\0\0\0"s;
}

inline std::string with_exif(const std::string& jpeg, const std::string& tiff) {
    return with_segment(jpeg, 1, std::string{"Exif\0\0", 6} + tiff);
}

/// The file's pixels, as raw frames in its own format.
inline Bytes decoded(const std::string& name, const std::string& contents) {
    const Sandbox sandbox;
    sandbox.write(name, contents);
    return bytes_of(sandbox.must_run("clframe rotate --angle 0 " + name + " out.raw; cat out.raw"));
}

/// Checks that the command succeeds with one notice that has `part`, or with none if that is empty.
inline void check_notice(const Sandbox& sandbox, const std::string& command,
                         const std::string& part) {
    const Outcome outcome = sandbox.run("set -eo pipefail\n" + command);
    CAPTURE(command, outcome.err);
    CHECK(outcome.status == 0);
    CHECK(std::ranges::count(outcome.err, '\n') == (part.empty() ? 0 : 1));
    check_contains(outcome.err, part);
}

/// Reports the test as skipped if so.
inline bool lacks_ffmpeg() {
    const bool lacks = Sandbox{}.run("command -v ffmpeg").status != 0;
    if (lacks) {
        report_skip("ffmpeg is not installed");
    }
    return lacks;
}

} // namespace test
