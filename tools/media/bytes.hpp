#pragma once

#include <cstddef>
#include <string_view>

namespace media {

/// The unsigned number in `count` bytes from `at` on, or 0 if they are not all there.
inline std::size_t number_at(std::string_view bytes, std::size_t at, std::size_t count,
                             bool big_endian = true) {
    std::size_t value = 0;
    for (std::size_t i = 0; at + count <= bytes.size() && i < count; ++i) {
        value =
            value << 8U | static_cast<unsigned char>(bytes[at + (big_endian ? i : count - 1 - i)]);
    }
    return value;
}

/// Like substr(), but empty past the end.
inline std::string_view bytes_at(std::string_view bytes, std::size_t at, std::size_t count) {
    return at < bytes.size() ? bytes.substr(at, count) : std::string_view{};
}

inline bool contains(std::string_view bytes, std::string_view part) {
    return bytes.find(part) != std::string_view::npos;
}

} // namespace media
