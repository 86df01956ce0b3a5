#pragma once

// What every kind of file has in common.

#include "media/color_metadata.hpp"
#include "media/formats.hpp"
#include "media/input_file.hpp"
#include "media/output_file.hpp"
#include "media/ratio.hpp"

#include <memory>
#include <vector>

namespace media {

/// A file's frames. `desc.range` is set only if the file or the user says what it is.
struct VideoInfo {
    clframe::FrameDesc desc;
    std::optional<Ratio> frame_rate = Ratio{25, 1};
    Ratio pixel_aspect{};       ///< Of the stored pixels; 0:0 if unknown.
    bool names_scan = true;     ///< False for y4m's `I?`, which is taken for progressive.
    bool from_pictures = false; ///< The frames come from PNG, JPEG or PNM.
    ColorMetadata color{};
    std::vector<std::string> other_tags{}; ///< Other programs' X tags in y4m.
    bool long_header = false;              ///< They came in a header that FFmpeg cannot read.
    std::optional<std::uint64_t> expected_frames{}; ///< For a file that starts with their number.
    int jpeg_quality = 95;
    int tensor_channels = 3; ///< For .npy, in which one frame is a tensor.
    bool has_channels_last = false;
};

class Reader {
public:
    virtual ~Reader() = default;

    /// Joined pictures may differ in their tags. Then is_exhausted() moves on to those of the next.
    [[nodiscard]] virtual VideoInfo info() const = 0;

    /// Empty where it is not known ahead.
    [[nodiscard]] virtual std::optional<std::uint64_t> frame_count() const { return std::nullopt; }

    /// Whether read() is known to return false, so that it needs no memory. It may read on to see.
    [[nodiscard]] virtual bool is_exhausted() { return false; }

    /// Reads the next frame, tightly packed. Returns false after the last.
    virtual bool read(std::span<std::byte> frame) = 0;
};

class Writer {
public:
    virtual ~Writer() = default;

    virtual void write(std::span<const std::byte> frame) = 0;

    /// After the last frame.
    virtual void finish() {}
};

} // namespace media
