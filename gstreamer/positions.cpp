#include "positions.hpp"

#include "owned.hpp"

#include <string_view>

namespace clframe::gst {
namespace {

/// It is 0 before the pad has caps.
int side_of(GstPad* pad, const char* field) {
    int side = 0;
    if (const Owned<GstCaps> caps{gst_pad_get_current_caps(pad)}) {
        gst_structure_get_int(gst_caps_get_structure(caps.get(), 0), field, &side);
    }
    return side;
}

} // namespace

bool carry_meta(GstVideoFilter* filter, GstMeta* meta, GstBuffer* from, GstBuffer* to,
                bool can_scale) {
    bool has_size = false;
    for (const char* const* tags = gst_meta_api_type_get_tags(meta->info->api);
         tags != nullptr && *tags != nullptr; ++tags) {
        const std::string_view tag = *tags;
        if (tag == GST_META_TAG_VIDEO_SIZE_STR) {
            has_size = true;
        } else if (tag != GST_META_TAG_VIDEO_STR && tag != GST_META_TAG_VIDEO_ORIENTATION_STR) {
            return false;
        }
    }
    if (has_size && can_scale && meta->info->api != GST_VIDEO_CROP_META_API_TYPE &&
        meta->info->transform_func != nullptr) {
        GstVideoMetaTransform sizes{&filter->in_info, &filter->out_info};
        meta->info->transform_func(to, meta, from, gst_video_meta_transform_scale_get_quark(),
                                   &sizes);
    }
    return !has_size;
}

GstEvent* with_input_pointer(GstBaseTransform* transform, GstEvent* event) {
    event = gst_event_make_writable(event);
    GstStructure* fields = gst_event_writable_structure(event);
    for (const auto& [axis, side] : {std::pair{"pointer_x", "width"}, {"pointer_y", "height"}}) {
        const int output_side = side_of(transform->srcpad, side);
        if (double place = 0;
            output_side > 0 && gst_structure_get_double(fields, axis, &place) != FALSE) {
            gst_structure_set(fields, axis, G_TYPE_DOUBLE,
                              place * side_of(transform->sinkpad, side) / output_side, nullptr);
        }
    }
    return event;
}

} // namespace clframe::gst
