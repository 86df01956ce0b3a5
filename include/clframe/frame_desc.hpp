#pragma once

/// @file
/// Describing pictures.

#include <clframe/format.hpp>

#include <cstddef>
#include <optional>
#include <string>

namespace clframe {

/// The largest width or height, in pixels.
inline constexpr int max_side = 32768;

/// The most pictures in one frame.
inline constexpr int max_count = 65535;

/// A rectangle in pixels (luma samples).
struct Rect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    friend bool operator==(const Rect&, const Rect&) = default;
};

/// The extent of one plane of one picture, without padding.
struct PlaneSize {
    std::size_t row_bytes = 0;
    int rows = 0;
};

/// Colour tags as the numbers of ITU-T H.273, which FFmpeg, PNG and video codecs use.
struct TagNumbers {
    static constexpr int unspecified = 2;

    int matrix = unspecified;
    int transfer = unspecified;
    int primaries = unspecified;
};

/// What a frame holds, apart from where it lies. A plain value.
struct CLFRAME_API FrameDesc {
    Format format = Format::nv12;
    int width = 0;                 ///< In pixels, from 1 to `max_side`.
    int height = 0;                ///< Likewise.
    int count = 1;                 ///< Pictures; an operation does them all at once.
    Matrix matrix = Matrix::bt709; ///< Used by YUV, and by gray that is made from RGB.
    std::optional<Range> range{};  ///< Empty means limited for YUV and full for the rest.
    Siting siting = Siting::left;  ///< Used by subsampled YUV.

    // These three matter only to a call that is asked to map light; see LightOptions.
    Transfer transfer = Transfer::unspecified;
    Primaries primaries = Primaries::unspecified;
    std::optional<float> peak_nits{}; ///< Of PQ pictures: their MaxCLL, or the mastering peak.

    /// The numbers that the tags came with. Several have one meaning, as `bt470bg` and `smpte170m`
    /// do, so this lets tag_numbers() give back the same. Operations and `==` ignore it.
    TagNumbers came_as{};

    /// The numbers to write for the tags: those of `came_as` that still hold, or the usual ones.
    [[nodiscard]] TagNumbers tag_numbers() const;

    /// `range`, or the format's default.
    [[nodiscard]] Range effective_range() const;

    /// Copies with one thing changed. They are not checked.
    [[nodiscard]] FrameDesc resized(int new_width, int new_height) const;
    [[nodiscard]] FrameDesc with_count(int new_count) const;

    /// The range is kept within a family, and becomes the new format's default otherwise.
    [[nodiscard]] FrameDesc with_format(Format new_format) const;

    /// Planes count from 0.
    [[nodiscard]] PlaneSize plane_size(int plane) const;

    /// The size of all `count` pictures with no padding.
    [[nodiscard]] std::size_t packed_bytes() const;

    /// Compares how the samples are stored and coded. same_light() compares the rest.
    friend constexpr bool operator==(const FrameDesc& a, const FrameDesc& b) {
        return a.format == b.format && a.width == b.width && a.height == b.height &&
               a.count == b.count && a.matrix == b.matrix && a.range == b.range &&
               a.siting == b.siting;
    }
};

/// Whether the transfers, primaries and peaks agree.
[[nodiscard]] constexpr bool same_light(const FrameDesc& a, const FrameDesc& b) {
    return a.transfer == b.transfer && a.primaries == b.primaries && a.peak_nits == b.peak_nits;
}

/// Throws InvalidArgument unless a frame can have this description.
CLFRAME_API void validate(const FrameDesc& desc);

/// Such as `nv12 1920x1080`, or `8 x nv12 1920x1080`.
[[nodiscard]] CLFRAME_API std::string to_string(const FrameDesc& desc);

} // namespace clframe
