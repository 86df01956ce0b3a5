#include "cli/option_values.hpp"

#include <clframe/error.hpp>

#include "cli/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace cli {

using namespace clframe;

Size parse_size(std::string_view text, bool may_keep_aspect) {
    const auto sides = parse_numbers<int>(text, 2, "xX");
    const auto valid = [](int side) { return side >= 1 && side <= max_side; };
    if (!sides || !valid(std::ranges::max(*sides)) ||
        !(valid(std::ranges::min(*sides)) || (may_keep_aspect && std::ranges::min(*sides) == -1))) {
        throw InvalidArgument{fmt::format("'{}' is not WIDTHxHEIGHT with sides from 1 to {}{}",
                                          text, max_side,
                                          may_keep_aspect ? ", or -1 for one of them" : "")};
    }
    return {sides->front(), sides->back()};
}

Rect parse_crop(std::string_view text) {
    const auto n = parse_numbers<int>(text, 4, ",");
    if (!n || std::min((*n)[0], (*n)[1]) < 0 || std::min((*n)[2], (*n)[3]) < 1) {
        throw InvalidArgument{fmt::format(
            "'{}' is not X,Y,WIDTH,HEIGHT with an offset from 0 and a size from 1", text)};
    }
    return {(*n)[0], (*n)[1], (*n)[2], (*n)[3]};
}

int parse_angle(std::string_view text) {
    const std::optional<int> angle = parse_number<int>(text);
    if (!angle || *angle % 90 != 0) {
        throw InvalidArgument{fmt::format("'{}' is not a multiple of 90", text)};
    }
    return *angle;
}

double parse_pad(std::string_view text) {
    const std::optional<double> pad = parse_number<double>(text);
    if (!pad || !(*pad >= 0 && *pad <= 255)) {
        throw InvalidArgument{fmt::format("'{}' is not a number from 0 to 255", text)};
    }
    return *pad;
}

SampleType parse_dtype(std::string_view text) {
    std::string name{text};
    std::ranges::transform(name, name.begin(),
                           [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    if (name != "f32" && name != "f16" && name != "u8") {
        throw InvalidArgument{fmt::format("unknown type '{}'; choose from f32, f16, u8", text)};
    }
    return format_info(parse_format(name + "x1")).sample;
}

std::array<double, 3> parse_mean(std::string_view text) {
    const auto n =
        parse_numbers<double>(text, text.find(',') == std::string_view::npos ? 1 : 3, ",");
    if (!n || !std::ranges::all_of(*n, [](double value) { return std::isfinite(value); })) {
        throw InvalidArgument{fmt::format("'{}' is not three numbers R,G,B, or one for all", text)};
    }
    return {n->front(), (*n)[n->size() / 2], n->back()};
}

std::array<double, 3> parse_deviation(std::string_view text) {
    const std::array<double, 3> deviations = parse_mean(text);
    if (std::ranges::min(deviations) <= 0) {
        throw InvalidArgument{fmt::format("'{}' has a value that is not above 0", text)};
    }
    return deviations;
}

Parameter parse_parameter(std::string_view text) {
    const std::string_view declared = text.substr(0, text.find('='));
    const std::string_view value = text.substr(std::min(declared.size() + 1, text.size()));
    const std::string name{declared.substr(0, declared.find(':'))};
    const std::string_view type = declared.substr(name.size());
    const bool named =
        !name.empty() && std::isalpha(static_cast<unsigned char>(name[0])) != 0 &&
        std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
    if (const auto whole = parse_number<int>(value); named && whole && type == ":int") {
        return {name, *whole};
    }
    if (const auto real = parse_number<float>(value);
        named && real && (type.empty() || type == ":float")) {
        return {name, *real};
    }
    throw InvalidArgument{
        fmt::format("'{}' is not NAME=NUMBER or NAME:int=INTEGER, with a name as in C", text)};
}

} // namespace cli
