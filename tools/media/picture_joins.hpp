#pragma once

// Finding the next frame among PNGs and JPEGs that are joined end to end. What follows a picture
// may also belong to it: the previews and gain maps that MPF lists, or a camera's trailer, which
// can hold a video and further pictures.

#include "media/input_file.hpp"

namespace media {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";
inline constexpr std::string_view jpeg_signature = "\xFF\xD8\xFF";

/// What a picture's header tells of its place in the file.
struct Outline {
    std::size_t width = 0; ///< As stored; 0 if the header makes no sense.
    std::size_t height = 0;
    std::size_t header_bytes = 0;
    bool has_exif = false;
    bool has_attachments = false; ///< Its MPF or XMP says so.
    std::size_t own_count = 0;    ///< The further pictures that its MPF lists.
    std::uint64_t first_own = 0;  ///< The position in the file of the first of them.
};

/// Of the picture that `file` has come to. It reads nothing away.
Outline outline(InputFile& file);

/// From within a JPEG's last scan to past its end marker. Returns false if the file ends, or
/// another JPEG starts, before that.
bool skip_to_jpeg_end(InputFile& file);

/// From the end of a picture to the start of the next frame. Returns false if there is none.
/// `ended` is whether the picture had its end marker.
bool find_next_frame(InputFile& file, const Outline& previous, bool ended);

} // namespace media
