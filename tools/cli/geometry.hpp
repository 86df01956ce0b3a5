#pragma once

// Sizes, crops, the shape of pixels, and the fields of interlaced frames.

#include "cli/command.hpp"

namespace cli {

/// The crop, or the whole picture. Throws if it reaches outside.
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

/// Whether each row of `read` is the same row of `output`, in the same field, chroma too.
bool keeps_rows(const clframe::FrameDesc& input, const clframe::Rect& read,
                const clframe::FrameDesc& output);

/// Interlaced frames can be processed whole only while their rows are kept. Throws otherwise.
void check_fields(const media::VideoInfo& input, bool rows_kept);

} // namespace cli
