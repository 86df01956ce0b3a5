#pragma once

#include <charconv>
#include <optional>
#include <string_view>
#include <vector>

namespace cli {

/// Exactly `count` decimal integers, with one of `separators` between each two; else empty.
inline std::optional<std::vector<int>> parse_integers(std::string_view text, std::size_t count,
                                                      std::string_view separators = {}) {
    std::vector<int> values(count);
    for (std::size_t i = 0; i < count; ++i) {
        const std::string_view digits =
            i + 1 < count ? text.substr(0, text.find_first_of(separators)) : text;
        const char* end = digits.data() + digits.size();
        const auto [stop, error] = std::from_chars(digits.data(), end, values[i]);
        if (error != std::errc{} || stop != end) {
            return std::nullopt;
        }
        text.remove_prefix(std::min(digits.size() + 1, text.size()));
    }
    return values;
}

} // namespace cli
