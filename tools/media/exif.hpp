#pragma once

// EXIF's orientation, and the TIFF directories that EXIF and MPF are made of.

#include <clframe/format.hpp>

#include "media/bytes.hpp"

#include <optional>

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

/// `exif` may start with exif_signature, as in a JPEG.
inline clframe::Orientation exif_orientation(std::string_view exif) {
    constexpr std::size_t orientation_tag = 0x112;
    constexpr std::size_t long_type = 4;
    const Tiff tiff{exif.substr(exif.starts_with(exif_signature) ? exif_signature.size() : 0)};
    const auto at = tiff.find(orientation_tag);
    const std::size_t code =
        at ? tiff.number(*at + 8, tiff.number(*at + 2, 2) == long_type ? 4 : 2) : 1;
    return static_cast<clframe::Orientation>(code >= 1 && code <= 8 ? code - 1 : 0);
}

} // namespace media
