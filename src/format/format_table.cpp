#include <clframe/format.hpp>

#include "util/integers.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace clframe {
namespace {

using enum Format;
using Type = SampleType;

struct Depth {
    Type sample;
    int bits;
    int shift = 0;
};

constexpr Depth bits8{Type::u8, 8};
constexpr Depth bits9{Type::u16, 9};
constexpr Depth bits10{Type::u16, 10};
constexpr Depth bits10_high{Type::u16, 10, 6};
constexpr Depth bits10_packed{Type::u10x3, 10};
constexpr Depth bits12{Type::u16, 12};
constexpr Depth bits12_high{Type::u16, 12, 4};
constexpr Depth bits14{Type::u16, 14};
constexpr Depth bits16{Type::u16, 16};
constexpr Depth signed8{Type::s8, 8};
constexpr Depth signed16{Type::s16, 16};
constexpr Depth signed32{Type::s32, 32};
constexpr Depth float16{Type::f16, 16};
constexpr Depth float32{Type::f32, 32};

constexpr int bytes_of(Type type) {
    if (type == Type::u8 || type == Type::s8) {
        return 1;
    }
    return type == Type::u16 || type == Type::s16 || type == Type::f16 || type == Type::bf16 ? 2
                                                                                             : 4;
}

constexpr Role role_of(Family family, std::size_t index) {
    using enum Role;
    if (family == Family::yuv) {
        return std::array{luma, cb, cr, alpha}[index];
    }
    if (family == Family::rgb) {
        return std::array{red, green, blue, alpha}[index];
    }
    return family == Family::gray ? std::array{luma, alpha}[index] : value;
}

/// Appends a component, which gets the role of its place in the family's order.
constexpr FormatInfo with(FormatInfo info, Component component) {
    const std::size_t index = detail::to_size(info.component_count++);
    component.role = role_of(info.family, index);
    info.components[index] = component;
    info.plane_count = std::max(info.plane_count, component.plane + 1);
    return info;
}

constexpr FormatInfo row(Format format, std::string_view name, Family family, Depth depth,
                         std::initializer_list<Component> components) {
    FormatInfo info{format, name, family, depth.sample, depth.bits, depth.shift, 1, 0};
    for (const Component& component : components) {
        info = with(info, component);
    }
    return info;
}

constexpr FormatInfo with_alpha_plane(const FormatInfo& info) {
    return with(info, {info.plane_count});
}

constexpr FormatInfo in_blocks_of(int pixels, FormatInfo info) {
    info.block_width = pixels;
    return info;
}

constexpr FormatInfo luma(Format format, std::string_view name, Depth depth) {
    return row(format, name, Family::gray, depth, {{}});
}

constexpr FormatInfo planar(Format format, std::string_view name, Depth depth, int across,
                            int down) {
    return row(format, name, Family::yuv, depth,
               {{}, {1, 0, 1, across, down}, {2, 0, 1, across, down}});
}

constexpr FormatInfo semi_planar(Format format, std::string_view name, Depth depth, int across,
                                 int down, int u_offset = 0) {
    return row(format, name, Family::yuv, depth,
               {{}, {1, u_offset, 2, across, down}, {1, 1 - u_offset, 2, across, down}});
}

/// `order` spells two pixels in memory.
constexpr FormatInfo packed_422(Format format, std::string_view name, Depth depth,
                                std::string_view order) {
    const auto at = [order](char letter) { return static_cast<int>(order.find(letter)); };
    return row(format, name, Family::yuv, depth,
               {{0, at('y'), 2}, {0, at('u'), 4, 2}, {0, at('v'), 4, 2}});
}

constexpr FormatInfo planar_rgb(Format format, std::string_view name, Depth depth) {
    return row(format, name, Family::rgb, depth, {{2}, {0}, {1}});
}

constexpr FormatInfo channels_first(Format format, std::string_view name, Depth depth) {
    return row(format, name, Family::rgb, depth, {{0}, {1}, {2}});
}

/// `order` spells one pixel in memory; `0` is a padding sample.
constexpr FormatInfo packed(Format format, std::string_view name, Depth depth,
                            std::string_view order) {
    const bool is_yuv = order.find('y') != std::string_view::npos;
    FormatInfo info = row(format, name, is_yuv ? Family::yuv : Family::rgb, depth, {});
    for (const char letter : std::string_view{is_yuv ? "yuva" : "rgba"}) {
        if (const std::size_t at = order.find(letter); at != std::string_view::npos) {
            info = with(info, {0, static_cast<int>(at), static_cast<int>(order.size())});
        }
    }
    return info;
}

/// The name ends in the number of channels.
constexpr FormatInfo plain(Format format, std::string_view name, Depth depth) {
    FormatInfo info = row(format, name, Family::array, depth, {});
    const int channels = name.back() - '0';
    for (int channel = 0; channel < channels; ++channel) {
        info = with(info, {0, channel, channels});
    }
    return info;
}

// clang-format off
constexpr std::array table{
    luma(gray, "gray", bits8),
    luma(gray9le, "gray9le", bits9),
    luma(gray10le, "gray10le", bits10),
    luma(gray12le, "gray12le", bits12),
    luma(gray14le, "gray14le", bits14),
    luma(gray16le, "gray16le", bits16),
    luma(gray10msble, "gray10msble", bits10_high),
    luma(gray12msble, "gray12msble", bits12_high),
    luma(grayf32le, "grayf32le", float32),
    row(ya8, "ya8", Family::gray, bits8, {{0, 0, 2}, {0, 1, 2}}),
    semi_planar(nv12, "nv12", bits8, 2, 2),
    semi_planar(nv21, "nv21", bits8, 2, 2, 1),
    semi_planar(nv16, "nv16", bits8, 2, 1),
    semi_planar(nv24, "nv24", bits8, 1, 1),
    semi_planar(p010le, "p010le", bits10_high, 2, 2),
    semi_planar(p012le, "p012le", bits12_high, 2, 2),
    semi_planar(p016le, "p016le", bits16, 2, 2),
    semi_planar(p210le, "p210le", bits10_high, 2, 1),
    semi_planar(p216le, "p216le", bits16, 2, 1),
    semi_planar(p410le, "p410le", bits10_high, 1, 1),
    semi_planar(p416le, "p416le", bits16, 1, 1),
    planar(yuv420p, "yuv420p", bits8, 2, 2),
    planar(yuv420p9le, "yuv420p9le", bits9, 2, 2),
    planar(yuv420p10le, "yuv420p10le", bits10, 2, 2),
    planar(yuv420p12le, "yuv420p12le", bits12, 2, 2),
    planar(yuv420p14le, "yuv420p14le", bits14, 2, 2),
    planar(yuv420p16le, "yuv420p16le", bits16, 2, 2),
    planar(yuv422p, "yuv422p", bits8, 2, 1),
    planar(yuv422p9le, "yuv422p9le", bits9, 2, 1),
    planar(yuv422p10le, "yuv422p10le", bits10, 2, 1),
    planar(yuv422p12le, "yuv422p12le", bits12, 2, 1),
    planar(yuv422p14le, "yuv422p14le", bits14, 2, 1),
    planar(yuv422p16le, "yuv422p16le", bits16, 2, 1),
    planar(yuv444p, "yuv444p", bits8, 1, 1),
    planar(yuv444p9le, "yuv444p9le", bits9, 1, 1),
    planar(yuv444p10le, "yuv444p10le", bits10, 1, 1),
    planar(yuv444p12le, "yuv444p12le", bits12, 1, 1),
    planar(yuv444p14le, "yuv444p14le", bits14, 1, 1),
    planar(yuv444p16le, "yuv444p16le", bits16, 1, 1),
    planar(yuv411p, "yuv411p", bits8, 4, 1),
    planar(yuv440p, "yuv440p", bits8, 1, 2),
    with_alpha_plane(planar(yuva420p, "yuva420p", bits8, 2, 2)),
    with_alpha_plane(planar(yuva420p10le, "yuva420p10le", bits10, 2, 2)),
    with_alpha_plane(planar(yuva422p, "yuva422p", bits8, 2, 1)),
    with_alpha_plane(planar(yuva422p10le, "yuva422p10le", bits10, 2, 1)),
    with_alpha_plane(planar(yuva444p, "yuva444p", bits8, 1, 1)),
    with_alpha_plane(planar(yuva444p10le, "yuva444p10le", bits10, 1, 1)),
    packed_422(yuyv422, "yuyv422", bits8, "yuyv"),
    packed_422(uyvy422, "uyvy422", bits8, "uyvy"),
    packed_422(y210le, "y210le", bits10_high, "yuyv"),
    packed(ayuv64le, "ayuv64le", bits16, "ayuv"),
    in_blocks_of(48, packed_422(v210, "v210", bits10_packed, "uyvy")),
    packed(rgb24, "rgb24", bits8, "rgb"),
    packed(bgr24, "bgr24", bits8, "bgr"),
    packed(rgba, "rgba", bits8, "rgba"),
    packed(bgra, "bgra", bits8, "bgra"),
    packed(argb, "argb", bits8, "argb"),
    packed(abgr, "abgr", bits8, "abgr"),
    packed(rgb0, "rgb0", bits8, "rgb0"),
    packed(bgr0, "bgr0", bits8, "bgr0"),
    packed(rgb48le, "rgb48le", bits16, "rgb"),
    packed(rgba64le, "rgba64le", bits16, "rgba"),
    packed(x2rgb10le, "x2rgb10le", bits10_packed, "bgr"),
    packed(x2bgr10le, "x2bgr10le", bits10_packed, "rgb"),
    packed(rgbf32le, "rgbf32le", float32, "rgb"),
    packed(rgbaf32le, "rgbaf32le", float32, "rgba"),
    planar_rgb(gbrp, "gbrp", bits8),
    planar_rgb(gbrp10le, "gbrp10le", bits10),
    planar_rgb(gbrp12le, "gbrp12le", bits12),
    planar_rgb(gbrp16le, "gbrp16le", bits16),
    planar_rgb(gbrpf32le, "gbrpf32le", float32),
    with_alpha_plane(planar_rgb(gbrap, "gbrap", bits8)),
    channels_first(rgbp, "rgbp", bits8),
    channels_first(rgbp16le, "rgbp16le", bits16),
    channels_first(rgbpf32le, "rgbpf32le", float32),
    with_alpha_plane(channels_first(rgbap, "rgbap", bits8)),
    with_alpha_plane(channels_first(rgbap16le, "rgbap16le", bits16)),
    with_alpha_plane(channels_first(rgbapf32le, "rgbapf32le", float32)),
    plain(u8x1, "u8x1", bits8), plain(u8x2, "u8x2", bits8),
    plain(u8x3, "u8x3", bits8), plain(u8x4, "u8x4", bits8),
    plain(s8x1, "s8x1", signed8), plain(s8x2, "s8x2", signed8),
    plain(s8x3, "s8x3", signed8), plain(s8x4, "s8x4", signed8),
    plain(u16x1, "u16x1", bits16), plain(u16x2, "u16x2", bits16),
    plain(u16x3, "u16x3", bits16), plain(u16x4, "u16x4", bits16),
    plain(s16x1, "s16x1", signed16), plain(s16x2, "s16x2", signed16),
    plain(s16x3, "s16x3", signed16), plain(s16x4, "s16x4", signed16),
    plain(s32x1, "s32x1", signed32), plain(s32x2, "s32x2", signed32),
    plain(s32x3, "s32x3", signed32), plain(s32x4, "s32x4", signed32),
    plain(f16x1, "f16x1", float16), plain(f16x2, "f16x2", float16),
    plain(f16x3, "f16x3", float16), plain(f16x4, "f16x4", float16),
    plain(f32x1, "f32x1", float32), plain(f32x2, "f32x2", float32),
    plain(f32x3, "f32x3", float32), plain(f32x4, "f32x4", float32),
    plain(u10msbx2, "u10msbx2", bits10_high), plain(u12msbx2, "u12msbx2", bits12_high),
    packed(ayuv, "ayuv", bits8, "ayuv"),
    packed(vuya, "vuya", bits8, "vuya"),
    packed_422(yvyu422, "yvyu422", bits8, "yvyu"),
    packed_422(y212le, "y212le", bits12_high, "yuyv"),
    packed(xv30le, "xv30le", bits10_packed, "uyv"),
    packed(xrgb, "0rgb", bits8, "0rgb"),
    packed(xbgr, "0bgr", bits8, "0bgr"),
    with_alpha_plane(planar(yuva422p12le, "yuva422p12le", bits12, 2, 1)),
    with_alpha_plane(planar(yuva444p12le, "yuva444p12le", bits12, 1, 1)),
    with_alpha_plane(planar_rgb(gbrap10le, "gbrap10le", bits10)),
    with_alpha_plane(planar_rgb(gbrap12le, "gbrap12le", bits12)),
};

constexpr auto aliases = std::to_array<std::pair<std::string_view, Format>>({
    {"i420", yuv420p}, {"iyuv", yuv420p}, {"yu12", yuv420p}, {"i422", yuv422p}, {"i444", yuv444p},
    {"i010", yuv420p10le}, {"gray8", gray}, {"grey", gray}, {"y8", gray}, {"y800", gray},
    {"y16", gray16le}, {"yuy2", yuyv422}, {"yuyv", yuyv422}, {"uyvy", uyvy422},
    {"rgb", rgb24}, {"bgr", bgr24}, {"rgbx", rgb0}, {"bgrx", bgr0},
    {"xrgb", xrgb}, {"xbgr", xbgr}, {"yvyu", yvyu422}, {"y410", xv30le},
});
// clang-format on

/// No two components share a sample, and each lies within its pixel.
constexpr bool lie_apart(const FormatInfo& info) {
    const std::span all{info.components.data(), detail::to_size(info.component_count)};
    return std::ranges::all_of(all, [&](const Component& one) {
        return one.offset < one.step && std::ranges::count_if(all, [&](const Component& other) {
                                            return other.plane == one.plane &&
                                                   other.offset % one.step == one.offset;
                                        }) == 1;
    });
}

/// What the kernels rely on: only chroma is subsampled, both of its components alike, and it alone
/// lies in planes 1 and 2 if it is.
constexpr bool is_subsampled_well(const FormatInfo& info) {
    const std::span all{info.components.data(), detail::to_size(info.component_count)};
    return std::ranges::all_of(all, [&](const Component& one) {
        const bool chroma = one.role == Role::cb || one.role == Role::cr;
        const Component model = chroma ? all[1] : Component{};
        return one.cell_width == model.cell_width && one.cell_height == model.cell_height &&
               4 % one.cell_width == 0 && one.cell_height <= 2 &&
               (info.family != Family::yuv || info.plane_count == 1 ||
                chroma == (one.plane == 1 || one.plane == 2));
    });
}

static_assert(std::ranges::all_of(table, [](const FormatInfo& info) {
    return &info == &table[std::size_t(info.format)];
}));
static_assert(std::ranges::all_of(table, lie_apart));
static_assert(std::ranges::all_of(table, is_subsampled_well));
static_assert(std::ranges::all_of(table, [](const FormatInfo& info) {
    return info.plane_count <= max_planes && info.bits + info.shift <= 8 * bytes_of(info.sample);
}));

} // namespace

std::span<const FormatInfo> all_formats() noexcept {
    return table;
}

const FormatInfo& format_info(Format format) {
    const auto index = static_cast<std::size_t>(format);
    if (index >= table.size()) {
        detail::refuse("format has the unknown value ", static_cast<int>(format));
    }
    return table[index];
}

int sample_bytes(SampleType type) noexcept {
    return bytes_of(type);
}

std::string_view to_string(Format format) {
    return format_info(format).name;
}

Format parse_format(std::string_view name) {
    const std::string lower = detail::lower_case(name);
    for (const auto& [alias, format] : aliases) {
        if (alias == lower) {
            return format;
        }
    }
    for (const FormatInfo& info : table) {
        if (info.name == lower || info.name == lower + "le" || info.name == lower + "x1") {
            return info.format;
        }
    }
    std::string choices;
    for (const FormatInfo& info : table) {
        choices.append(choices.empty() ? "" : ", ").append(info.name);
    }
    detail::refuse("unknown format '", name, "'; choose from ", choices);
}

} // namespace clframe
