#include "negotiation.hpp"

#include "formats.hpp"
#include "sizes.hpp"
#include "tags.hpp"

#include <clframe/tags.hpp>

#include <algorithm>
#include <tuple>
#include <vector>

namespace clframe::gst {
namespace {

Owned<GstCaps> convertible_caps() {
    guint count = 0;
    const GstVideoFormat* all = gst_video_formats_raw(&count);
    std::vector<GstVideoFormat> formats;
    std::copy_if(all, all + count, std::back_inserter(formats), format_of);
    count = static_cast<guint>(formats.size());

    Owned<GstCaps> caps{gst_video_make_raw_caps(formats.data(), count)};
    gst_caps_append(caps.get(),
                    gst_video_make_raw_caps_with_features(
                        formats.data(), count,
                        gst_caps_features_new(GST_CAPS_FEATURE_FORMAT_INTERLACED, nullptr)));
    gst_caps_set_simple(caps.get(), "width", GST_TYPE_INT_RANGE, 1, max_side, "height",
                        GST_TYPE_INT_RANGE, 1, max_side, nullptr);
    return caps;
}

Owned<GstCaps> intersection(GstCaps* preferred, GstCaps* other) {
    return Owned<GstCaps>{gst_caps_intersect_full(preferred, other, GST_CAPS_INTERSECT_FIRST)};
}

/// The strings that a field allows. There are none if it is missing, which allows any.
std::vector<const char*> choices(const GstStructure* structure, const char* field) {
    const GValue* value = gst_structure_get_value(structure, field);
    const bool is_list = value != nullptr && GST_VALUE_HOLDS_LIST(value);
    std::vector<const char*> found;
    for (guint index = 0; index < (is_list ? gst_value_list_get_size(value) : 1); ++index) {
        const GValue* each = is_list ? gst_value_list_get_value(value, index) : value;
        if (each != nullptr && G_VALUE_HOLDS_STRING(each)) {
            found.push_back(g_value_get_string(each));
        }
    }
    return found;
}

GstVideoColorimetry parsed(const char* colorimetry) {
    GstVideoColorimetry color{};
    gst_video_colorimetry_from_string(&color, colorimetry);
    return color;
}

bool is_rgb(const GstVideoColorimetry& color) {
    return color.matrix == GST_VIDEO_COLOR_MATRIX_RGB;
}

/// A colorimetry such as `sRGB` asks for RGB, and one such as `bt709` for YUV. HDR asks for more
/// than 8 bits.
bool suits_colorimetry(const GstVideoFormatInfo& format, const GstStructure* output) {
    const auto suits = [&](const char* name) {
        const GstVideoColorimetry color = parsed(name);
        const std::optional<Transfer> transfer = tags_of(numbers_of(color)).transfer;
        return is_rgb(color) == GST_VIDEO_FORMAT_INFO_IS_RGB(&format) &&
               (format.depth[0] > 8 || !transfer || !is_hdr(*transfer));
    };
    const std::vector<const char*> names = choices(output, "colorimetry");
    return names.empty() || std::ranges::any_of(names, suits);
}

/// What a change of format loses, the gravest first, and then what it wastes.
auto cost(const GstVideoFormatInfo& from, const GstVideoFormatInfo& to) {
    const auto gained = [&](auto measure) {
        return static_cast<int>(measure(to)) - static_cast<int>(measure(from));
    };
    const int color = gained([](auto& of) { return !GST_VIDEO_FORMAT_INFO_IS_GRAY(&of); });
    const int alpha = gained([](auto& of) { return GST_VIDEO_FORMAT_INFO_HAS_ALPHA(&of); });
    const int chroma = -gained([](auto& of) { return of.w_sub[1] + of.h_sub[1]; });
    const int bits = gained([](auto& of) { return of.depth[0]; });
    const int rgb = gained([](auto& of) { return GST_VIDEO_FORMAT_INFO_IS_RGB(&of); });
    const auto lost = [](int gain) { return std::max(-gain, 0); };
    return std::tuple{lost(color),   lost(alpha),      lost(chroma),    lost(bits),  std::abs(bits),
                      std::abs(rgb), std::abs(chroma), std::abs(alpha), &from != &to};
}

/// One structure of `offered`, with its best format. Of equals, the first is taken.
Owned<GstCaps> with_best_format(GstCaps* input, const Video& video, const GstCaps* offered) {
    using Cost = std::tuple<bool, decltype(cost({}, {})), bool>;
    std::optional<Cost> least;
    Owned<GstCaps> best;
    for (guint index = 0; index < gst_caps_get_size(offered); ++index) {
        const Owned<GstCaps> one{gst_caps_copy_nth(offered, index)};
        const GstStructure* structure = gst_caps_get_structure(one.get(), 0);
        const bool changes_more = gst_caps_can_intersect(one.get(), input) == FALSE;
        for (const char* name : choices(structure, "format")) {
            const GstVideoFormatInfo& format =
                *gst_video_format_get_info(gst_video_format_from_string(name));
            const Cost own{!suits_colorimetry(format, structure), cost(*video.info.finfo, format),
                           changes_more};
            if (!least || own < *least) {
                least = own;
                best.reset(gst_caps_copy(one.get()));
                gst_caps_set_simple(best.get(), "format", G_TYPE_STRING, name, nullptr);
            }
        }
    }
    return best;
}

/// Sets the field to `wanted` if it allows that.
void prefer(GstStructure* output, const char* field, const char* wanted) {
    if (gst_structure_has_field(output, field) != FALSE) {
        gst_structure_fixate_field_string(output, field, wanted);
    } else {
        gst_structure_set(output, field, G_TYPE_STRING, wanted, nullptr);
    }
}

/// Where there is a list, this takes the entry that needs the least conversion from `wanted`.
void prefer_colorimetry(GstStructure* output, const std::string& wanted) {
    const std::vector<const char*> names = choices(output, "colorimetry");
    const auto differences = [own = parsed(wanted.c_str())](const char* name) {
        const GstVideoColorimetry other = parsed(name);
        return std::tuple{is_rgb(other) != is_rgb(own), other.transfer != own.transfer,
                          other.primaries != own.primaries, other.matrix != own.matrix,
                          other.range != own.range};
    };
    const std::string best = names.empty() ? wanted : std::ranges::min(names, {}, differences);
    prefer(output, "colorimetry", best.c_str());
}

/// Which of the library's rules suit the elements that take such output.
Medium medium_for(const GstStructure* input, const FrameDesc& source, Format format) {
    const FormatInfo& to = format_info(format);
    const bool is_yuv = format_info(source.format).family == Family::yuv;
    // Windows and picture encoders show RGB as sRGB, whatever its caps say.
    if (is_yuv && to.family == Family::rgb && to.bits == 8) {
        return Medium::plain_picture;
    }
    // With no matrix to keep, the best one is that which a reader would guess.
    const bool names_matrix = is_yuv && gst_structure_has_field(input, "colorimetry") != FALSE;
    return names_matrix ? Medium::memory : Medium::y4m;
}

/// The format and the size of `output` are fixed already.
void fixate_color(const GstStructure* input, const FrameDesc& source, GstStructure* output) {
    const Format format =
        format_of(gst_video_format_from_string(gst_structure_get_string(output, "format"))).value();
    ResultRequest request{.format = format, .medium = medium_for(input, source, format)};
    gst_structure_get_int(output, "width", &request.width);
    gst_structure_get_int(output, "height", &request.height);
    const FrameDesc result = result_of(source, request);
    prefer_colorimetry(output, colorimetry_of(result));
    if (format_info(format).components[1].cell_width > 1) {
        prefer(output, "chroma-site", chroma_site_of(result));
    }
}

/// HDR metadata holds as long as the transfer does, unless the output has its own.
void keep_hdr_metadata(const GstStructure* input, GstStructure* output) {
    const std::array fields{mastering_field, light_level_field};
    if (std::ranges::any_of(fields,
                            [&](auto field) { return gst_structure_has_field(output, field); })) {
        return;
    }
    for (const char* field : fields) {
        if (const GValue* value = gst_structure_get_value(input, field)) {
            gst_structure_set_value(output, field, value);
        }
    }
}

} // namespace

Owned<GstCaps> template_caps() {
    Owned<GstCaps> caps = convertible_caps();
    gst_caps_append(caps.get(), gst_caps_from_string("video/x-raw(ANY)"));
    return caps;
}

bool is_convertible(GstCaps* caps) {
    return gst_caps_can_intersect(caps, convertible_caps().get()) != FALSE;
}

Owned<GstCaps> other_side(GstCaps* caps) {
    const Owned<GstCaps> convertible = convertible_caps();
    const Owned<GstCaps> known = intersection(caps, convertible.get());
    Owned<GstCaps> free{gst_caps_new_empty()};
    for (guint index = 0; index < gst_caps_get_size(known.get()); ++index) {
        GstCaps* one = gst_caps_copy_nth(known.get(), index);
        gst_structure_remove_fields(gst_caps_get_structure(one, 0), "format", "width", "height",
                                    "pixel-aspect-ratio", "colorimetry", "chroma-site",
                                    mastering_field, light_level_field, nullptr);
        free.reset(gst_caps_merge(free.release(), one));
    }
    // What cannot be converted can still pass through.
    return Owned<GstCaps>{
        gst_caps_merge(intersection(free.get(), convertible.get()).release(), gst_caps_ref(caps))};
}

Owned<GstCaps> fixated(GstCaps* input, GstCaps* offered) {
    if (gst_caps_is_subset(input, offered) != FALSE) {
        return Owned<GstCaps>{gst_caps_ref(input)};
    }
    if (!is_convertible(input)) {
        return Owned<GstCaps>{gst_caps_fixate(intersection(input, offered).release())};
    }
    const Video video{input};
    Owned<GstCaps> caps = with_best_format(input, video, offered);
    const GstStructure* from = gst_caps_get_structure(input, 0);
    GstStructure* to = gst_caps_get_structure(caps.get(), 0);
    fixate_size(video.info, to);
    fixate_color(from, video.desc, to);
    prefer(to, "interlace-mode", gst_video_interlace_mode_to_string(video.info.interlace_mode));
    gst_structure_fixate(to);
    if (Video{caps.get()}.desc.transfer == video.desc.transfer) {
        keep_hdr_metadata(from, to);
    }
    return caps;
}

} // namespace clframe::gst
