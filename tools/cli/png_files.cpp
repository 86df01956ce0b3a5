#include "cli/picture_files.hpp"

#include <png.h>

#include <array>
#include <cstring>

namespace cli {
namespace {

using clframe::Format;

/// libpng's state, for reading or writing.
class Png {
public:
    explicit Png(bool writing)
        : writing_{writing}, png_{(writing ? png_create_write_struct : png_create_read_struct)(
                                 PNG_LIBPNG_VER_STRING, this, on_error,
                                 [](png_structp, png_const_charp) {})},
          info_{png_create_info_struct(png_)} {}
    Png(const Png&) = delete;
    Png& operator=(const Png&) = delete;
    ~Png() {
        if (writing_) {
            png_destroy_write_struct(&png_, &info_);
        } else {
            png_destroy_read_struct(&png_, &info_, nullptr);
        }
    }

    /// libpng leaves `calls` by longjmp, so it must hold nothing that has a destructor. Returns
    /// false if it did.
    template <typename Calls>
    bool attempt(const Calls& calls) {
        if (info_ == nullptr || setjmp(png_jmpbuf(png_)) != 0) {
            return false;
        }
        calls(png_, info_);
        return true;
    }

    [[nodiscard]] std::string message() const { return message_.data(); }

private:
    static void on_error(png_structp png, png_const_charp message) {
        auto& kept = static_cast<Png*>(png_get_error_ptr(png))->message_;
        (void)std::snprintf(kept.data(), kept.size(), "%s", message);
        png_longjmp(png, 1);
    }

    std::array<char, 200> message_{"out of memory"};
    bool writing_;
    png_structp png_;
    png_infop info_;
};

/// libpng would give the first frame alone.
bool is_animated(std::string_view file) {
    constexpr std::size_t signature_bytes = 8;
    constexpr std::size_t framing_bytes = 12;
    for (std::size_t at = signature_bytes; at + framing_bytes <= file.size();) {
        const auto* chunk = reinterpret_cast<png_const_bytep>(&file[at]);
        if (file.substr(at + 4, 4) == "acTL") {
            return png_get_uint_32(chunk + 8) > 1;
        }
        at += framing_bytes + png_get_uint_32(chunk);
    }
    return false;
}

class PngReader : public PictureReader {
public:
    explicit PngReader(InputFile& file) : file_{file}, bytes_{file.read_all()}, unread_{bytes_} {
        // Deflate cannot shrink data by more than this.
        constexpr std::size_t best_ratio = 1032;
        if (is_animated(bytes_)) {
            file.fail("it is an animated PNG; pipe it through ffmpeg -f yuv4mpegpipe");
        }
        png_uint_32 width = 0;
        png_uint_32 height = 0;
        std::size_t stored_row_bytes = 0;
        Format format = Format::gray;
        must([&](png_structp png, png_infop info) {
            png_set_read_fn(png, &unread_, read_bytes);
            png_read_info(png, info);
            width = png_get_image_width(png, info);
            height = png_get_image_height(png, info);
            stored_row_bytes = png_get_rowbytes(png, info);
            format = ask_for_format(png, info);
        });
        info_ = picture_info(file, format, width, height);
        if (stored_row_bytes * height / best_ratio > bytes_.size()) {
            file.fail("the PNG is truncated: it is too short for " + to_string(info_.desc));
        }
    }

private:
    static void read_bytes(png_structp png, png_bytep to, std::size_t size) {
        auto& unread = *static_cast<std::string_view*>(png_get_io_ptr(png));
        if (size > unread.size()) {
            png_error(png, "it is truncated");
        }
        std::memcpy(to, unread.data(), size);
        unread.remove_prefix(size);
    }

    /// Palettes, depths below 8 and transparent colours are expanded, and gray with alpha is RGBA.
    static Format ask_for_format(png_structp png, png_infop info) {
        const unsigned type = png_get_color_type(png, info);
        const bool alpha =
            (type & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png, info, PNG_INFO_tRNS) != 0;
        const bool deep = png_get_bit_depth(png, info) == 16;
        png_set_expand(png);
        png_set_swap(png);
        if (alpha) {
            png_set_gray_to_rgb(png);
            return deep ? Format::rgba64le : Format::rgba;
        }
        if ((type & PNG_COLOR_MASK_COLOR) != 0) {
            return deep ? Format::rgb48le : Format::rgb24;
        }
        return deep ? Format::gray16le : Format::gray;
    }

    void decode(std::span<std::byte> frame) override {
        const std::size_t row_bytes = info_.desc.plane_size(0).row_bytes;
        must([&](png_structp png, png_infop info) {
            const int passes = png_set_interlace_handling(png);
            png_read_update_info(png, info);
            if (png_get_rowbytes(png, info) != row_bytes) {
                png_error(png, "its rows have an unexpected size");
            }
            for (int pass = 0; pass < passes; ++pass) {
                for (std::size_t at = 0; at < frame.size(); at += row_bytes) {
                    png_read_row(png, reinterpret_cast<png_bytep>(&frame[at]), nullptr);
                }
            }
            png_read_end(png, nullptr);
        });
    }

    template <typename Calls>
    void must(const Calls& calls) {
        if (!png_.attempt(calls)) {
            file_.fail("the PNG cannot be read: " + png_.message());
        }
    }

    InputFile& file_;
    std::string bytes_;
    std::string_view unread_;
    Png png_{false};
};

void append_bytes(png_structp png, png_bytep bytes, std::size_t size) {
    try {
        static_cast<std::string*>(png_get_io_ptr(png))
            ->append(reinterpret_cast<const char*>(bytes), size);
        return;
    } catch (const std::bad_alloc&) {
        // The jump out must not start inside a handler.
    }
    png_error(png, "out of memory");
}

std::string encode(const clframe::FrameDesc& desc, std::span<const std::byte> frame) {
    const clframe::FormatInfo& format = format_info(desc.format);
    const int color = format.component_count == 4 ? PNG_COLOR_TYPE_RGB_ALPHA : PNG_COLOR_TYPE_RGB;
    const std::size_t row_bytes = desc.plane_size(0).row_bytes;
    std::string file;
    Png state{true};
    const bool written = state.attempt([&](png_structp png, png_infop info) {
        png_set_write_fn(png, &file, append_bytes, [](png_structp) {});
        png_set_IHDR(png, info, static_cast<png_uint_32>(desc.width),
                     static_cast<png_uint_32>(desc.height), format.bits,
                     format.component_count == 1 ? PNG_COLOR_TYPE_GRAY : color, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        png_write_info(png, info);
        png_set_swap(png);
        for (std::size_t at = 0; at < frame.size(); at += row_bytes) {
            png_write_row(png, reinterpret_cast<png_const_bytep>(&frame[at]));
        }
        png_write_end(png, nullptr);
    });
    if (!written) {
        throw std::runtime_error{"the PNG cannot be written: " + state.message()};
    }
    return file;
}

} // namespace

std::unique_ptr<Reader> read_png(InputFile& file) {
    return std::make_unique<PngReader>(file);
}

std::unique_ptr<Writer> write_png(OutputFile& file, const VideoInfo& info) {
    return picture_writer(file, [desc = info.desc](auto frame) { return encode(desc, frame); });
}

} // namespace cli
