#include "formats.hpp"

#include <algorithm>
#include <utility>

namespace clframe::gst {
namespace {

using enum Format;

// They go by name, so that those of a newer GStreamer need no test of its version. YV12 and BGRP
// differ from their twins in the order of their planes, which view_of() follows.
// clang-format off
constexpr auto formats = std::to_array<std::pair<std::string_view, Format>>({
    {"GRAY8", gray}, {"GRAY16_LE", gray16le},
    {"NV12", nv12}, {"NV21", nv21}, {"NV16", nv16}, {"NV24", nv24},
    {"P010_10LE", p010le}, {"P012_LE", p012le}, {"P016_LE", p016le},
    {"I420", yuv420p}, {"YV12", yuv420p}, {"I420_10LE", yuv420p10le}, {"I420_12LE", yuv420p12le},
    {"Y42B", yuv422p}, {"I422_10LE", yuv422p10le}, {"I422_12LE", yuv422p12le}, {"Y41B", yuv411p},
    {"Y444", yuv444p}, {"Y444_10LE", yuv444p10le}, {"Y444_12LE", yuv444p12le},
    {"Y444_16LE", yuv444p16le},
    {"A420", yuva420p}, {"A420_10LE", yuva420p10le},
    {"A422", yuva422p}, {"A422_10LE", yuva422p10le}, {"A422_12LE", yuva422p12le},
    {"A444", yuva444p}, {"A444_10LE", yuva444p10le}, {"A444_12LE", yuva444p12le},
    {"YUY2", yuyv422}, {"UYVY", uyvy422}, {"YVYU", yvyu422}, {"Y210", y210le}, {"Y212_LE", y212le},
    {"v210", v210}, {"AYUV", ayuv}, {"VUYA", vuya}, {"Y410", xv30le}, {"AYUV64", ayuv64le},
    {"RGB", rgb24}, {"BGR", bgr24}, {"RGBx", rgb0}, {"BGRx", bgr0}, {"xRGB", xrgb}, {"xBGR", xbgr},
    {"RGBA", rgba}, {"BGRA", bgra}, {"ARGB", argb}, {"ABGR", abgr}, {"RGBA64_LE", rgba64le},
    {"GBR", gbrp}, {"GBR_10LE", gbrp10le}, {"GBR_12LE", gbrp12le}, {"GBR_16LE", gbrp16le},
    {"GBRA", gbrap}, {"GBRA_10LE", gbrap10le}, {"GBRA_12LE", gbrap12le},
    {"RGBP", rgbp}, {"BGRP", rgbp},
});
// clang-format on

} // namespace

std::optional<Format> format_of(GstVideoFormat format) {
    const std::string_view name = gst_video_format_get_info(format)->name;
    const auto found =
        std::ranges::find_if(formats, [&](const auto& row) { return row.first == name; });
    return found != formats.end() ? std::optional{found->second} : std::nullopt;
}

Format with_opaque_padding(Format format) {
    constexpr std::array twins{std::pair{rgb0, rgba}, std::pair{bgr0, bgra}, std::pair{xrgb, argb},
                               std::pair{xbgr, abgr}};
    for (const auto& [padded, with_alpha] : twins) {
        if (format == padded) {
            return with_alpha;
        }
    }
    return format;
}

HostView view_of(const GstVideoFrame& frame, const FrameDesc& like) {
    HostView view{like.resized(frame.info.width, GST_VIDEO_INFO_FIELD_HEIGHT(&frame.info))};
    const FormatInfo& info = format_info(like.format);
    // Both sides count components as Y, U, V or R, G, B, and then alpha.
    for (std::size_t index = 0; std::cmp_less(index, info.component_count); ++index) {
        const guint theirs = frame.info.finfo->plane[index];
        view.planes.at(static_cast<std::size_t>(info.components.at(index).plane)) = {
            frame.data[theirs], frame.info.stride[theirs]};
    }
    return view;
}

} // namespace clframe::gst
