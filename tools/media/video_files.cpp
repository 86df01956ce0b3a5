#include "media/video_files.hpp"

#include "media/padded_y4m.hpp"
#include "media/y4m_header.hpp"

#include <fmt/format.h>

#include <utility>

namespace media {
namespace {

constexpr std::size_t longest_line = std::size_t{1} << 20U;

/// Reads as many bytes as `word` has, or fewer if the file ends.
std::string read_like(InputFile& file, std::string_view word) {
    std::string got(word.size(), '\0');
    got.resize(file.read(std::as_writable_bytes(std::span{got})));
    return got;
}

std::string rest_of_line(InputFile& file, const std::string& what) {
    std::string line;
    for (int byte = file.get(); byte != '\n'; byte = file.get()) {
        if (byte == EOF) {
            file.fail(what + " is truncated");
        }
        if (line.size() == longest_line) {
            file.fail(fmt::format("{} is longer than {} bytes", what, longest_line));
        }
        line += static_cast<char>(byte);
    }
    return line;
}

class FrameReader : public Reader {
public:
    /// With the `tags` of a y4m header, each frame follows a FRAME line.
    FrameReader(InputFile& file, VideoInfo info, std::optional<std::string_view> tags)
        : file_{file}, info_{std::move(info)}, frame_bytes_{info_.desc.packed_bytes()},
          marked_{tags.has_value()}, pending_{marked_ && read_marker()} {
        padded_ = tags && pending_ ? PaddedFrames::detect(file, *tags, info_.desc) : std::nullopt;
        frame_bytes_ = padded_ ? padded_->stored().size() : frame_bytes_;
        // Where the size is known, a mistake is found before anything is allocated or computed.
        const std::optional<std::uint64_t> left = file.bytes_left();
        if (left && !marked_ && *left % frame_bytes_ != 0) {
            file.fail(fmt::format("{} bytes are no whole number of {} frames of {} bytes: frame {} "
                                  "has only {}",
                                  *left, to_string(info_.desc), frame_bytes_,
                                  *left / frame_bytes_ + 1, *left % frame_bytes_));
        }
        if (left && pending_ && *left < frame_bytes_) {
            truncated(*left);
        }
        const std::size_t line_bytes = marked_ ? y4m_frame_marker.size() + 1 : 0;
        if (left) {
            frame_count_ = (*left + line_bytes) / (frame_bytes_ + line_bytes);
        }
    }

    [[nodiscard]] VideoInfo info() const override { return info_; }
    [[nodiscard]] std::optional<std::uint64_t> frame_count() const override { return frame_count_; }

    bool read(std::span<std::byte> frame) override {
        if (marked_ && !std::exchange(pending_, false) && !read_marker()) {
            return false;
        }
        const std::span<std::byte> stored = padded_ ? padded_->stored() : frame;
        const std::size_t got = file_.read(stored);
        if (got == 0 && !marked_) {
            if (frames_read_ == 0) {
                file_.fail("it is empty");
            }
            return false;
        }
        if (got < stored.size()) {
            truncated(got);
        }
        if (padded_) {
            padded_->unpad(frame);
        }
        ++frames_read_;
        return true;
    }

private:
    bool read_marker() {
        const std::string marker = read_like(file_, y4m_frame_marker);
        if (marker.empty()) {
            return false;
        }
        if (!y4m_frame_marker.starts_with(marker)) {
            file_.fail(
                fmt::format("frame {} does not start with FRAME; the header says {}, which is "
                            "{} bytes a frame",
                            frames_read_ + 1, to_string(info_.desc), frame_bytes_));
        }
        rest_of_line(file_, fmt::format("the FRAME line of frame {}", frames_read_ + 1));
        return true;
    }

    [[noreturn]] void truncated(std::uint64_t got) const {
        file_.fail(fmt::format("frame {} is truncated: it has {} of the {} bytes of {}",
                               frames_read_ + 1, got, frame_bytes_, to_string(info_.desc)));
    }

    InputFile& file_;
    VideoInfo info_;
    std::size_t frame_bytes_;
    std::uint64_t frames_read_ = 0;
    std::optional<std::uint64_t> frame_count_;
    std::optional<PaddedFrames> padded_;
    bool marked_;
    bool pending_; ///< The next frame's marker has been read.
};

class FrameWriter : public Writer {
public:
    FrameWriter(OutputFile& file, std::string marker) : file_{file}, marker_{std::move(marker)} {}

    void write(std::span<const std::byte> frame) override {
        file_.write(marker_);
        file_.write(frame);
    }

private:
    OutputFile& file_;
    std::string marker_;
};

} // namespace

std::unique_ptr<Reader> read_y4m(InputFile& file, const clframe::Tags& given) {
    if (read_like(file, y4m_signature) != y4m_signature) {
        file.fail("it is not y4m, since it does not start with YUV4MPEG2; for raw frames give "
                  "--in-format and --in-size");
    }
    const std::string tags = rest_of_line(file, "the y4m header");
    VideoInfo info;
    try {
        info = parse_y4m_header(tags, given, [&](const std::string& text) { file.notice(text); });
    } catch (const std::runtime_error& error) {
        file.fail(error.what());
    }
    return std::make_unique<FrameReader>(file, std::move(info), tags);
}

std::unique_ptr<Reader> read_raw(InputFile& file, const clframe::FrameDesc& desc) {
    return std::make_unique<FrameReader>(file, VideoInfo{desc}, std::nullopt);
}

std::unique_ptr<Writer> write_y4m(OutputFile& file, const VideoInfo& info) {
    file.write(y4m_header(info, [&](const std::string& text) { file.notice(text); }));
    return std::make_unique<FrameWriter>(file, fmt::format("{}\n", y4m_frame_marker));
}

std::unique_ptr<Writer> write_raw(OutputFile& file) {
    return std::make_unique<FrameWriter>(file, "");
}

} // namespace media
