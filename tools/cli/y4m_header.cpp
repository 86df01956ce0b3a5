#include "cli/y4m_header.hpp"

#include "cli/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace cli {
namespace {

using clframe::Format;
using clframe::Range;
using clframe::Siting;

struct Colorspace {
    std::string_view tag;
    Format format;
    Siting siting = Siting::left;
};

// clang-format off
constexpr auto colorspaces = std::to_array<Colorspace>({
    {"420jpeg", Format::yuv420p, Siting::center}, {"420", Format::yuv420p, Siting::center},
    {"420mpeg2", Format::yuv420p, Siting::left}, {"420paldv", Format::yuv420p, Siting::topleft},
    {"422", Format::yuv422p}, {"444", Format::yuv444p},
    {"420p9", Format::yuv420p9le}, {"422p9", Format::yuv422p9le}, {"444p9", Format::yuv444p9le},
    {"420p10", Format::yuv420p10le}, {"422p10", Format::yuv422p10le}, {"444p10", Format::yuv444p10le},
    {"420p12", Format::yuv420p12le}, {"422p12", Format::yuv422p12le}, {"444p12", Format::yuv444p12le},
    {"420p14", Format::yuv420p14le}, {"422p14", Format::yuv422p14le}, {"444p14", Format::yuv444p14le},
    {"420p16", Format::yuv420p16le}, {"422p16", Format::yuv422p16le}, {"444p16", Format::yuv444p16le},
    {"mono", Format::gray}, {"mono9", Format::gray9le}, {"mono10", Format::gray10le},
    {"mono12", Format::gray12le}, {"mono14", Format::gray14le}, {"mono16", Format::gray16le},
});
// clang-format on

/// clframe's own tag, for a siting that the C tag cannot say.
constexpr std::string_view siting_tag = "XCLFRAME_SITING=";

/// Safe to show on a terminal.
std::string printable(std::string_view tag) {
    constexpr std::size_t longest = 40;
    std::string shown{tag.substr(0, longest)};
    std::ranges::replace_if(
        shown, [](char c) { return c < ' ' || c > '~'; }, '?');
    return shown;
}

[[noreturn]] void bad_tag(std::string_view tag, std::string_view rule) {
    throw std::runtime_error{fmt::format("the y4m tag '{}' {}", printable(tag), rule)};
}

int parse_side(std::string_view tag) {
    const auto value = parse_numbers<int>(tag.substr(1), 1);
    if (!value || value->front() < 1 || value->front() > clframe::max_side) {
        bad_tag(tag, fmt::format("is not a size from 1 to {}", clframe::max_side));
    }
    return value->front();
}

Ratio parse_ratio(std::string_view tag) {
    const auto values = parse_numbers<int>(tag.substr(1), 2, ":");
    if (!values || std::ranges::min(*values) < 0) {
        bad_tag(tag, "is not a ratio such as 30000:1001");
    }
    return {values->front(), values->back()};
}

/// The value starts at `tag[start]`.
void set_colorspace(clframe::FrameDesc& desc, std::string_view tag, std::size_t start) {
    const auto* found = std::ranges::find_if(colorspaces, [&](const Colorspace& known) {
        return std::ranges::equal(tag.substr(start), known.tag,
                                  [](unsigned char a, char b) { return std::tolower(a) == b; });
    });
    if (found == colorspaces.end()) {
        bad_tag(tag, "is not supported: clframe reads mono, 420, 422 and 444 at 8, 9, 10, 12, 14 "
                     "and 16 bits");
    }
    desc.format = found->format;
    desc.siting = found->siting;
}

void apply_tag(VideoInfo& info, std::string_view tag) {
    if (tag[0] == 'W') {
        info.desc.width = parse_side(tag);
    } else if (tag[0] == 'H') {
        info.desc.height = parse_side(tag);
    } else if (tag[0] == 'F') {
        info.frame_rate = parse_ratio(tag);
    } else if (tag[0] == 'A') {
        info.pixel_aspect = parse_ratio(tag);
    } else if (tag[0] == 'I') {
        if (tag.size() != 2 || tag.find_first_of("ptbm?") != 1) {
            bad_tag(tag, "is not one of Ip, It, Ib, Im and I?");
        }
        info.interlacing = tag[1];
    } else if (tag == "XCOLORRANGE=FULL" || tag == "XCOLORRANGE=LIMITED") {
        info.desc.range = tag.ends_with("FULL") ? Range::full : Range::limited;
    } else if (tag[0] == 'X') {
        info.other_tags.emplace_back(tag);
    }
}

} // namespace

VideoInfo parse_y4m_header(std::string_view tags) {
    constexpr std::string_view old_colorspace = "XYSCSS=";
    VideoInfo info{.desc{.format = Format::yuv420p, .siting = Siting::center}, .frame_rate{}};
    std::string_view colorspace;
    std::string_view siting;
    while (!tags.empty()) {
        const std::string_view tag = tags.substr(0, tags.find_first_of(" \r"));
        tags.remove_prefix(std::min(tag.size() + 1, tags.size()));
        if (tag.starts_with('C') || tag.starts_with(old_colorspace)) {
            colorspace = tag[0] == 'C' || colorspace.empty() ? tag : colorspace;
        } else if (tag.starts_with(siting_tag)) {
            siting = tag.substr(siting_tag.size());
        } else if (!tag.empty()) {
            apply_tag(info, tag);
        }
    }
    if (info.desc.width == 0 || info.desc.height == 0) {
        throw std::runtime_error{fmt::format("the y4m header has no {} tag",
                                             info.desc.width == 0 ? "width (W)" : "height (H)")};
    }
    if (!colorspace.empty()) {
        set_colorspace(info.desc, colorspace, colorspace[0] == 'C' ? 1 : old_colorspace.size());
    }
    if (siting == "center" || siting == "topleft") {
        info.desc.siting = clframe::parse_siting(siting);
    }
    info.desc.matrix = clframe::untagged_matrix(info.desc.height);
    return info;
}

std::string y4m_header(const VideoInfo& info) {
    const clframe::FrameDesc& desc = info.desc;
    const auto* colorspace = std::ranges::find_if(colorspaces, [&](const Colorspace& known) {
        return known.format == desc.format &&
               (known.siting == desc.siting || desc.format != Format::yuv420p);
    });
    std::string line = fmt::format("{} W{} H{}", y4m_signature, desc.width, desc.height);
    if (info.frame_rate) {
        line += fmt::format(" F{}:{}", info.frame_rate->numerator, info.frame_rate->denominator);
    }
    line += fmt::format(" I{} A{}:{} C{}", info.interlacing, info.pixel_aspect.numerator,
                        info.pixel_aspect.denominator, colorspace->tag);
    if (desc.range) {
        line += desc.range == Range::full ? " XCOLORRANGE=FULL" : " XCOLORRANGE=LIMITED";
    }
    if (desc.siting != colorspace->siting &&
        format_info(desc.format).components[1].cell_width == 2) {
        line += fmt::format(" {}{}", siting_tag, to_string(desc.siting));
    }
    for (const std::string& tag : info.other_tags) {
        line += ' ' + tag;
    }
    return line + '\n';
}

std::vector<Format> y4m_formats() {
    std::vector<Format> formats;
    for (const Colorspace& colorspace : colorspaces) {
        if (std::ranges::count(formats, colorspace.format) == 0) {
            formats.push_back(colorspace.format);
        }
    }
    return formats;
}

} // namespace cli
