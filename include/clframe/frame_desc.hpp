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

    friend bool operator==(const TagNumbers&, const TagNumbers&) = default;
};

/// What somebody says of pictures. The members are those of FrameDesc, and an empty one says
/// nothing.
struct Tags {
    std::optional<Matrix> matrix{};
    std::optional<Range> range{};
    std::optional<Siting> siting{};
    std::optional<Transfer> transfer{};
    std::optional<Primaries> primaries{};
    std::optional<float> peak_nits{};
    std::optional<Scan> scan{};
    std::optional<Orientation> orientation{};
};

/// What a frame holds, apart from where it lies. A plain value.
///
/// After any call, a destination holds what its tags say; docs/tags.md has the rules.
struct CLFRAME_API FrameDesc {
    Format format = Format::nv12;
    int width = 0;                 ///< In pixels, from 1 to `max_side`.
    int height = 0;                ///< Likewise.
    int count = 1;                 ///< Pictures; an operation does them all at once.
    Matrix matrix = Matrix::bt709; ///< Used by YUV, and by gray that is made from RGB.
    std::optional<Range> range{};  ///< Empty means limited for YUV and full for the rest.
    Siting siting = Siting::left;  ///< Used by subsampled YUV.

    Transfer transfer = Transfer::unspecified;
    Primaries primaries = Primaries::unspecified;
    std::optional<float> peak_nits{}; ///< Of PQ pictures: their MaxCLL, or the mastering peak.

    /// The numbers that the tags came with. Several have one meaning, as `bt470bg` and `smpte170m`
    /// do, so this lets tag_numbers() give back the same. It also keeps the number of a transfer or
    /// of primaries that clframe lacks.
    TagNumbers came_as{};

    Scan scan = Scan::progressive;
    Orientation orientation = Orientation::upright; ///< The size is that of the stored pixels.

    /// The numbers to write for the tags: those of `came_as` that still hold, or the usual ones.
    [[nodiscard]] TagNumbers tag_numbers() const;

    /// `range`, or the format's default.
    [[nodiscard]] Range effective_range() const;

    /// Copies with one thing changed. They are not checked.
    [[nodiscard]] FrameDesc resized(int new_width, int new_height) const;
    [[nodiscard]] FrameDesc with_count(int new_count) const;

    /// With the tags that are given. Naming PQ or HLG for YUV that was neither also brings
    /// BT.2020's matrix, unless a matrix is given or came with the pictures.
    [[nodiscard]] FrameDesc with_tags(const Tags& tags) const;

    /// With the size that the pictures have when they are shown, and no turn left to do.
    [[nodiscard]] FrameDesc upright() const;

    /// The range is kept within a family, and becomes the new format's default otherwise.
    [[nodiscard]] FrameDesc with_format(Format new_format) const;

    /// Planes count from 0.
    [[nodiscard]] PlaneSize plane_size(int plane) const;

    /// The size of all `count` pictures with no padding.
    [[nodiscard]] std::size_t packed_bytes() const;

    /// Compares meaning, so a tag that the format does not use makes no difference.
    [[nodiscard]] bool operator==(const FrameDesc& other) const;
};

/// Throws InvalidArgument unless a frame can have this description.
CLFRAME_API void validate(const FrameDesc& desc);

/// Such as `nv12 1920x1080`, or `8 x nv12 1920x1080`.
[[nodiscard]] CLFRAME_API std::string to_string(const FrameDesc& desc);

} // namespace clframe
