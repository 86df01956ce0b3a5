#include "media/exif.hpp"
#include "media/picture_files.hpp"
#include "media/picture_joins.hpp"

#include <jpeglib.h>
// It needs jpeglib.h first.
#include <jerror.h>

#include <array>
#include <csetjmp>
#include <exception>
#include <stdexcept>

namespace media {
namespace {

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
            code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL && code != JWRN_BOGUS_ICC) {
            on_error(state);
        }
    }

    State state_{};
    jpeg_error_mgr errors_{};
    std::jmp_buf escape_{};
    std::array<char, JMSG_LENGTH_MAX> message_{};
};

/// Hands libjpeg a file block by block, so that a stream of pictures is never held whole.
class Source : public jpeg_source_mgr {
public:
    explicit Source(InputFile& file) : jpeg_source_mgr{}, file_{file} {
        init_source = term_source = [](j_decompress_ptr) {};
        fill_input_buffer = fill;
        skip_input_data = skip;
        resync_to_restart = jpeg_resync_to_restart;
    }

    /// Whether the file has ended, and libjpeg has been given an end marker in its place. It
    /// complains of one that comes too early.
    [[nodiscard]] bool ran_out() const { return ran_out_; }

    void rethrow_read_error() const {
        if (read_error_) {
            std::rethrow_exception(read_error_);
        }
    }

    /// Returns to the file what libjpeg has not used, and `marker` unless that is 0.
    void give_back(int marker) {
        if (ran_out_) {
            return;
        }
        file_.unread({reinterpret_cast<const char*>(next_input_byte), bytes_in_buffer});
        if (marker != 0) {
            file_.unread(std::string{'\xFF', static_cast<char>(marker)});
        }
    }

private:
    static boolean fill(j_decompress_ptr jpeg) {
        auto& self = *static_cast<Source*>(jpeg->src);
        std::string_view block;
        try {
            block = self.file_.available();
            self.file_.skip(block.size());
        } catch (...) {
            self.read_error_ = std::current_exception();
        }
        self.ran_out_ = block.empty();
        self.block_ = self.ran_out_ ? "\xFF\xD9" : block;
        self.next_input_byte = reinterpret_cast<const JOCTET*>(self.block_.data());
        self.bytes_in_buffer = self.block_.size();
        return TRUE;
    }

    static void skip(j_decompress_ptr jpeg, long count) {
        jpeg_source_mgr& self = *jpeg->src;
        auto left = static_cast<std::size_t>(std::max(count, 0L));
        for (; left > self.bytes_in_buffer; fill(jpeg)) {
            left -= self.bytes_in_buffer;
        }
        self.next_input_byte += left;
        self.bytes_in_buffer -= left;
    }

    InputFile& file_;
    std::string block_;
    bool ran_out_ = false;
    std::exception_ptr read_error_;
};

/// Whether the scans so far hold every bit of every component.
bool has_all_scans(const jpeg_decompress_struct& jpeg) {
    for (int component = 0; component < jpeg.num_components; ++component) {
        if (jpeg.comp_info[component].quant_table == nullptr ||
            (jpeg.progressive_mode != 0 &&
             std::ranges::count(jpeg.coef_bits[component], 0) != DCTSIZE2)) {
            return false;
        }
    }
    return true;
}

/// In place. As Adobe writes CMYK, and as every reader takes it, 255 is no ink.
void cmyk_to_rgb(std::span<std::byte> row) {
    for (std::size_t pixel = 0; pixel < row.size() / 4; ++pixel) {
        const auto white = std::to_integer<unsigned>(row[4 * pixel + 3]);
        for (std::size_t i = 0; i < 3; ++i) {
            row[3 * pixel + i] = static_cast<std::byte>(
                (std::to_integer<unsigned>(row[4 * pixel + i]) * white + 127) / 255);
        }
    }
}

class JpegDecoder : public Decoder {
public:
    JpegDecoder(InputFile& file, std::string name)
        : file_{file}, name_{std::move(name)}, source_{file} {
        JOCTET* profile = nullptr;
        unsigned profile_bytes = 0;
        bool profile_announced = false;
        must([&](jpeg_decompress_struct& jpeg) {
            jpeg_CreateDecompress(&jpeg, JPEG_LIB_VERSION, sizeof jpeg);
            jpeg.src = &source_;
            jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xFFFF);
            jpeg_save_markers(&jpeg, JPEG_APP0 + 2, 0xFFFF);
            jpeg_read_header(&jpeg, TRUE);
            channels_ = static_cast<std::size_t>(jpeg.num_components);
            stored_ = {channels_ == 1 ? clframe::Format::gray : clframe::Format::rgb24,
                       jpeg.image_width, jpeg.image_height};
            if (jpeg.density_unit == 0) {
                stored_.pixel_aspect = {jpeg.X_density, jpeg.Y_density};
            }
            for (auto* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
                const std::string_view data{reinterpret_cast<const char*>(marker->data),
                                            marker->data_length};
                profile_announced |= data.starts_with("ICC_PROFILE");
                if (data.starts_with(exif_signature) &&
                    stored_.orientation == clframe::Orientation::upright) {
                    stored_.orientation = exif_orientation(data);
                }
            }
            jpeg_read_icc_profile(&jpeg, &profile, &profile_bytes);
        });
        const std::unique_ptr<void, void (*)(void*)> owner{profile, std::free};
        if (channels_ != 1 && channels_ != 3 && channels_ != 4) {
            file.fail(name_ + " is neither gray, RGB nor CMYK");
        }
        stored_.color.profile.assign(profile, profile + profile_bytes);
        if (profile_announced && profile == nullptr) {
            file.notice("the ICC profile is damaged, and is dropped");
        }
    }

    [[nodiscard]] StoredPicture picture() const override { return stored_; }

    bool decode(std::span<std::byte> frame) override {
        const std::size_t row_bytes = frame.size() / stored_.height;
        std::vector<std::byte> row(stored_.width * channels_);
        int marker = 0;
        must([&](jpeg_decompress_struct& jpeg) {
            marker = start(jpeg) ? JPEG_EOI : 0;
            for (std::size_t y = 0; y < stored_.height; ++y) {
                auto* rows = reinterpret_cast<JSAMPROW>(row.data());
                jpeg_read_scanlines(&jpeg, &rows, 1);
                if (channels_ == 4) {
                    cmyk_to_rgb(row);
                }
                std::copy_n(row.begin(), row_bytes, &frame[y * row_bytes]);
            }
            // Arithmetic coding makes up what is missing without a warning.
            if (source_.ran_out() && (jpeg.arith_code != 0 || !has_all_scans(jpeg))) {
                ERREXIT(&jpeg, JWRN_JPEG_EOF);
            }
            marker = marker != 0 ? marker : jpeg.unread_marker;
        });
        source_.give_back(marker);
        return skip_to_jpeg_end(file_);
    }

private:
    /// Reads no further than the last pixel needs, since anything may follow where the end marker
    /// is missing. Returns whether it came to that marker.
    static bool start(jpeg_decompress_struct& jpeg) {
        jpeg.buffered_image = jpeg_has_multiple_scans(&jpeg);
        jpeg_start_decompress(&jpeg);
        if (jpeg.buffered_image == 0) {
            return false;
        }
        int reached = JPEG_REACHED_SOS;
        while (reached != JPEG_REACHED_EOI &&
               (reached != JPEG_SCAN_COMPLETED || !has_all_scans(jpeg))) {
            reached = jpeg_consume_input(&jpeg);
        }
        jpeg_start_output(&jpeg, jpeg.input_scan_number);
        return reached == JPEG_REACHED_EOI;
    }

    template <typename Calls>
    void must(const Calls& calls) {
        const bool done = jpeg_.attempt(calls);
        source_.rethrow_read_error();
        if (!done) {
            file_.fail(name_ + " cannot be read: " +
                       (source_.ran_out() ? "Premature end of JPEG file" : jpeg_.message()));
        }
    }

    InputFile& file_;
    std::string name_;
    Source source_;
    Jpeg<jpeg_decompress_struct> jpeg_;
    StoredPicture stored_;
    std::size_t channels_ = 0;
};

std::string encode(const VideoInfo& info, std::span<const std::byte> frame) {
    const clframe::FrameDesc& desc = info.desc;
    const std::string& profile = info.color.profile;
    const std::size_t row_bytes = desc.plane_size(0).row_bytes;
    const Ratio aspect = shortened(info.pixel_aspect, 0xFFFF);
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
        jpeg_set_quality(&jpeg, info.jpeg_quality, TRUE);
        if (aspect.is_known()) {
            jpeg.X_density = static_cast<UINT16>(aspect.numerator);
            jpeg.Y_density = static_cast<UINT16>(aspect.denominator);
        }
        // Chroma keeps its full size.
        jpeg.comp_info[0].h_samp_factor = 1;
        jpeg.comp_info[0].v_samp_factor = 1;
        jpeg_start_compress(&jpeg, TRUE);
        if (!profile.empty()) {
            jpeg_write_icc_profile(&jpeg, reinterpret_cast<const JOCTET*>(profile.data()),
                                   static_cast<unsigned>(profile.size()));
        }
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

std::unique_ptr<Decoder> jpeg_decoder(InputFile& file, const std::string& name) {
    return std::make_unique<JpegDecoder>(file, name);
}

std::unique_ptr<Writer> write_jpeg(OutputFile& file, const VideoInfo& info) {
    return picture_writer(file, [info](auto frame) { return encode(info, frame); });
}

} // namespace media
