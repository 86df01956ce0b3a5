#pragma once

#include <charconv>
#include <optional>
#include <string_view>
#include <vector>

namespace tools {

/// The whole of `text`, in any locale; else empty.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
    Number value{};
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    return error == std::errc{} && stop == end ? std::optional{value} : std::nullopt;
}

/// Exactly `count` decimal numbers, with one of `separators` between each two; else empty.
template <typename Number>
std::optional<std::vector<Number>> parse_numbers(std::string_view text, std::size_t count,
                                                 std::string_view separators = {}) {
    std::vector<Number> values(count);
    for (std::size_t i = 0; i < count; ++i) {
        const std::string_view digits =
            i + 1 < count ? text.substr(0, text.find_first_of(separators)) : text;
        const std::optional<Number> value = parse_number<Number>(digits);
        if (!value) {
            return std::nullopt;
        }
        values[i] = *value;
        text.remove_prefix(std::min(digits.size() + 1, text.size()));
    }
    return values;
}

} // namespace tools
