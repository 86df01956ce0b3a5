#include "media/exif.hpp"
#include "media/picture_files.hpp"
#include "media/picture_joins.hpp"

#include <png.h>
#include <zlib.h>

#include <array>
#include <cctype>
#include <cstring>
#include <stdexcept>

namespace media {
namespace {

using clframe::Format;

struct PngLayout {
    Format format;
    int color_type;
    int depth;
};

/// Gray with alpha has no row, and is read as RGBA.
constexpr auto layouts = std::to_array<PngLayout>({
    {Format::gray, PNG_COLOR_TYPE_GRAY, 8},
    {Format::gray16le, PNG_COLOR_TYPE_GRAY, 16},
    {Format::rgb24, PNG_COLOR_TYPE_RGB, 8},
    {Format::rgba, PNG_COLOR_TYPE_RGB_ALPHA, 8},
    {Format::rgb48le, PNG_COLOR_TYPE_RGB, 16},
    {Format::rgba64le, PNG_COLOR_TYPE_RGB_ALPHA, 16},
});

constexpr auto color_chunks =
    std::to_array<std::string_view>({"cHRM", "cICP", "cLLI", "gAMA", "mDCV", "sRGB"});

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

/// One PNG of a file, and what its chunks say that libpng does not.
struct Chunks {
    std::string for_libpng; ///< The signature, and the chunks that it has a use for.
    ColorMetadata color;
    clframe::Orientation orientation = clframe::Orientation::upright;
    bool has_profile = false;
    bool animated = false;
    bool ended = false;
};

bool is_intact(std::string_view chunk) {
    const std::string_view summed = chunk.substr(4, chunk.size() - 8);
    return crc32_z(0, reinterpret_cast<const Bytef*>(summed.data()), summed.size()) ==
           number_at(chunk, chunk.size() - 4, 4);
}

/// Some versions of FFmpeg write two chunks with the names of a draft of the standard.
std::string standard_name(std::string_view name) {
    return std::string{name == "cLLi" ? "cLLI" : (name == "mDCv" ? "mDCV" : name)};
}

/// Reads to the end of the picture, or for as long as there are chunks.
Chunks read_chunks(InputFile& file) {
    constexpr std::size_t framing_bytes = 12;
    Chunks chunks{std::string{file.look_ahead(png_signature.size())}, {}};
    file.skip(png_signature.size());
    bool before_pixels = true;
    // libpng needs these two in this order, after the profile. Other readers take them in any.
    std::string palette;
    std::string transparency;
    while (!chunks.ended) {
        const std::string name = standard_name(bytes_at(file.look_ahead(8), 4, 4));
        if (std::ranges::count_if(name, [](unsigned char c) { return std::isalpha(c); }) != 4) {
            break;
        }
        const std::size_t length = number_at(file.look_ahead(4), 0, 4);
        const std::string_view chunk = file.look_ahead(length + framing_bytes);
        const std::string_view data = bytes_at(chunk, 8, length);
        if (before_pixels && name == "IDAT") {
            chunks.for_libpng += palette + transparency;
        }
        if (name == "PLTE" || name == "tRNS") {
            (name == "PLTE" ? palette : transparency) += chunk;
        } else if (std::isupper(name[0]) != 0 || name == "iCCP" || name == "pHYs") {
            chunks.for_libpng += chunk;
        } else if (name == "acTL") {
            chunks.animated = number_at(data, 0, 4) > 1;
        } else if (name == "eXIf" && is_intact(chunk)) {
            chunks.orientation = exif_orientation(data);
        } else if (before_pixels && std::ranges::count(color_chunks, name) != 0 &&
                   is_intact(chunk)) {
            chunks.color.chunks.emplace(name, data);
        }
        chunks.has_profile |= name == "iCCP";
        before_pixels &= name != "IDAT";
        chunks.ended = name == "IEND";
        file.skip(chunk.size());
    }
    return chunks;
}

/// A profile is passed on as it is, also one of the sRGB profiles that libpng finds fault with.
void be_lenient(png_structp png) {
    png_set_benign_errors(png, 1);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
}

class PngDecoder : public Decoder {
public:
    PngDecoder(InputFile& file, std::string name)
        : file_{file}, name_{std::move(name)}, chunks_{read_chunks(file)}, unread_{
                                                                               chunks_.for_libpng} {
        // Deflate cannot shrink data by more than this.
        constexpr std::size_t best_ratio = 1032;
        if (chunks_.animated) {
            file.fail("it is an animated PNG; pipe it through ffmpeg -f yuv4mpegpipe");
        }
        std::size_t stored_row_bytes = 0;
        png_bytep profile = nullptr;
        png_uint_32 profile_bytes = 0;
        must([&](png_structp png, png_infop info) {
            png_set_read_fn(png, &unread_, read_bytes);
            be_lenient(png);
            png_read_info(png, info);
            stored_row_bytes = png_get_rowbytes(png, info);
            stored_ = {ask_for_format(png, info), png_get_image_width(png, info),
                       png_get_image_height(png, info), pixel_aspect(png, info),
                       chunks_.orientation};
            png_charp profile_name = nullptr;
            int compression = 0;
            png_get_iCCP(png, info, &profile_name, &compression, &profile, &profile_bytes);
        });
        const clframe::FrameDesc desc = picture_info(file, stored_, {}).desc;
        if (stored_row_bytes * stored_.height / best_ratio > chunks_.for_libpng.size()) {
            file.fail(name_ + " is truncated: it is too short for " + to_string(desc));
        }
        stored_.color = chunks_.color;
        stored_.color.profile.assign(profile, profile + profile_bytes);
        if (chunks_.has_profile && profile == nullptr) {
            file.notice("the ICC profile is damaged, and is dropped");
        }
    }

    [[nodiscard]] StoredPicture picture() const override { return stored_; }

    bool decode(std::span<std::byte> frame) override {
        const std::size_t row_bytes = frame.size() / stored_.height;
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
        });
        return chunks_.ended;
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

    /// Densities with no unit are a pixel's width and height, as FFmpeg writes them.
    static Ratio pixel_aspect(png_structp png, png_infop info) {
        png_uint_32 across = 1;
        png_uint_32 down = 1;
        int unit = PNG_RESOLUTION_UNKNOWN;
        png_get_pHYs(png, info, &across, &down, &unit);
        return unit == PNG_RESOLUTION_UNKNOWN ? Ratio{across, down} : Ratio{1, 1};
    }

    /// Palettes, depths below 8 and transparent colours are expanded.
    static Format ask_for_format(png_structp png, png_infop info) {
        const int depth = std::max<int>(png_get_bit_depth(png, info), 8);
        const int type = (png_get_color_type(png, info) & ~PNG_COLOR_MASK_PALETTE) |
                         (png_get_valid(png, info, PNG_INFO_tRNS) != 0 ? PNG_COLOR_MASK_ALPHA : 0);
        const auto find = [depth](int wanted) {
            return std::ranges::find_if(layouts, [&](const PngLayout& layout) {
                return layout.color_type == wanted && layout.depth == depth;
            });
        };
        png_set_expand(png);
        png_set_swap(png);
        if (find(type) != layouts.end()) {
            return find(type)->format;
        }
        png_set_gray_to_rgb(png);
        return find(type | PNG_COLOR_MASK_COLOR)->format;
    }

    template <typename Calls>
    void must(const Calls& calls) {
        if (!png_.attempt(calls)) {
            file_.fail(name_ + " cannot be read: " + png_.message());
        }
    }

    InputFile& file_;
    std::string name_;
    Chunks chunks_;
    std::string_view unread_;
    Png png_{false};
    StoredPicture stored_;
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

png_const_bytep as_png_bytes(const std::string& bytes) {
    return reinterpret_cast<png_const_bytep>(bytes.c_str());
}

std::string encode(const OutputFile& output, const VideoInfo& picture,
                   std::span<const std::byte> frame) {
    const clframe::FrameDesc& desc = picture.desc;
    const std::string& profile = picture.color.profile;
    const PngLayout& layout = *std::ranges::find(layouts, desc.format, &PngLayout::format);
    const std::size_t row_bytes = desc.plane_size(0).row_bytes;
    std::string file;
    bool profile_refused = false;
    Png state{true};
    const bool written = state.attempt([&](png_structp png, png_infop info) {
        png_set_write_fn(png, &file, append_bytes, [](png_structp) {});
        be_lenient(png);
        png_set_IHDR(png, info, static_cast<png_uint_32>(desc.width),
                     static_cast<png_uint_32>(desc.height), layout.depth, layout.color_type,
                     PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        if (!profile.empty()) {
            png_set_iCCP(png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE, as_png_bytes(profile),
                         static_cast<png_uint_32>(profile.size()));
            profile_refused = png_get_valid(png, info, PNG_INFO_iCCP) == 0;
        }
        if (const Ratio aspect = picture.pixel_aspect;
            aspect.numerator != aspect.denominator && aspect.is_known()) {
            png_set_pHYs(png, info, static_cast<png_uint_32>(aspect.numerator),
                         static_cast<png_uint_32>(aspect.denominator), PNG_RESOLUTION_UNKNOWN);
        }
        png_write_info(png, info);
        for (const auto& [name, data] : picture.color.chunks) {
            png_write_chunk(png, as_png_bytes(name), as_png_bytes(data), data.size());
        }
        png_set_swap(png);
        for (std::size_t at = 0; at < frame.size(); at += row_bytes) {
            png_write_row(png, reinterpret_cast<png_const_bytep>(&frame[at]));
        }
        png_write_end(png, nullptr);
    });
    if (!written) {
        throw std::runtime_error{"the PNG cannot be written: " + state.message()};
    }
    if (profile_refused) {
        output.notice("the ICC profile is dropped, since libpng finds it damaged");
    }
    return file;
}

} // namespace

std::unique_ptr<Decoder> png_decoder(InputFile& file, const std::string& name) {
    return std::make_unique<PngDecoder>(file, name);
}

std::unique_ptr<Writer> write_png(OutputFile& file, const VideoInfo& info) {
    return picture_writer(file, [&file, info](auto frame) { return encode(file, info, frame); });
}

std::vector<Format> png_formats() {
    std::vector<Format> formats(layouts.size());
    std::ranges::transform(layouts, formats.begin(), &PngLayout::format);
    return formats;
}

} // namespace media
