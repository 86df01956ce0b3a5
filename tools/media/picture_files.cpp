#include "media/picture_files.hpp"

#include "media/picture_joins.hpp"

#include <limits>
#include <stdexcept>
#include <utility>

namespace media {
namespace {

using Encode = std::function<std::string(std::span<const std::byte>)>;

class PictureWriter : public Writer {
public:
    PictureWriter(OutputFile& file, Encode encode) : file_{file}, encode_{std::move(encode)} {}

    void write(std::span<const std::byte> frame) override {
        if (std::exchange(written_, true)) {
            throw std::runtime_error{"the input has several frames, and a PNG or JPEG file holds "
                                     "one; write y4m, PPM or raw"};
        }
        file_.write(encode_(frame));
    }

private:
    OutputFile& file_;
    Encode encode_;
    bool written_ = false;
};

class PictureReader : public Reader {
public:
    PictureReader(InputFile& file, bool is_png)
        : file_{file}, outline_{outline(file)}, decoder_{is_png ? png_decoder(file, "the PNG")
                                                                : jpeg_decoder(file, "the JPEG")},
          info_{decoder_->info()} {}

    [[nodiscard]] VideoInfo info() const override { return info_; }

    [[nodiscard]] bool is_exhausted() override {
        if (!decoder_ && find_next_frame(file_, outline_, ended_)) {
            open_next();
        }
        return !decoder_;
    }

    bool read(std::span<std::byte> frame) override {
        if (is_exhausted()) {
            return false;
        }
        ended_ = std::exchange(decoder_, nullptr)->decode(frame);
        ++pictures_read_;
        if (!ended_) {
            file_.notice("a picture has all its pixels, but its end marker is missing");
        }
        return true;
    }

private:
    void open_next() {
        const std::string name = "picture " + std::to_string(pictures_read_ + 1);
        outline_ = outline(file_);
        decoder_ = (file_.continues_with(png_signature) ? png_decoder : jpeg_decoder)(file_, name);
        const VideoInfo next = decoder_->info();
        if (next.desc != info_.desc) {
            file_.fail(name + " differs from the first in size or kind: it is " +
                       to_string(next.desc) + ", and not " + to_string(info_.desc));
        }
        if (const std::string lost = visible_loss(next.color, info_.color); !lost.empty()) {
            file_.notice("a later picture's colour metadata (" + lost +
                         ") is unlike the first's, and is dropped");
        }
    }

    InputFile& file_;
    Outline outline_;
    std::unique_ptr<Decoder> decoder_; ///< Null between pictures.
    VideoInfo info_;
    std::uint64_t pictures_read_ = 0;
    bool ended_ = true;
};

} // namespace

VideoInfo picture_info(const InputFile& file, StoredPicture picture) {
    auto& [format, width, height, aspect, orientation] = picture;
    if (std::min(width, height) < 1 || std::max(width, height) > clframe::max_side) {
        file.fail("it is " + std::to_string(width) + 'x' + std::to_string(height) +
                  ", and sides must be from 1 to " + std::to_string(clframe::max_side));
    }
    if (!aspect.is_known() || aspect.numerator == aspect.denominator ||
        std::max(aspect.numerator, aspect.denominator) > std::numeric_limits<std::int32_t>::max()) {
        aspect = {1, 1};
    }
    if (orientation.is_transposed()) {
        std::swap(width, height);
        std::swap(aspect.numerator, aspect.denominator);
    }
    const auto rows = static_cast<int>(height);
    return {.desc{format, static_cast<int>(width), rows, 1, clframe::untagged_matrix(rows)},
            .pixel_aspect = aspect,
            .straight_alpha = true,
            .from_pictures = true};
}

std::unique_ptr<Reader> read_png(InputFile& file) {
    return std::make_unique<PictureReader>(file, true);
}

std::unique_ptr<Reader> read_jpeg(InputFile& file) {
    return std::make_unique<PictureReader>(file, false);
}

std::unique_ptr<Writer> picture_writer(OutputFile& file, Encode encode) {
    return std::make_unique<PictureWriter>(file, std::move(encode));
}

} // namespace media
