#pragma once

// The options that several commands have. Parsers throw clframe::InvalidArgument.

#include <clframe/resize.hpp>

#include "cli/light_flags.hpp"
#include "common/numbers.hpp"
#include "media/formats.hpp"

#include <fmt/format.h>

namespace cli {

using media::Size;

/// Colour tags that the user gave.
struct Tags {
    std::optional<clframe::Matrix> matrix;
    std::optional<clframe::Range> range;
    std::optional<clframe::Siting> siting;

    void add_options(const OptionGroup& group, const std::string& prefix);
    [[nodiscard]] clframe::FrameDesc applied_to(clframe::FrameDesc desc) const;
};

/// What every command takes.
struct CommonOptions {
    std::string input;
    std::string output;
    std::optional<clframe::Format> in_format;
    std::optional<Size> in_size;
    Tags in_tags;
    LightFlags light;
    std::string device;
    clframe::ContextOptions context;
    bool timings = false;
    bool quiet = false;
    std::string report;

    /// All but the two files.
    void add_options(const OptionGroup& group);

    /// Whether `-` is raw frames and not y4m.
    [[nodiscard]] bool raw_pipes() const { return in_format.has_value(); }
};

/// Throws "'text' is not `wanted`".
[[noreturn]] void refuse_value(std::string_view text, const std::string& wanted);

/// `--size`, of which one side may be -1 or -2.
void add_size_option(const OptionGroup& group, std::optional<Size>& size);

void add_filter_options(const OptionGroup& group, clframe::Filter& filter, bool& antialias,
                        clframe::Edge& edge);

void add_fit_option(const OptionGroup& group, clframe::Fit& fit);

clframe::Rect parse_crop(std::string_view text);
clframe::Window parse_window(std::string_view text);

/// R,G,B, each from 0 to 255.
std::array<double, 3> parse_color(std::string_view text);

/// The parser of a number from `lowest` to `highest`.
template <typename Number>
auto number_parser(Number lowest, Number highest) {
    return [=](std::string_view text) {
        const std::optional<Number> value = tools::parse_number<Number>(text);
        if (!value || !(*value >= lowest && *value <= highest)) {
            refuse_value(text,
                         fmt::format("a {}number from {} to {}",
                                     std::is_integral_v<Number> ? "whole " : "", lowest, highest));
        }
        return *value;
    };
}

} // namespace cli
