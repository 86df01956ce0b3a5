#pragma once

/// @file
/// Describing what arrives from a file or a decoder, and what a call is to make of it. The tool,
/// Python and the adapters all go by these rules, which docs/tags.md explains.
///
///     const FrameDesc decoded = completed(Format::p010le, 1920, 1080, {9, 18, 9},
///                                         {.orientation = Orientation::rotate_90});
///     const FrameDesc shown = result_of(decoded, {.format = Format::rgb24}); // sRGB, 1080x1920
///
/// These keep no state, and throw InvalidArgument.

#include <clframe/frame_desc.hpp>

#include <array>
#include <cstdint>
#include <span>

namespace clframe {

/// What numbers of ITU-T H.273 say. A tag stays empty if its number is unspecified, or means
/// something that clframe lacks. FrameDesc::tag_numbers() goes the other way.
[[nodiscard]] CLFRAME_API Tags tags_of(const TagNumbers& numbers);

/// Describes a picture from a file or a decoder. `tags` take precedence over `numbers`.
///
/// With no matrix, YUV is BT.2020 if it is PQ or HLG, BT.709 from 1280 columns or above 576 lines,
/// and otherwise BT.601. YUV with a matrix that clframe lacks is refused. A transfer or primaries
/// that it lacks are carried along, and only a call that has to convert them refuses them.
[[nodiscard]] CLFRAME_API FrameDesc completed(Format format, int width, int height,
                                              const TagNumbers& numbers = {},
                                              const Tags& tags = {});

/// Where a result is kept, which decides the tags that it can have.
enum class Medium {
    memory,         ///< With its description.
    raw_video,      ///< With no tags, so its reader guesses them.
    y4m,            ///< Its tags are kept, but other programs guess its matrix.
    tagged_picture, ///< A picture file that names its light, such as a PNG.
    plain_picture,  ///< One that is shown as sRGB, such as a PNM or a JPEG without a profile.
    tensor,
};

/// What is asked of a result. Whatever it leaves out follows from the source.
struct ResultRequest {
    std::optional<Format> format{};
    int width = 0; ///< With `height`, the result's own size. Zeros keep the size of the picture.
    int height = 0;
    Tags tags{};
    Medium medium = Medium::memory;
};

/// Describes the destination of a call that resamples `source`. It is upright, and it is SDR where
/// its format or its medium is not fit for the source's HDR.
[[nodiscard]] CLFRAME_API FrameDesc result_of(const FrameDesc& source,
                                              const ResultRequest& request = {});

/// The `peak_nits` of PQ pictures: their MaxCLL, or else the peak of their mastering display. A
/// value that is not from 1 to 10,000 counts as missing.
[[nodiscard]] CLFRAME_API std::optional<float> peak_of(double content_nits,
                                                       double mastering_nits) noexcept;

/// From and to the display matrix of MP4 and FFmpeg. An angle goes to the nearest quarter turn.
[[nodiscard]] CLFRAME_API Orientation
orientation_of(std::span<const std::int32_t, 9> matrix) noexcept;
[[nodiscard]] CLFRAME_API std::array<std::int32_t, 9> display_matrix(Orientation orientation);

} // namespace clframe
