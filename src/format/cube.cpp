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

/// The 1D LUT of a file, or its cube.
struct Part {
    const char* name; ///< Its keywords start with this.
    int most_points;
    int axes;
    int points = 0;
    std::optional<LutDomain> range{};
    std::vector<float> values{};

    [[nodiscard]] std::size_t colors() const {
        return to_size(axes == 1 ? points : points * points * points);
    }
    [[nodiscard]] bool is_complete() const { return values.size() == 3 * colors(); }
};

/// A LUT for video range has black at 64 and white at 940, of 1,023. This gives the signal there.
void expand_video_range(float& value) {
    value = static_cast<float>((static_cast<double>(value) * 1023 - 64) / 876);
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
        check_complete();
        return with_subject([&] { return finish(); }, "line ", std::max(domain_line_, 1));
    }

private:
    template <typename... Parts>
    [[noreturn]] void fail(const Parts&... parts) const {
        refuse("line ", std::max(line_number_, 1), ": ", parts...);
    }

    void check_complete() {
        if (curves_.points == 0 && cube_.points == 0) {
            fail("the file ends, and has no LUT_3D_SIZE or LUT_1D_SIZE");
        }
        for (const Part* part : {&curves_, &cube_}) {
            if (!part->is_complete()) {
                fail("the file ends after ", part->values.size() / 3, " of the ", part->colors(),
                     " colours that ", part->name, "_SIZE ", part->points, " needs");
            }
            // Programs differ on whether such a range is meant for the other part.
            if (part->points == 0 && part->range &&
                (part->range->min[0] != 0 || part->range->max[0] != 1)) {
                line_number_ = domain_line_;
                fail("the file has ", part->name, "_INPUT_RANGE but no ", part->name,
                     "_SIZE; delete that line, or make it ",
                     (part == &cube_ ? curves_ : cube_).name, "_INPUT_RANGE");
            }
        }
    }

    Lut finish() {
        Part& first = curves_.points != 0 ? curves_ : cube_;
        Part& last = cube_.points != 0 ? cube_ : curves_;
        first.range = domain_ ? *domain_ : first.range.value_or(LutDomain{});
        if (takes_video_range_) {
            std::ranges::for_each(first.range->min, expand_video_range);
            std::ranges::for_each(first.range->max, expand_video_range);
        }
        if (gives_video_range_) {
            std::ranges::for_each(last.values, expand_video_range);
        }
        const LutDomain cube_domain = cube_.range.value_or(LutDomain{});
        if (curves_.points == 0) {
            return {cube_.points, cube_.values, cube_domain};
        }
        const LutCurves curves{curves_.values, *first.range};
        return cube_.points == 0 ? Lut{curves}
                                 : Lut{curves, cube_.points, cube_.values, cube_domain};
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
    [[nodiscard]] float number(std::string_view word, float limit) const {
        std::string digits{word.substr(word.starts_with('+') ? 1 : 0)};
        std::ranges::replace(digits, ',', '.');
        double value = 0;
        const char* end = digits.data() + digits.size();
        const auto [stop, error] = std::from_chars(digits.data(), end, value);
        if (stop != end || error != std::errc{} ||
            !(std::abs(value) <= static_cast<double>(limit))) {
            fail(quoted(word), " is not a number between ", -limit, " and ", limit);
        }
        return static_cast<float>(value);
    }

    /// All that is left of the line.
    template <std::size_t Count>
    std::array<float, Count> numbers(float limit = largest_lut_value) {
        std::array<float, Count> values{};
        std::size_t count = 0;
        for (std::string_view word = next_word(); !word.empty(); word = next_word()) {
            values[count++ % Count] = number(word, limit);
        }
        if (count != Count) {
            fail("it needs ", Count, " number(s), and has ", count);
        }
        return values;
    }

    void parse_size(Part& part) {
        const float points = numbers<1>(1e6F)[0];
        if (part.points != 0) {
            fail(part.name, "_SIZE comes a second time");
        }
        if (!curves_.values.empty() || !cube_.values.empty()) {
            fail(part.name, "_SIZE comes after the colours");
        }
        if (points < Lut::min_points || points > static_cast<float>(part.most_points) ||
            points != std::floor(points)) {
            fail(part.name, "_SIZE ", points, " is not a whole number from ", Lut::min_points,
                 " to ", part.most_points);
        }
        part.points = static_cast<int>(points);
    }

    /// Those of the 1D LUT come first.
    void parse_color() {
        const std::array<float, 3> color = numbers<3>();
        Part& part = !curves_.is_complete() || cube_.points == 0 ? curves_ : cube_;
        if (part.points == 0) {
            fail("a colour comes before LUT_3D_SIZE or LUT_1D_SIZE");
        }
        if (part.is_complete()) {
            fail("there are more than the ", part.colors(), " colours of ", part.name, "_SIZE ",
                 part.points);
        }
        part.values.insert(part.values.end(), color.begin(), color.end());
    }

    void parse_line() {
        const std::string_view whole = rest_;
        const std::string keyword = lower_case(next_word());
        Part& named = keyword.starts_with("lut_1d") ? curves_ : cube_;
        if (keyword == "lut_1d_size" || keyword == "lut_3d_size") {
            parse_size(named);
        } else if (keyword == "domain_min" || keyword == "domain_max") {
            LutDomain& domain = domain_ ? *domain_ : domain_.emplace();
            (keyword == "domain_min" ? domain.min : domain.max) = numbers<3>();
            domain_line_ = line_number_;
        } else if (keyword == "lut_1d_input_range" || keyword == "lut_3d_input_range") {
            const auto [min, max] = numbers<2>();
            named.range = {{min, min, min}, {max, max, max}};
            domain_line_ = line_number_;
        } else if (keyword == "lut_in_video_range" || keyword == "lut_out_video_range") {
            (keyword == "lut_in_video_range" ? takes_video_range_ : gives_video_range_) = true;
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
    Part curves_{"LUT_1D", Lut::max_curve_points, 1};
    Part cube_{"LUT_3D", Lut::max_points, 3};
    std::optional<LutDomain> domain_; ///< Of the first part.
    bool takes_video_range_ = false;
    bool gives_video_range_ = false;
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
    if (!stream && !stream.eof()) {
        refuse(file.string(), ": it cannot be read: ", std::generic_category().message(errno));
    }
    return with_subject([&] { return parse_cube(text); }, file.string());
}

} // namespace clframe
