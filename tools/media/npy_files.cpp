#include "media/npy_files.hpp"

#include <fmt/format.h>

namespace media {
namespace {

using namespace clframe;

/// The header has this length whatever the shape, so that it can be written again at the end.
constexpr std::size_t header_bytes = 128;
constexpr std::string_view magic{"\x93NUMPY\x01\x00", 8};

std::string header(const FrameDesc& storage, std::uint64_t frames) {
    const FormatInfo& info = format_info(storage.format);
    const std::uint64_t pictures = frames * static_cast<std::uint64_t>(storage.count);
    const std::string shape =
        info.component_count == 1
            ? fmt::format("{}, 3, {}, {}", pictures / 3, storage.height, storage.width)
            : fmt::format("{}, {}, {}, 3", pictures, storage.height, storage.width);
    const std::string type =
        info.sample == SampleType::u8 ? "|u1" : fmt::format("<f{}", sample_bytes(info.sample));

    std::string text{magic};
    text += {static_cast<char>(header_bytes - magic.size() - 2), '\0'};
    text += fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", type, shape);
    text.resize(header_bytes - 1, ' ');
    return text + '\n';
}

class NpyWriter : public Writer {
public:
    NpyWriter(OutputFile& file, const VideoInfo& info)
        : file_{file}, storage_{info.desc}, announced_{info.expected_frames.value_or(0)} {
        // Pictures cannot be counted without being read. A piped video may never end.
        if (!info.expected_frames && info.from_pictures) {
            file.hold_back();
        }
        if (!info.expected_frames && !file.can_rewrite()) {
            throw std::runtime_error{
                "a .npy file starts with the number of frames, so the input "
                "and the output cannot both be pipes; write raw values to /dev/stdout"};
        }
        file.write(header(storage_, announced_));
    }

    void write(std::span<const std::byte> frame) override {
        file_.write(frame);
        ++frames_;
    }

    void finish() override {
        if (file_.can_rewrite()) {
            file_.rewrite_start(header(storage_, frames_));
        } else if (frames_ != announced_) {
            throw std::runtime_error{fmt::format(
                "the .npy header says {} frames, but the input had {}", announced_, frames_)};
        }
    }

private:
    OutputFile& file_;
    FrameDesc storage_;
    std::uint64_t announced_;
    std::uint64_t frames_ = 0;
};

} // namespace

std::unique_ptr<Writer> write_npy(OutputFile& file, const VideoInfo& info) {
    return std::make_unique<NpyWriter>(file, info);
}

} // namespace media
