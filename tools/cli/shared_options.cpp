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

void add_light_options(const OptionGroup& group, CommonOptions& options) {
    LightOptions& light = options.light;
    group.value("--transfer", "T", options.transfer, parse_transfer,
                "Convert to this curve; from HDR to SDR, that maps tones");
    group.value("--primaries", "P", options.primaries, parse_primaries, "Convert to these colours");
    group.value("--tone-map", "M", light.tone_map, parse_tone_map,
                "bt2390 (default), per_channel or clip");
    group.value("--white", "NITS", light.white_nits, number_parser(40.0, 10000.0),
                "The light of SDR white (203)");
    group.text("--lut", "FILE.cube", options.lut_path, "A 3D LUT to apply after that");
    group.flag("--linear-light", light.linear_light, true, "Filter light, and not codes");
    group.flag("--dither", light.dither, true, "Add blue noise before rounding");
}

} // namespace

void add_tag_options(const OptionGroup& group, const std::string& prefix, Tags& tags) {
    group.value(prefix + "matrix", "M", tags.matrix, parse_matrix,
                "bt601, bt709, bt2020, fcc, smpte240m or derived");
    group.value(prefix + "range", "R", tags.range, parse_range, "limited or full");
    group.value(prefix + "siting", "S", tags.siting, parse_siting, "left, center or topleft");
    group.value(prefix + "scan", "S", tags.scan, parse_scan,
                "progressive, top_first or bottom_first");
}

void CommonOptions::add_options(const OptionGroup& group) {
    const OptionGroup reading = group.under("Input (tags given here override the file's)");
    reading.value("--in-format", "F", in_format, parse_format,
                  "Of raw frames, by FFmpeg's name: nv12, yuv420p10le, rgb24, ...");
    reading.value(
        "--in-size", "WxH", in_size, [](std::string_view text) { return parse_size(text, false); },
        "Of raw frames");
    add_tag_options(reading, "--in-", in_tags);
    reading.value("--in-orientation", "O", in_tags.orientation, parse_orientation,
                  "The turn that shows it: upright, rotate_90, flip_horizontal, ...");
    reading.value("--in-transfer", "T", in_tags.transfer, parse_transfer,
                  "bt709, gamma22, srgb, linear, pq or hlg");
    reading.value("--in-primaries", "P", in_tags.primaries, parse_primaries,
                  "bt601-525, bt601-625, bt709, p3 or bt2020");
    reading.value("--peak", "NITS", in_tags.peak_nits, number_parser(1.0F, 10000.0F),
                  "The brightest light of PQ input (1000)");
    reading.value("--alpha", "A", alpha, parse_alpha,
                  "straight (default), or independent if it is premultiplied or no alpha");
    add_light_options(group.under("Light"), *this);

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

std::optional<std::array<double, 3>> parse_triple(std::string_view text) {
    const auto n =
        tools::parse_numbers<double>(text, text.find(',') == std::string_view::npos ? 1 : 3, ",");
    if (!n || !std::ranges::all_of(*n, [](double value) { return std::isfinite(value); })) {
        return std::nullopt;
    }
    return std::array{n->front(), (*n)[n->size() / 2], n->back()};
}

Color parse_color(std::string_view text) {
    const auto n = parse_triple(text);
    if (!n || std::ranges::min(*n) < 0 || std::ranges::max(*n) > 255) {
        refuse_value(text, "a gray or R,G,B, from 0 to 255");
    }
    return Color::rgb255((*n)[0], (*n)[1], (*n)[2]);
}

void refuse_value(std::string_view text, const std::string& wanted) {
    throw InvalidArgument{'\'' + std::string{text} + "' is not " + wanted};
}

} // namespace cli
