#include "media/y4m_header.hpp"

#include "common/numbers.hpp"
#include "media/bytes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace media {
namespace {

using clframe::Format;
using clframe::Range;
using clframe::Scan;
using clframe::Siting;
using tools::parse_numbers;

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
    {"411", Format::yuv411p}, {"440", Format::yuv440p}, {"444alpha", Format::yuva444p},
    {"420p9", Format::yuv420p9le}, {"422p9", Format::yuv422p9le}, {"444p9", Format::yuv444p9le},
    {"420p10", Format::yuv420p10le}, {"422p10", Format::yuv422p10le}, {"444p10", Format::yuv444p10le},
    {"420p12", Format::yuv420p12le}, {"422p12", Format::yuv422p12le}, {"444p12", Format::yuv444p12le},
    {"420p14", Format::yuv420p14le}, {"422p14", Format::yuv422p14le}, {"444p14", Format::yuv444p14le},
    {"420p16", Format::yuv420p16le}, {"422p16", Format::yuv422p16le}, {"444p16", Format::yuv444p16le},
    {"mono", Format::gray}, {"mono9", Format::gray9le}, {"mono10", Format::gray10le},
    {"mono12", Format::gray12le}, {"mono14", Format::gray14le}, {"mono16", Format::gray16le},
});
// clang-format on

/// clframe's own tag says what y4m cannot. Each field is a letter and a number, mostly H.273's;
/// docs/tools.md defines them. Files hold these for ever, so none may change.
constexpr std::string_view own_tag = "XCLF=";

/// In the order of their numbers.
constexpr std::array sitings{Siting::left, Siting::center, Siting::topleft};

/// The letters of the I tag. In `m`, each frame has an order of its own, or none.
constexpr std::string_view scan_letters = "ptbm";
constexpr std::array scans{Scan::progressive, Scan::top_first, Scan::bottom_first,
                           Scan::interlaced};

/// The longer way to give a siting, which is only read.
constexpr std::string_view siting_tag = "XCLFRAME_SITING=";

/// What the tags say, before the description is made of them.
struct Header {
    VideoInfo info;
    Size size{};
    Format format = Format::yuv420p;
    clframe::TagNumbers numbers{};
    clframe::Tags tags{.siting = Siting::center};
};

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
void set_colorspace(Header& header, std::string_view tag, std::size_t start) {
    const auto* found = std::ranges::find_if(colorspaces, [&](const Colorspace& known) {
        return std::ranges::equal(tag.substr(start), known.tag,
                                  [](unsigned char a, char b) { return std::tolower(a) == b; });
    });
    if (found == colorspaces.end()) {
        std::string tags;
        for (const Colorspace& known : colorspaces) {
            tags += fmt::format(" C{}", known.tag);
        }
        bad_tag(tag, "is not supported: clframe reads" + tags);
    }
    header.format = found->format;
    header.tags.siting = found->siting;
}

void apply_tag(Header& header, std::string_view tag) {
    if (tag[0] == 'W') {
        header.size.width = parse_side(tag);
    } else if (tag[0] == 'H') {
        header.size.height = parse_side(tag);
    } else if (tag[0] == 'F') {
        header.info.frame_rate = parse_ratio(tag);
    } else if (tag[0] == 'A') {
        header.info.pixel_aspect = parse_ratio(tag);
    } else if (tag == "I?") {
        header.info.names_scan = false;
    } else if (tag[0] == 'I') {
        if (tag.size() != 2 || !contains(scan_letters, tag.substr(1))) {
            bad_tag(tag, "is not one of Ip, It, Ib, Im and I?");
        }
        header.tags.scan = scans[scan_letters.find(tag[1])];
    } else if (tag == "XCOLORRANGE=FULL" || tag == "XCOLORRANGE=LIMITED") {
        header.tags.range = tag.ends_with("FULL") ? Range::full : Range::limited;
    } else if (tag[0] == 'X') {
        header.info.other_tags.emplace_back(tag);
    }
}

Siting siting_of(int number, std::string_view tag) {
    if (number >= std::ssize(sitings)) {
        bad_tag(tag, fmt::format("has the siting {}, which this clframe does not know", number));
    }
    return sitings[static_cast<std::size_t>(number)];
}

int checked_byte(int number, std::string_view tag) {
    if (number > 255) {
        bad_tag(tag, fmt::format("has the number {}, and those of H.273 end at 255", number));
    }
    return number;
}

void apply_own_tag(Header& header, std::string_view tag, const Notify& notify) {
    for (std::string_view fields = tag.substr(own_tag.size()); !fields.empty();) {
        const std::string_view next = fields.substr(0, fields.find_first_not_of("0123456789", 1));
        const std::optional<int> number = tools::parse_number<int>(next.substr(1));
        if (!number || next[0] < 'a' || next[0] > 'z') {
            bad_tag(tag, "is not a list of letters with numbers, such as XCLF=m1s2");
        }
        if (next[0] == 'm') {
            header.numbers.matrix = checked_byte(*number, tag);
        } else if (next[0] == 's') {
            header.tags.siting = siting_of(*number, tag);
        } else if (next[0] == 't') {
            header.numbers.transfer = checked_byte(*number, tag);
        } else if (next[0] == 'p') {
            header.numbers.primaries = checked_byte(*number, tag);
        } else if (next[0] == 'l') {
            header.tags.peak_nits = clframe::peak_of(*number, 0);
        } else {
            notify(fmt::format("the field {} of the y4m tag XCLF is unknown, and is dropped",
                               next[0]));
        }
        fields.remove_prefix(next.size());
    }
}

/// The tags from C on, which are never shortened. They end with clframe's own, if there is a
/// transfer.
std::string color_tags(const VideoInfo& info) {
    const clframe::FrameDesc& desc = info.desc;
    const auto* colorspace = std::ranges::find_if(colorspaces, [&](const Colorspace& known) {
        return known.format == desc.format && known.siting == desc.siting;
    });
    const clframe::TagNumbers numbers = desc.tag_numbers();
    const bool has_matrix =
        is_yuv(desc.format) && (desc.matrix != untagged(desc).matrix || is_hdr(desc.transfer));
    std::string fields = has_matrix ? fmt::format("m{}", numbers.matrix) : "";
    if (colorspace == colorspaces.end()) {
        colorspace = std::ranges::find(colorspaces, desc.format, &Colorspace::format);
        if (is_subsampled(desc.format)) {
            fields += fmt::format("s{}", std::ranges::find(sitings, desc.siting) - sitings.begin());
        }
    }
    for (const auto& [letter, number] :
         {std::pair{'t', numbers.transfer}, {'p', numbers.primaries}}) {
        fields += number != clframe::TagNumbers::unspecified ? letter + std::to_string(number) : "";
    }
    std::string tags = fmt::format(" C{}", colorspace->tag);
    if (desc.range) {
        tags += desc.range == Range::full ? " XCOLORRANGE=FULL" : " XCOLORRANGE=LIMITED";
    }
    return fields.empty() ? tags : fmt::format("{} {}{}", tags, own_tag, fields);
}

char scan_letter(const VideoInfo& info) {
    const Scan scan = info.desc.scan;
    // Im would need the order in every FRAME line.
    if (scan != Scan::progressive && scan != Scan::top_first && scan != Scan::bottom_first) {
        throw std::runtime_error{
            fmt::format("y4m needs the order of the fields, and the output's scan is {}; give "
                        "--in-scan top_first or bottom_first, or else --scan progressive",
                        to_string(scan))};
    }
    const auto index = static_cast<std::size_t>(std::ranges::find(scans, scan) - scans.begin());
    return scan == Scan::progressive && !info.names_scan ? '?' : scan_letters[index];
}

/// The header without other programs' tags and the line feed. The aspect and the rate give up
/// digits until it fits. At three and five digits a term, the longest header has 17 bytes for
/// clframe's own tag, as in " XCLF=m12s2t16p12".
std::string fitted_header(const VideoInfo& info, const Notify& notify) {
    const std::string color = color_tags(info);
    Ratio aspect = info.pixel_aspect;
    std::optional<Ratio> rate = info.frame_rate;
    const auto rate_tag = [&] { return rate ? fmt::format(" F{}", to_string(*rate)) : ""; };
    const auto header = [&] {
        return fmt::format("{} W{} H{}{} I{} A{}{}", y4m_signature, info.desc.width,
                           info.desc.height, rate_tag(), scan_letter(info), to_string(aspect),
                           color);
    };
    const auto fits = [&] { return header().size() < y4m_header_limit; };
    for (std::int64_t bound = 1'000'000'000; bound >= 1000 && !fits(); bound /= 10) {
        aspect = shortened(info.pixel_aspect, bound - 1);
        if (rate && !fits()) {
            rate = shortened(*info.frame_rate, 100 * bound - 1);
        }
    }
    if (aspect != info.pixel_aspect || rate != info.frame_rate) {
        notify(fmt::format(
            "to fit the {} bytes of header that FFmpeg reads, ratios are rounded to{} A{}",
            y4m_header_limit, rate_tag(), to_string(aspect)));
    }
    return header();
}

} // namespace

VideoInfo parse_y4m_header(std::string_view tags, const clframe::Tags& given,
                           const Notify& notify) {
    constexpr std::string_view old_colorspace = "XYSCSS=";
    Header header{{.desc{},
                   .frame_rate{},
                   .long_header = y4m_signature.size() + tags.size() >= y4m_header_limit}};
    std::string_view colorspace;
    std::string_view siting;
    std::string_view own;
    while (!tags.empty()) {
        const std::string_view tag = tags.substr(0, tags.find_first_of(" \t\r"));
        tags.remove_prefix(std::min(tag.size() + 1, tags.size()));
        if (tag.starts_with('C') || tag.starts_with(old_colorspace)) {
            colorspace = tag[0] == 'C' || colorspace.empty() ? tag : colorspace;
        } else if (tag.starts_with(siting_tag)) {
            siting = tag.substr(siting_tag.size());
        } else if (tag.starts_with(own_tag)) {
            own = tag;
        } else if (!tag.empty()) {
            apply_tag(header, tag);
        }
    }
    if (header.size.width == 0 || header.size.height == 0) {
        throw std::runtime_error{fmt::format("the y4m header has no {} tag",
                                             header.size.width == 0 ? "width (W)" : "height (H)")};
    }
    if (!colorspace.empty()) {
        set_colorspace(header, colorspace, colorspace[0] == 'C' ? 1 : old_colorspace.size());
    }
    if (!own.empty()) {
        apply_own_tag(header, own, notify);
    }
    // A program that writes this tag passes XCLF on unread, so where both are, this is the newer.
    if (siting == "center" || siting == "topleft") {
        header.tags.siting = clframe::parse_siting(siting);
    }
    header.info.desc = described(header.format, header.size, header.numbers, header.tags, given);
    header.info.names_scan |= given.scan.has_value();
    return header.info;
}

std::string y4m_header(const VideoInfo& info, const Notify& notify) {
    std::string line = fitted_header(info, notify);
    std::string dropped;
    if (info.desc.transfer == clframe::Transfer::pq && info.desc.peak_nits) {
        const std::string nits = std::to_string(std::lround(*info.desc.peak_nits));
        if (line.size() + 1 + nits.size() < y4m_header_limit) {
            line += 'l' + nits;
        } else {
            dropped = " the peak of " + nits + " nits";
        }
    }
    for (const std::string& tag : info.other_tags) {
        if (info.long_header || line.size() + 1 + tag.size() < y4m_header_limit) {
            line += ' ' + tag;
        } else {
            dropped += ' ' + printable(tag);
        }
    }
    if (!dropped.empty()) {
        notify(fmt::format("to fit the {} bytes of header that FFmpeg reads, this is dropped:{}",
                           y4m_header_limit, dropped));
    }
    if (line.size() >= y4m_header_limit) {
        notify(fmt::format("the input's X tags are kept, though they make the header longer than "
                           "the {} bytes that FFmpeg reads",
                           y4m_header_limit));
    }
    return line + '\n';
}

Format y4m_portable_format(Format format) {
    // FFmpeg refuses C440, and takes Cmono14 for Cmono.
    if (format == Format::yuv440p) {
        return Format::yuv444p;
    }
    return format == Format::gray14le ? Format::gray16le : format;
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

} // namespace media
