#include "cli/exif.hpp"
#include "cli/picture_files.hpp"

#include <jpeglib.h>
// It needs jpeglib.h first.
#include <jerror.h>

#include <array>
#include <csetjmp>
#include <cstring>

namespace cli {
namespace {

constexpr int quality = 95;

/// libjpeg's state: a jpeg_compress_struct or a jpeg_decompress_struct.
template <typename State>
class Jpeg {
public:
    Jpeg() {
        state_.err = jpeg_std_error(&errors_);
        state_.client_data = this;
        errors_.error_exit = on_error;
        errors_.emit_message = on_message;
    }
    Jpeg(const Jpeg&) = delete;
    Jpeg& operator=(const Jpeg&) = delete;
    ~Jpeg() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&state_)); }

    /// libjpeg leaves `calls` by longjmp, so it must hold nothing that has a destructor. Returns
    /// false if it did.
    template <typename Calls>
    bool attempt(const Calls& calls) {
        if (setjmp(escape_) != 0) {
            return false;
        }
        calls(state_);
        return true;
    }

    [[nodiscard]] std::string message() const { return message_.data(); }

private:
    static void on_error(j_common_ptr state) {
        auto& self = *static_cast<Jpeg*>(state->client_data);
        state->err->format_message(state, self.message_.data());
        std::longjmp(self.escape_, 1);
    }

    /// After most warnings libjpeg goes on by making pixels up.
    static void on_message(j_common_ptr state, int level) {
        const int code = state->err->msg_code;
        if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
            code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL) {
            on_error(state);
        }
    }

    State state_{};
    jpeg_error_mgr errors_{};
    std::jmp_buf escape_{};
    std::array<char, JMSG_LENGTH_MAX> message_{};
};

class JpegReader : public PictureReader {
public:
    explicit JpegReader(InputFile& file) : file_{file}, bytes_{file.read_all()} {
        must([this](jpeg_decompress_struct& jpeg) {
            jpeg_CreateDecompress(&jpeg, JPEG_LIB_VERSION, sizeof jpeg);
            jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes_.data()),
                         bytes_.size());
            jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xFFFF);
            jpeg_read_header(&jpeg, TRUE);
            for (auto* marker = jpeg.marker_list; marker != nullptr && orientation_ == 1;
                 marker = marker->next) {
                orientation_ = exif_orientation(
                    {reinterpret_cast<const char*>(marker->data), marker->data_length});
            }
            width_ = jpeg.image_width;
            height_ = jpeg.image_height;
            channels_ = static_cast<std::size_t>(jpeg.num_components);
        });
        if (channels_ != 1 && channels_ != 3) {
            file.fail("the JPEG is neither gray nor RGB; CMYK is not supported");
        }
        info_ = picture_info(file, channels_ == 1 ? clframe::Format::gray : clframe::Format::rgb24,
                             transposed() ? height_ : width_, transposed() ? width_ : height_);
    }

private:
    [[nodiscard]] bool transposed() const { return orientation_ >= 5; }

    /// Puts stored row `y` where the orientation says that it is shown.
    void place(const unsigned char* row, std::size_t y, std::span<std::byte> frame) const {
        const bool last_column_first = orientation_ == 2 || orientation_ == 3 || orientation_ >= 7;
        const bool last_row_first =
            orientation_ == 3 || orientation_ == 4 || orientation_ == 6 || orientation_ == 7;
        const std::size_t line = last_row_first ? height_ - 1 - y : y;
        for (std::size_t x = 0; x < width_; ++x) {
            const std::size_t along = last_column_first ? width_ - 1 - x : x;
            const std::size_t pixel = transposed() ? along * height_ + line : line * width_ + along;
            std::memcpy(&frame[pixel * channels_], row + x * channels_, channels_);
        }
    }

    void decode(std::span<std::byte> frame) override {
        std::vector<unsigned char> row(width_ * channels_);
        must([&](jpeg_decompress_struct& jpeg) {
            jpeg_start_decompress(&jpeg);
            for (std::size_t y = 0; y < height_; ++y) {
                unsigned char* rows = row.data();
                jpeg_read_scanlines(&jpeg, &rows, 1);
                place(rows, y, frame);
            }
            jpeg_finish_decompress(&jpeg);
        });
    }

    template <typename Calls>
    void must(const Calls& calls) {
        if (!jpeg_.attempt(calls)) {
            file_.fail("the JPEG cannot be read: " + jpeg_.message());
        }
    }

    InputFile& file_;
    std::string bytes_;
    Jpeg<jpeg_decompress_struct> jpeg_;
    std::size_t width_ = 0; ///< As stored.
    std::size_t height_ = 0;
    std::size_t channels_ = 0;
    int orientation_ = 1;
};

std::string encode(const clframe::FrameDesc& desc, std::span<const std::byte> frame) {
    const std::size_t row_bytes = desc.plane_size(0).row_bytes;
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    Jpeg<jpeg_compress_struct> state;
    const bool written = state.attempt([&](jpeg_compress_struct& jpeg) {
        jpeg_CreateCompress(&jpeg, JPEG_LIB_VERSION, sizeof jpeg);
        jpeg_mem_dest(&jpeg, &bytes, &size);
        jpeg.image_width = static_cast<JDIMENSION>(desc.width);
        jpeg.image_height = static_cast<JDIMENSION>(desc.height);
        jpeg.input_components = format_info(desc.format).component_count;
        jpeg.in_color_space = jpeg.input_components == 1 ? JCS_GRAYSCALE : JCS_RGB;
        jpeg_set_defaults(&jpeg);
        jpeg_set_quality(&jpeg, quality, TRUE);
        // Chroma keeps its full size.
        jpeg.comp_info[0].h_samp_factor = 1;
        jpeg.comp_info[0].v_samp_factor = 1;
        jpeg_start_compress(&jpeg, TRUE);
        for (std::size_t at = 0; at < frame.size(); at += row_bytes) {
            auto* row = reinterpret_cast<JSAMPROW>(const_cast<std::byte*>(&frame[at]));
            jpeg_write_scanlines(&jpeg, &row, 1);
        }
        jpeg_finish_compress(&jpeg);
    });
    if (!written) {
        throw std::runtime_error{"the JPEG cannot be written: " + state.message()};
    }
    const std::unique_ptr<void, void (*)(void*)> owner{bytes, std::free};
    return {reinterpret_cast<const char*>(bytes), size};
}

} // namespace

std::unique_ptr<Reader> read_jpeg(InputFile& file) {
    return std::make_unique<JpegReader>(file);
}

std::unique_ptr<Writer> write_jpeg(OutputFile& file, const VideoInfo& info) {
    return picture_writer(file, [desc = info.desc](auto frame) { return encode(desc, frame); });
}

} // namespace cli
