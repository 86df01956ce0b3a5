#include "media/npy_files.hpp"

#include <fmt/format.h>

namespace media {
namespace {

using namespace clframe;

/// The header has this length whatever the shape, so that it can be written again at the end.
constexpr std::size_t header_bytes = 128;
constexpr std::string_view magic{"\x93NUMPY\x01\x00", 8};

std::string header(const VideoInfo& tensors, std::uint64_t frames) {
    const FrameDesc& storage = tensors.desc;
    const auto channels = static_cast<std::uint64_t>(tensors.tensor_channels);
    const FormatInfo& info = format_info(storage.format);
    const std::uint64_t pictures = frames * static_cast<std::uint64_t>(storage.count);
    const std::string shape =
        tensors.has_channels_last
            ? fmt::format("{}, {}, {}, {}", pictures, storage.height, storage.width, channels)
            : fmt::format("{}, {}, {}, {}", pictures / channels, channels, storage.height,
                          storage.width);
    const std::string type = sample_bytes(info.sample) > 1
                                 ? fmt::format("<f{}", sample_bytes(info.sample))
                                 : (info.sample == SampleType::u8 ? "|u1" : "|i1");

    std::string text{magic};
    text += {static_cast<char>(header_bytes - magic.size() - 2), '\0'};
    text += fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", type, shape);
    text.resize(header_bytes - 1, ' ');
    return text + '\n';
}

class NpyWriter : public Writer {
public:
    NpyWriter(OutputFile& file, const VideoInfo& info)
        : file_{file}, info_{info}, announced_{info.expected_frames.value_or(0)} {
        // Pictures cannot be counted without being read. A piped video may never end.
        if (!info.expected_frames && info.from_pictures) {
            file.hold_back();
        }
        if (!info.expected_frames && !file.can_rewrite()) {
            throw std::runtime_error{
                "a .npy file starts with the number of frames, so the input "
                "and the output cannot both be pipes; write raw values to /dev/stdout"};
        }
        file.write(header(info_, announced_));
    }

    void write(std::span<const std::byte> frame) override {
        file_.write(frame);
        ++frames_;
    }

    void finish() override {
        if (file_.can_rewrite()) {
            file_.rewrite_start(header(info_, frames_));
        } else if (frames_ != announced_) {
            throw std::runtime_error{fmt::format(
                "the .npy header says {} frames, but the input had {}", announced_, frames_)};
        }
    }

private:
    OutputFile& file_;
    VideoInfo info_;
    std::uint64_t announced_;
    std::uint64_t frames_ = 0;
};

} // namespace

std::unique_ptr<Writer> write_npy(OutputFile& file, const VideoInfo& info) {
    return std::make_unique<NpyWriter>(file, info);
}

} // namespace media
