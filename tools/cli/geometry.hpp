#pragma once

// Sizes, crops and the shape of pixels. The user's positions are those of the upright picture, and
// the library's are those of the stored one.

#include "cli/command.hpp"

namespace cli {

/// The crop, or the whole upright picture. Throws if it reaches outside.
clframe::Rect checked_crop(const clframe::FrameDesc& input,
                           const std::optional<clframe::Rect>& crop = {});

/// The size that was asked for, or else that of `read`. A side of -1 or -2 is the multiple of 1 or
/// 2 that best keeps the shape of `read`, whose pixels have `pixel_aspect` if that is known.
Size output_size(const clframe::Window& read, const std::optional<Size>& asked,
                 media::Ratio pixel_aspect);

inline bool has_both_sides(const std::optional<Size>& asked) {
    return asked && asked->width > 0 && asked->height > 0;
}

/// The pixel aspect with which `read`, resampled to `size`, keeps its shape on screen.
media::Ratio stretched_aspect(media::Ratio aspect, const clframe::Window& read, Size size);

/// As the library takes it; 1 if it is unknown.
double as_number(media::Ratio pixel_aspect);

/// The shape that the pixels of frames like `desc` have when they are shown, or the reverse.
media::Ratio turned_aspect(const clframe::FrameDesc& desc, media::Ratio pixel_aspect);

/// From positions in the upright picture to those in the stored one.
clframe::Homography to_stored(const clframe::FrameDesc& desc);

/// Where a part of the upright picture is stored. Empty stays empty.
std::optional<clframe::Window> stored(const clframe::FrameDesc& desc,
                                      const std::optional<clframe::Window>& window);
std::optional<clframe::Rect> stored(const clframe::FrameDesc& desc,
                                    const std::optional<clframe::Rect>& rect);

} // namespace cli
