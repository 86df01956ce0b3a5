#pragma once

#include <clframe/error.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <locale>
#include <sstream>
#include <string>
#include <string_view>

namespace clframe::detail {

/// Joins values into a string, whatever the program's locale.
template <typename... Parts>
std::string text(const Parts&... parts) {
    std::ostringstream out;
    out.imbue(std::locale::classic());
    const auto write = [&out]<typename Part>(const Part& part) {
        if constexpr (std::is_floating_point_v<Part>) {
            // As many digits as the type keeps show a number as it was typed.
            out.precision(std::numeric_limits<Part>::digits10);
        }
        out << part;
    };
    (write(parts), ...);
    return out.str();
}

template <typename... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
    throw InvalidArgument{text(parts...)};
}

/// Refuses a value outside those bounds, or a NaN. `name` starts the message.
template <typename Value, typename Lowest, typename Highest>
void check_between(std::string_view name, Value value, Lowest lowest, Highest highest) {
    if (!(value >= lowest && value <= highest)) {
        refuse(name, ' ', value, " is not between ", lowest, " and ", highest);
    }
}

/// Returns the result of `body`. If it refuses something, `subject` goes in front of the message.
template <typename Body, typename... Parts>
auto with_subject(const Body& body, const Parts&... subject) {
    try {
        return body();
    } catch (const InvalidArgument& error) {
        refuse(subject..., ": ", error.what());
    }
}

/// The message of the exception that is being handled.
inline const char* current_message() noexcept {
    try {
        throw;
    } catch (const std::exception& error) {
        return error.what();
    } catch (...) {
        return "an exception that is no std::exception";
    }
}

inline std::string lower_case(std::string_view original) {
    std::string lower{original};
    std::transform(lower.begin(), lower.end(), lower.begin(), [](char c) {
        return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    });
    return lower;
}

/// Some editors start UTF-8 with one.
inline std::string_view without_byte_order_mark(std::string_view utf8) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    return utf8.substr(utf8.starts_with(mark) ? mark.size() : 0);
}

inline bool is_word_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

inline bool is_identifier(std::string_view name) {
    return name.find_first_not_of("0123456789") == 0 &&
           std::ranges::all_of(name, is_word_character);
}

/// `list` has each of its words between spaces.
inline bool is_listed(std::string_view word, std::string_view list) {
    return list.find(' ' + std::string{word} + ' ') != std::string_view::npos;
}

/// Empty when the variable is unset.
inline std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// The names of an enumeration whose values count up from 0.
template <typename Enum, std::size_t Count>
struct EnumNames {
    std::string_view kind;
    std::array<std::string_view, Count> names;

    void check(Enum value) const {
        if (static_cast<std::size_t>(value) >= Count) {
            refuse(kind, " has the unknown value ", static_cast<int>(value));
        }
    }

    [[nodiscard]] std::string_view name(Enum value) const {
        check(value);
        return names[static_cast<std::size_t>(value)];
    }

    [[nodiscard]] Enum parse(std::string_view name) const {
        const auto found = std::find(names.begin(), names.end(), lower_case(name));
        if (found != names.end()) {
            return static_cast<Enum>(found - names.begin());
        }
        std::string choices;
        for (const std::string_view choice : names) {
            choices += text(choices.empty() ? "" : ", ", choice);
        }
        refuse("unknown ", kind, " '", name, "'; choose from ", choices);
    }
};

} // namespace clframe::detail
