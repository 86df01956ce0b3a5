#pragma once

// EXIF's orientation, and the TIFF directories that EXIF and MPF are made of.

#include "media/bytes.hpp"

#include <cstring>
#include <optional>
#include <span>

namespace media {

inline constexpr std::string_view exif_signature{"Exif\0\0", 6};

class Tiff {
public:
    explicit Tiff(std::string_view bytes) : bytes_{bytes} {}

    [[nodiscard]] std::size_t number(std::size_t at, std::size_t count) const {
        return number_at(bytes_, at, count, bytes_.starts_with("MM"));
    }

    /// Where the first directory has a tag: its count is 4 bytes on from there, and its value 8.
    [[nodiscard]] std::optional<std::size_t> find(std::size_t tag) const {
        constexpr std::size_t entry_bytes = 12;
        const std::size_t directory = number(4, 4);
        const std::size_t end = directory + 2 + number(directory, 2) * entry_bytes;
        for (std::size_t at = directory + 2; at < end && at < bytes_.size(); at += entry_bytes) {
            if (number(at, 2) == tag) {
                return at;
            }
        }
        return std::nullopt;
    }

private:
    std::string_view bytes_;
};

/// How the stored rows of a picture are to be shown.
class Orientation {
public:
    Orientation() = default;

    /// `exif` may start with exif_signature, as in a JPEG.
    explicit Orientation(std::string_view exif) {
        constexpr std::size_t orientation_tag = 0x112;
        constexpr std::size_t long_type = 4;
        const Tiff tiff{exif.substr(exif.starts_with(exif_signature) ? exif_signature.size() : 0)};
        if (const auto at = tiff.find(orientation_tag)) {
            const std::size_t code =
                tiff.number(*at + 8, tiff.number(*at + 2, 2) == long_type ? 4 : 2);
            code_ = code >= 1 && code <= 8 ? code : 1;
        }
    }

    [[nodiscard]] bool is_upright() const { return code_ == 1; }
    [[nodiscard]] bool is_transposed() const { return code_ >= 5; }

    /// Puts stored row `y` where it is shown.
    void place(std::span<const std::byte> row, std::size_t y, std::size_t pixel_bytes,
               std::span<std::byte> frame) const {
        const std::size_t width = row.size() / pixel_bytes;
        const std::size_t height = frame.size() / row.size();
        if (is_upright()) {
            std::memcpy(&frame[y * row.size()], row.data(), row.size());
            return;
        }
        const bool last_column_first = code_ == 2 || code_ == 3 || code_ >= 7;
        const bool last_row_first = code_ == 3 || code_ == 4 || code_ == 6 || code_ == 7;
        const std::size_t line = last_row_first ? height - 1 - y : y;
        for (std::size_t x = 0; x < width; ++x) {
            const std::size_t along = last_column_first ? width - 1 - x : x;
            const std::size_t pixel =
                is_transposed() ? along * height + line : line * width + along;
            std::memcpy(&frame[pixel * pixel_bytes], &row[x * pixel_bytes], pixel_bytes);
        }
    }

private:
    std::size_t code_ = 1;
};

} // namespace media
