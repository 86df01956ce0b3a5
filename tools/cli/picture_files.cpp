#include "cli/picture_files.hpp"

#include <fmt/format.h>

#include <utility>

namespace cli {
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

} // namespace

VideoInfo picture_info(const InputFile& file, clframe::Format format, std::uint64_t width,
                       std::uint64_t height) {
    if (std::min(width, height) < 1 || std::max(width, height) > clframe::max_side) {
        file.fail(fmt::format("it is {}x{}, and sides must be from 1 to {}", width, height,
                              clframe::max_side));
    }
    const auto rows = static_cast<int>(height);
    return {.desc{format, static_cast<int>(width), rows, 1, clframe::untagged_matrix(rows)},
            .pixel_aspect{1, 1},
            .straight_alpha = true};
}

bool PictureReader::read(std::span<std::byte> frame) {
    if (std::exchange(decoded_, true)) {
        return false;
    }
    decode(frame);
    return true;
}

std::unique_ptr<Writer> picture_writer(OutputFile& file, Encode encode) {
    return std::make_unique<PictureWriter>(file, std::move(encode));
}

} // namespace cli
