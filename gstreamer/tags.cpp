#include "tags.hpp"

#include "formats.hpp"
#include "owned.hpp"

#include <clframe/error.hpp>
#include <clframe/tags.hpp>

namespace clframe::gst {
namespace {

std::optional<Range> range_of(GstVideoColorRange range) {
    if (range == GST_VIDEO_COLOR_RANGE_UNKNOWN) {
        return std::nullopt;
    }
    return range == GST_VIDEO_COLOR_RANGE_0_255 ? Range::full : Range::limited;
}

std::optional<Siting> siting_of(const GstCaps* caps, const GstVideoInfo& info) {
    // Without a colorimetry, GstVideoInfo has its guess in place of the field.
    const char* named = gst_structure_get_string(gst_caps_get_structure(caps, 0), "chroma-site");
    const GstVideoChromaSite site =
        named != nullptr ? gst_video_chroma_site_from_string(named) : info.chroma_site;
    if (site == GST_VIDEO_CHROMA_SITE_UNKNOWN) {
        return std::nullopt;
    }
    if ((site & GST_VIDEO_CHROMA_SITE_H_COSITED) == 0) {
        return Siting::center;
    }
    return (site & GST_VIDEO_CHROMA_SITE_V_COSITED) != 0 ? Siting::topleft : Siting::left;
}

std::optional<float> peak_nits_of(const GstCaps* caps) {
    constexpr double units_in_a_nit = 10000;
    GstVideoContentLightLevel level{};
    GstVideoMasteringDisplayInfo display{};
    gst_video_content_light_level_from_caps(&level, caps);
    gst_video_mastering_display_info_from_caps(&display, caps);
    return peak_of(level.max_content_light_level,
                   display.max_display_mastering_luminance / units_in_a_nit);
}

} // namespace

TagNumbers numbers_of(const GstVideoColorimetry& color) {
    return {static_cast<int>(gst_video_color_matrix_to_iso(color.matrix)),
            static_cast<int>(gst_video_transfer_function_to_iso(color.transfer)),
            static_cast<int>(gst_video_color_primaries_to_iso(color.primaries))};
}

void refuse_caps(const GstCaps* caps) {
    throw InvalidArgument{std::string{"clframe cannot convert "} +
                          Owned<gchar>{gst_caps_to_string(caps)}.get()};
}

Video::Video(const GstCaps* caps) {
    const std::optional<Format> format = gst_video_info_from_caps(&info, caps) != FALSE
                                             ? format_of(info.finfo->format)
                                             : std::nullopt;
    if (!format) {
        refuse_caps(caps);
    }
    desc = completed(*format, info.width, GST_VIDEO_INFO_FIELD_HEIGHT(&info),
                     numbers_of(info.colorimetry),
                     {.range = range_of(info.colorimetry.range),
                      .siting = siting_of(caps, info),
                      .peak_nits = peak_nits_of(caps)});
    if (info.par_n <= 0) {
        info.par_n = info.par_d = 1;
    }
    pixel_aspect = 1.0 * info.par_n / info.par_d;
}

Scan scan_of(const GstVideoFrame& frame) {
    if (frame.info.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE) {
        return GST_VIDEO_BUFFER_IS_BOTTOM_FIELD(frame.buffer) ? Scan::bottom_field
                                                              : Scan::top_field;
    }
    // Each field is made from its own, so their order makes no difference.
    return GST_VIDEO_FRAME_IS_INTERLACED(&frame) ? Scan::interlaced : Scan::progressive;
}

std::string colorimetry_of(const FrameDesc& desc) {
    const TagNumbers numbers = desc.tag_numbers();
    const GstVideoColorimetry color{
        desc.effective_range() == Range::full ? GST_VIDEO_COLOR_RANGE_0_255
                                              : GST_VIDEO_COLOR_RANGE_16_235,
        format_info(desc.format).family == Family::rgb
            ? GST_VIDEO_COLOR_MATRIX_RGB
            : gst_video_color_matrix_from_iso(static_cast<guint>(numbers.matrix)),
        gst_video_transfer_function_from_iso(static_cast<guint>(numbers.transfer)),
        gst_video_color_primaries_from_iso(static_cast<guint>(numbers.primaries))};
    return Owned<gchar>{gst_video_colorimetry_to_string(&color)}.get();
}

const char* chroma_site_of(const FrameDesc& desc) {
    if (desc.siting == Siting::center) {
        return "jpeg";
    }
    return desc.siting == Siting::left ? "mpeg2" : "cosited";
}

} // namespace clframe::gst
