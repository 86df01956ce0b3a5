#include "cli/shared_options.hpp"

#include <clframe/error.hpp>

#include <cmath>

namespace cli {
namespace {

using namespace clframe;

Size parse_size(std::string_view text, bool may_keep_aspect) {
    const auto sides = tools::parse_numbers<int>(text, 2, "xX");
    const auto valid = [](int side) { return side >= 1 && side <= max_side; };
    const auto follows = [&](int side) { return may_keep_aspect && (side == -1 || side == -2); };
    if (!sides || !valid(std::ranges::max(*sides)) ||
        !(valid(std::ranges::min(*sides)) || follows(std::ranges::min(*sides)))) {
        refuse_value(text, "WIDTHxHEIGHT with sides from 1 to " + std::to_string(max_side) +
                               (may_keep_aspect ? ", or -1 or -2 for one of them" : ""));
    }
    return {sides->front(), sides->back()};
}

} // namespace

void Tags::add_options(const OptionGroup& group, const std::string& prefix) {
    group.value(prefix + "matrix", "M", matrix, parse_matrix, "bt601, bt709 or bt2020");
    group.value(prefix + "range", "R", range, parse_range, "limited or full");
    group.value(prefix + "siting", "S", siting, parse_siting, "left, center or topleft");
}

FrameDesc Tags::applied_to(FrameDesc desc) const {
    desc.matrix = matrix.value_or(desc.matrix);
    desc.range = range ? range : desc.range;
    desc.siting = siting.value_or(desc.siting);
    return desc;
}

void CommonOptions::add_options(const OptionGroup& group) {
    const OptionGroup reading = group.under("Input (tags given here override the file's)");
    reading.value("--in-format", "F", in_format, parse_format,
                  "Of raw frames, by FFmpeg's name: nv12, yuv420p10le, rgb24, ...");
    reading.value(
        "--in-size", "WxH", in_size, [](std::string_view text) { return parse_size(text, false); },
        "Of raw frames");
    in_tags.add_options(reading, "--in-");
    light.add_input_options(reading);
    light.add_options(group.under("Light"));

    const OptionGroup running = group.under("Running");
    running.text("--device", "SEL", device,
                 "An index, gpu, cpu, or part of a name (or CLFRAME_DEVICE)");
    running.text("--cache-dir", "DIR", context.cache_dir,
                 "For compiled kernels (or CLFRAME_CACHE_DIR)");
    running.flag("--no-cache", context.disk_cache, false, "Keep no kernels on disk");
    running.flag("--timings", timings, true, "Print a table of times on standard error");
    running.text("--report", "FILE", report, "Write the times and counts as JSON");
    running.flag("--quiet", quiet, true, "Print no notices and no progress");
}

void add_size_option(const OptionGroup& group, std::optional<Size>& size) {
    group.value(
        "--size", "WxH", size, [](std::string_view text) { return parse_size(text, true); },
        "-1 for one side keeps the aspect, and -2 also makes that side even");
}

void add_filter_options(const OptionGroup& group, Filter& filter, bool& antialias, Edge& edge) {
    group.value("--filter", "F", filter, parse_filter,
                "nearest, bilinear, bicubic (default), lanczos or area");
    group.flag("--no-antialias", antialias, false, "Do not widen the filter when shrinking");
    group.value("--edge", "E", edge, parse_edge, "renormalize (default), mirror or clamp");
}

void add_fit_option(const OptionGroup& group, Fit& fit) {
    group.value("--fit", "F", fit, parse_fit, "stretch (default), letterbox or cover");
}

Rect parse_crop(std::string_view text) {
    const auto n = tools::parse_numbers<int>(text, 4, ",");
    if (!n || std::min((*n)[0], (*n)[1]) < 0 || std::min((*n)[2], (*n)[3]) < 1) {
        refuse_value(text, "X,Y,WIDTH,HEIGHT with an offset from 0 and a size from 1");
    }
    return {(*n)[0], (*n)[1], (*n)[2], (*n)[3]};
}

Window parse_window(std::string_view text) {
    const auto n = tools::parse_numbers<double>(text, 4, ",");
    const auto is_near = [](double value) { return std::abs(value) <= 4 * max_side; };
    if (!n || !std::ranges::all_of(*n, is_near) || std::min((*n)[2], (*n)[3]) < 1.0 / 1024) {
        refuse_value(text,
                     fmt::format("X,Y,WIDTH,HEIGHT with a size above 0, and no number beyond {}",
                                 4 * max_side));
    }
    return {(*n)[0], (*n)[1], (*n)[2], (*n)[3]};
}

std::array<double, 3> parse_color(std::string_view text) {
    const auto n = tools::parse_numbers<double>(text, 3, ",");
    if (!n || !std::ranges::all_of(*n, [](double code) { return code >= 0 && code <= 255; })) {
        refuse_value(text, "R,G,B, each from 0 to 255");
    }
    return {(*n)[0], (*n)[1], (*n)[2]};
}

void refuse_value(std::string_view text, const std::string& wanted) {
    throw InvalidArgument{'\'' + std::string{text} + "' is not " + wanted};
}

} // namespace cli
