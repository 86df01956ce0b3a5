#pragma once

// PNG, JPEG and PGM/PPM. Each reader gives gray, gray16le, rgb24, rgba, rgb48le or rgba64le, and
// each writer takes those that its file type holds. The files must outlive these objects.

#include "cli/video.hpp"

#include <functional>

namespace cli {

std::unique_ptr<Reader> read_png(InputFile& file);
std::unique_ptr<Reader> read_jpeg(InputFile& file);
std::unique_ptr<Reader> read_pnm(InputFile& file);

std::unique_ptr<Writer> write_png(OutputFile& file, const VideoInfo& info);
std::unique_ptr<Writer> write_jpeg(OutputFile& file, const VideoInfo& info);
std::unique_ptr<Writer> write_pnm(OutputFile& file, const VideoInfo& info);

/// Fails the file unless the size is within clframe's limits.
VideoInfo picture_info(const InputFile& file, clframe::Format format, std::uint64_t width,
                       std::uint64_t height);

/// For a file type that holds one picture.
class PictureReader : public Reader {
public:
    [[nodiscard]] VideoInfo info() const final { return info_; }
    [[nodiscard]] std::optional<std::uint64_t> frame_count() const final { return 1; }
    [[nodiscard]] bool is_exhausted() const final { return decoded_; }
    bool read(std::span<std::byte> frame) final;

protected:
    virtual void decode(std::span<std::byte> frame) = 0;

    VideoInfo info_;

private:
    bool decoded_ = false;
};

/// Writes what `encode` makes of a frame, and refuses a second.
std::unique_ptr<Writer>
picture_writer(OutputFile& file, std::function<std::string(std::span<const std::byte>)> encode);

} // namespace cli
