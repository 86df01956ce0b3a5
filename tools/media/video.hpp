#pragma once

// What every kind of file has in common.

#include "media/color_metadata.hpp"
#include "media/formats.hpp"
#include "media/input_file.hpp"
#include "media/output_file.hpp"

#include <memory>
#include <vector>

namespace media {

struct Ratio {
    std::int64_t numerator = 0;
    std::int64_t denominator = 0;

    [[nodiscard]] bool is_known() const { return numerator != 0 && denominator != 0; }

    friend bool operator==(const Ratio&, const Ratio&) = default;
};

/// Such as `30000:1001`.
inline std::string to_string(Ratio ratio) {
    return std::to_string(ratio.numerator) + ':' + std::to_string(ratio.denominator);
}

/// A file's frames. `desc.range` is set only if the file or the user says what it is.
struct VideoInfo {
    clframe::FrameDesc desc;
    /// Nothing but the size speaks for `desc.matrix`, and players_disagree() at that size.
    bool matrix_in_doubt = false;
    bool names_matrix = false; ///< The file says what it is.
    std::optional<Ratio> frame_rate = Ratio{25, 1};
    Ratio pixel_aspect{};   ///< 0:0 if unknown.
    char interlacing = 'p'; ///< As in y4m: p, t, b, m or ?.
    bool straight_alpha = false;
    bool from_pictures = false; ///< The frames come from PNG, JPEG or PNM.
    ColorMetadata color{};
    std::vector<std::string> other_tags{}; ///< Other programs' X tags in y4m.
    bool long_header = false;              ///< They came in a header that FFmpeg cannot read.
    std::optional<std::uint64_t> expected_frames{}; ///< For a file that starts with their number.
    int jpeg_quality = 95;
    int tensor_channels = 3; ///< For .npy, in which one frame is a tensor.
    bool has_channels_last = false;
};

/// What is assumed of frames that name no matrix.
inline clframe::Matrix usual_matrix(const clframe::FrameDesc& desc) {
    return is_hdr(desc.transfer) ? clframe::Matrix::bt2020 : clframe::untagged_matrix(desc.height);
}

/// Whether somebody who went by the size alone could take the frames for another matrix.
inline bool matrix_needs_saying(const VideoInfo& info) {
    return is_yuv(info.desc.format) &&
           (info.desc.matrix != clframe::untagged_matrix(info.desc.height) ||
            (players_disagree(info.desc) && !info.matrix_in_doubt));
}

class Reader {
public:
    virtual ~Reader() = default;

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
