// Reading .cube files, as Adobe's specification and DaVinci Resolve write them.

#include "format/lut.hpp"
#include "util/integers.hpp"
#include "util/text.hpp"

#include <charconv>
#include <cmath>
#include <codecvt>
#include <fstream>

namespace clframe {
namespace {

using namespace detail;

/// The largest LUT, with 120 bytes for each of its lines.
constexpr std::size_t most_file_bytes = std::size_t{256} << 20U;

// C++20 has no other call that reads UTF-16 in the order of its byte order mark.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
std::string utf16_to_utf8(std::string_view bytes) {
    using Utf16 = std::codecvt_utf16<char32_t, 0x10FFFF, std::consume_header>;
    // A shell may have appended a line feed of one byte.
    const std::string whole_units{bytes.substr(0, bytes.size() / 2 * 2)};
    try {
        return std::wstring_convert<std::codecvt_utf8<char32_t>, char32_t>{}.to_bytes(
            std::wstring_convert<Utf16, char32_t>{}.from_bytes(whole_units));
    } catch (const std::range_error&) {
        refuse("the file has the byte order mark of UTF-16, but is not valid UTF-16");
    }
}
#pragma GCC diagnostic pop

/// Short, and safe to show on a terminal.
std::string quoted(std::string_view word) {
    std::string shown{word.substr(0, 40)};
    std::ranges::replace_if(
        shown, [](char c) { return c < ' ' || c > '~'; }, '?');
    return '\'' + shown + '\'';
}

class CubeParser {
public:
    Lut parse(std::string_view text) {
        while (!text.empty()) {
            const auto end =
                to_size(std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; }) -
                        text.begin());
            ++line_number_;
            rest_ = text.substr(0, std::min(end, text.substr(0, end).find('#')));
            parse_line();
            text.remove_prefix(
                std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
        }
        if (points_ == 0) {
            fail("the file ends, and has no LUT_3D_SIZE");
        }
        if (values_.size() < wanted_values()) {
            fail("the file ends after ", values_.size() / 3, " of the ", wanted_values() / 3,
                 " colours that LUT_3D_SIZE ", points_, " needs");
        }
        line_number_ = domain_line_;
        try {
            return {points_, values_, domain_};
        } catch (const InvalidArgument& error) {
            fail(error.what());
        }
    }

private:
    template <typename... Parts>
    [[noreturn]] void fail(const Parts&... parts) const {
        refuse("line ", std::max(line_number_, 1), ": ", parts...);
    }

    [[nodiscard]] std::size_t wanted_values() const {
        return 3 * to_size(points_ * points_ * points_);
    }

    /// Empty at the end of the line.
    std::string_view next_word() {
        const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
        const auto* start = std::ranges::find_if_not(rest_, is_space);
        const auto* end = std::find_if(start, rest_.end(), is_space);
        rest_ = {end, rest_.end()};
        return {start, end};
    }

    /// A program in another locale may have written a comma for the point.
    [[nodiscard]] float number(std::string_view word) const {
        std::string digits{word.substr(word.starts_with('+') ? 1 : 0)};
        std::ranges::replace(digits, ',', '.');
        double value = 0;
        const char* end = digits.data() + digits.size();
        const auto [stop, error] = std::from_chars(digits.data(), end, value);
        if (stop != end || error != std::errc{} ||
            !(std::abs(value) <= static_cast<double>(largest_lut_value))) {
            fail(quoted(word), " is not a number between ", -largest_lut_value, " and ",
                 largest_lut_value);
        }
        return static_cast<float>(value);
    }

    /// All that is left of the line.
    template <std::size_t Count>
    std::array<float, Count> numbers() {
        std::array<float, Count> values{};
        std::size_t count = 0;
        for (std::string_view word = next_word(); !word.empty(); word = next_word()) {
            values[count++ % Count] = number(word);
        }
        if (count != Count) {
            fail("it needs ", Count, " number(s), and has ", count);
        }
        return values;
    }

    void parse_size() {
        const float points = numbers<1>()[0];
        if (points_ != 0) {
            fail("LUT_3D_SIZE comes a second time");
        }
        if (points < Lut::min_points || points > Lut::max_points || points != std::floor(points)) {
            fail("LUT_3D_SIZE ", points, " is not a whole number from ", Lut::min_points, " to ",
                 Lut::max_points);
        }
        points_ = static_cast<int>(points);
    }

    void parse_color() {
        const std::array<float, 3> color = numbers<3>();
        if (points_ == 0) {
            fail("a colour comes before LUT_3D_SIZE");
        }
        if (values_.size() == wanted_values()) {
            fail("there are more than the ", wanted_values() / 3, " colours of LUT_3D_SIZE ",
                 points_);
        }
        values_.insert(values_.end(), color.begin(), color.end());
    }

    void parse_line() {
        const std::string_view whole = rest_;
        const std::string keyword = lower_case(next_word());
        if (keyword == "lut_3d_size") {
            parse_size();
        } else if (keyword == "domain_min" || keyword == "domain_max") {
            (keyword == "domain_min" ? domain_.min : domain_.max) = numbers<3>();
            domain_line_ = line_number_;
        } else if (keyword == "lut_3d_input_range") {
            const auto [min, max] = numbers<2>();
            domain_ = {{min, min, min}, {max, max, max}};
            domain_line_ = line_number_;
        } else if (keyword.starts_with("lut_1d")) {
            fail("the file has a 1D LUT, and clframe reads only 3D ones");
        } else if (keyword.starts_with("lut_")) {
            fail("the keyword ", quoted(keyword), " is not supported");
        } else if (!keyword.empty() && !keyword.starts_with("title")) {
            rest_ = whole;
            parse_color();
        }
    }

    std::string_view rest_; ///< Of the line, without its comment.
    int line_number_ = 0;
    int domain_line_ = 0;
    int points_ = 0;
    LutDomain domain_;
    std::vector<float> values_;
};

} // namespace

Lut Lut::parse_cube(std::string_view text) {
    if (text.size() > most_file_bytes) {
        refuse("a .cube file has at most ", most_file_bytes >> 20U, " MiB");
    }
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        return CubeParser{}.parse(utf16_to_utf8(text));
    }
    return CubeParser{}.parse(without_byte_order_mark(text));
}

Lut Lut::load_cube(const std::filesystem::path& file) {
    constexpr std::size_t piece_bytes = std::size_t{1} << 20U;
    std::ifstream stream{file, std::ios::binary};
    std::string text;
    while (stream && text.size() <= most_file_bytes) {
        const std::size_t size = text.size();
        text.resize(size + piece_bytes);
        text.resize(size + to_size(stream.read(&text[size], piece_bytes).gcount()));
    }
    try {
        if (!stream && !stream.eof()) {
            refuse("it cannot be read: ", std::generic_category().message(errno));
        }
        return parse_cube(text);
    } catch (const InvalidArgument& error) {
        refuse(file.string(), ": ", error.what());
    }
}

} // namespace clframe
