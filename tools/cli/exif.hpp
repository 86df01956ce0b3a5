#pragma once

#include <string_view>

namespace cli {

/// The orientation, from 1 to 8, in the contents of a JPEG's APP1 segment; 1 if it has none.
inline int exif_orientation(std::string_view segment) {
    constexpr std::string_view signature{"Exif\0\0", 6};
    constexpr std::size_t orientation_tag = 0x112;
    constexpr std::size_t entry_bytes = 12;
    if (!segment.starts_with(signature)) {
        return 1;
    }
    const std::string_view tiff = segment.substr(signature.size());
    const bool big_endian = tiff.starts_with("MM");
    const auto number = [&](std::size_t at, std::size_t bytes) {
        std::size_t value = 0;
        for (std::size_t i = 0; at + bytes <= tiff.size() && i < bytes; ++i) {
            value = value << 8U |
                    static_cast<unsigned char>(tiff[at + (big_endian ? i : bytes - 1 - i)]);
        }
        return value;
    };
    const std::size_t directory = number(4, 4);
    for (std::size_t entry = 0; entry < number(directory, 2); ++entry) {
        const std::size_t at = directory + 2 + entry * entry_bytes;
        if (const std::size_t value = number(at + 8, 2);
            number(at, 2) == orientation_tag && value >= 1 && value <= 8) {
            return static_cast<int>(value);
        }
    }
    return 1;
}

} // namespace cli
