#include "media/picture_joins.hpp"

#include "media/exif.hpp"

#include <algorithm>
#include <cctype>

namespace media {
namespace {

using namespace std::string_view_literals;

/// `position` is that of `tiff` in the file, which the offsets count from.
void read_mpf(const Tiff& tiff, std::uint64_t position, Outline& picture) {
    constexpr std::size_t entries_tag = 0xB002;
    constexpr std::size_t entry_bytes = 16;

    if (const auto tag = tiff.find(entries_tag)) {
        const std::size_t second_entry = tiff.number(*tag + 8, 4) + entry_bytes;
        picture.has_attachments = true;
        picture.own_count = std::max<std::size_t>(tiff.number(*tag + 4, 4) / entry_bytes, 1) - 1;
        picture.first_own = position + tiff.number(second_entry + 8, 4);
    }
}

Outline jpeg_outline(InputFile& file) {
    constexpr int most_segments = 1024;
    constexpr std::size_t start_of_scan = 0xDA;
    Outline picture;
    std::size_t at = 2;
    for (int segment = 0; segment < most_segments; ++segment) {
        const std::string_view start = bytes_at(file.look_ahead(at + 4), at, 4);
        const std::size_t marker = number_at(start, 1, 1);
        const std::size_t length = number_at(start, 2, 2);
        if (start.starts_with("\xFF\xFF")) {
            ++at;
            continue;
        }
        if (!start.starts_with('\xFF') || marker < 0xC0 || length < 2) {
            break;
        }
        const std::string_view data =
            bytes_at(file.look_ahead(at + 2 + length), at + 4, length - 2);
        if (marker <= 0xCF && marker != 0xC4 && marker != 0xCC) {
            picture.height = number_at(data, 1, 2);
            picture.width = number_at(data, 3, 2);
        } else if (marker == 0xE1) {
            picture.has_exif |= data.starts_with(exif_signature);
            picture.has_attachments |= contains(data, "Container:Directory");
        } else if (marker == 0xE2 && data.starts_with("MPF\0"sv)) {
            read_mpf(Tiff{data.substr(4)}, file.position() + at + 8, picture);
        }
        at += 2 + length;
        if (marker == start_of_scan) {
            break;
        }
    }
    picture.header_bytes = at;
    return picture;
}

/// Stops at one of `bytes`, or at the end of the file.
void skip_to_any_of(InputFile& file, std::string_view bytes) {
    for (std::string_view next = file.available(); !next.empty(); next = file.available()) {
        const std::size_t found = next.find_first_of(bytes);
        file.skip(std::min(found, next.size()));
        if (found != std::string_view::npos) {
            return;
        }
    }
}

/// From the name of an MP4's first box to the end of its last, since a video's data can look like
/// anything. `length` is that first box's.
void skip_video(InputFile& file, std::size_t length) {
    constexpr std::size_t box_header_bytes = 8;
    file.skip(length - 4);
    for (std::string_view box = file.look_ahead(box_header_bytes);
         number_at(box, 0, 4) >= box_header_bytes && box.size() == box_header_bytes &&
         std::ranges::all_of(box.substr(4), [](unsigned char c) { return std::islower(c) != 0; });
         box = file.look_ahead(box_header_bytes)) {
        file.skip(number_at(box, 0, 4));
    }
}

/// Moves to the next signature of a picture, if there is one. Sets `in_trailer` if it passes
/// anything but padding.
bool find_signature(InputFile& file, bool& in_trailer) {
    constexpr std::string_view padding = "\0\xFF\r\n\t "sv;
    std::uint32_t last_four = 0;
    while (file.peek() != EOF) {
        if (file.continues_with(jpeg_signature) || file.continues_with(png_signature)) {
            return true;
        }
        if (last_four >= 8 && last_four < 256 && file.continues_with("ftyp")) {
            skip_video(file, std::exchange(last_four, 0));
            in_trailer = true;
            continue;
        }
        const int byte = file.get();
        last_four = last_four << 8U | static_cast<std::uint32_t>(byte);
        in_trailer |= padding.find(static_cast<char>(byte)) == std::string_view::npos;
    }
    return false;
}

} // namespace

Outline outline(InputFile& file) {
    constexpr std::size_t png_size_end = 24;
    if (file.continues_with(jpeg_signature)) {
        return jpeg_outline(file);
    }
    const std::string_view start = file.look_ahead(png_size_end);
    return {number_at(start, png_size_end - 8, 4), number_at(start, png_size_end - 4, 4),
            png_size_end};
}

bool skip_to_jpeg_end(InputFile& file) {
    for (;; file.skip(1)) {
        skip_to_any_of(file, "\xFF");
        if (file.continues_with("\xFF\xD9")) {
            file.skip(2);
            return true;
        }
        if (file.peek() == EOF || file.continues_with(jpeg_signature)) {
            return false;
        }
    }
}

bool find_next_frame(InputFile& file, const Outline& previous, bool ended) {
    bool in_trailer = !ended || previous.has_attachments;
    std::size_t own_left = 0;
    while (find_signature(file, in_trailer)) {
        const Outline next = outline(file);
        // No attachment lists others, so this holds even after an MPF that is out of date.
        if (next.own_count > 0) {
            return true;
        }
        // Writers get later offsets wrong, so once the first is found the others are only counted.
        if (previous.first_own == file.position()) {
            own_left = previous.own_count;
        }
        if (own_left > 0) {
            --own_left;
            file.skip(next.header_bytes);
            in_trailer = !skip_to_jpeg_end(file) || own_left > 0;
            continue;
        }
        if (!in_trailer || (next.width != 0 && next.width == previous.width &&
                            next.height == previous.height && next.has_exif == previous.has_exif)) {
            return true;
        }
        if (next.width != 0 && next.width * next.height >= previous.width * previous.height) {
            file.notice(
                "a picture is left out, since it lies in another's trailer and is unlike it");
        }
        file.skip(next.width != 0 ? next.header_bytes : 1);
    }
    return false;
}

} // namespace media
