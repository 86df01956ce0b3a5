#include "conversion.hpp"

#include "formats.hpp"
#include "sizes.hpp"

#include <clframe/convert.hpp>
#include <clframe/error.hpp>
#include <clframe/prepare.hpp>
#include <clframe/staging.hpp>

#include <vector>

namespace clframe::gst {
namespace {

/// Whether the light is that of `sRGB`, `bt601` or `bt709`. Elements put those on anything, to name
/// a matrix and a range, and GStreamer's converters keep the codes between them.
bool has_stock_light(const FrameDesc& desc) {
    const bool is_wide = desc.primaries == Primaries::p3 || desc.primaries == Primaries::bt2020;
    return !is_wide && (desc.transfer == Transfer::bt709 || desc.transfer == Transfer::srgb);
}

/// The scans that scan_of() may find in such a stream.
std::vector<Scan> scans_of(GstVideoInterlaceMode mode) {
    switch (mode) {
    case GST_VIDEO_INTERLACE_MODE_PROGRESSIVE:
        return {Scan::progressive};
    case GST_VIDEO_INTERLACE_MODE_MIXED:
        return {Scan::progressive, Scan::interlaced};
    case GST_VIDEO_INTERLACE_MODE_ALTERNATE:
        return {Scan::top_field, Scan::bottom_field};
    default:
        return {Scan::interlaced};
    }
}

/// Narrows `frame` to the buffer's crop, since a view runs the programs that were prepared. Returns
/// the crop if it is still to do, as one that splits chroma cells is.
std::optional<Rect> apply_crop(GstBuffer* buffer, const FrameDesc& negotiated, Frame& frame) {
    Rect rect{0, 0, negotiated.width, negotiated.height};
    const GstVideoCropMeta* meta = gst_buffer_get_video_crop_meta(buffer);
    if (meta != nullptr && meta->width > 0 && meta->height > 0) {
        rect = {static_cast<int>(meta->x), static_cast<int>(meta->y), static_cast<int>(meta->width),
                static_cast<int>(meta->height)};
    }
    try {
        frame = frame.crop(rect);
        return std::nullopt;
    } catch (const InvalidArgument&) {
        return rect;
    }
}

} // namespace

Conversion::Conversion(const Context& context, const Video& input, const Video& output,
                       const Settings& settings)
    : context_{context}, input_{input}, output_{output}, options_{settings.options} {
    if (has_stock_light(input.desc) && has_stock_light(output.desc)) {
        output_.desc = output.desc.with_tags(
            {.transfer = input.desc.transfer, .primaries = input.desc.primaries});
    }
    options_.pixel_aspect = input.pixel_aspect / output.pixel_aspect;
    keeps_codes_ = input.info.finfo == output.info.finfo && input.desc == output_.desc;
    output_.desc.format = with_opaque_padding(output.desc.format);
    if (format_info(output_.desc.format).components[3].role == Role::alpha) {
        options_.background = 0; // Borders are opaque, as other elements make them.
    }
    if (!settings.lut_file.empty()) {
        lut_ = Lut::load_cube(settings.lut_file);
    }
}

bool Conversion::changes_nothing() const {
    return keeps_codes_ && !lut_ && !adds_borders();
}

bool Conversion::adds_borders() const {
    return fit_for(input_.desc.width, input_.desc.height) == Fit::letterbox;
}

/// A side that was only rounded gets no border.
Fit Conversion::fit_for(int width, int height) const {
    const double ratio = options_.pixel_aspect * width / height;
    return has_shape(output_.desc.width, output_.desc.height, ratio) ? Fit::stretch : options_.fit;
}

Event Conversion::call(const Stream& stream, const Frame& from, const Frame& to,
                       const std::optional<Rect>& crop) const {
    const Rect shown = crop.value_or(Rect{0, 0, from.desc().width, from.desc().height});
    ResizeOptions options = options_;
    options.crop = crop;
    options.fit = fit_for(shown.width, shown.height);
    options.light.lut = lut_ ? &*lut_ : nullptr;
    const bool keeps_size = !crop && options.fit == Fit::stretch &&
                            shown.width == to.desc().width && shown.height == to.desc().height;
    return keeps_size ? convert(stream, from, to, {.light = options.light})
                      : resize(stream, from, to, options);
}

void Conversion::prepare() const {
    Staging staging{context_, false};
    const auto rehearse = [&](const Frame& from, const Frame& to) {
        return call(staging.stream(), from, to);
    };
    for (const Scan scan : scans_of(input_.info.interlace_mode)) {
        const FrameDesc from = input_.desc.with_tags({.scan = scan});
        const FrameDesc to = output_.desc.with_tags({.scan = scan});
        // Only a CPU works in the buffers. Other devices work on copies, which have one layout.
        if (context_.device().type == DeviceType::cpu) {
            clframe::prepare(staging.stream(), from, to, rehearse);
        } else {
            rehearse(Frame{context_, from}, Frame{context_, to}).wait();
        }
    }
    staging.finish();
}

void Conversion::run(const GstVideoFrame& from, const GstVideoFrame& to) const {
    const Tags scan{.scan = scan_of(from)};
    HostView result = view_of(to, output_.desc);
    result.desc = output_.desc.with_tags(scan);

    Staging staging{context_, false};
    Frame source = staging.source(view_of(from, input_.desc.with_tags(scan)));
    const std::optional<Rect> crop = apply_crop(from.buffer, input_.desc, source);
    (void)call(staging.stream(), source, staging.destination(result), crop);
    staging.finish();
}

} // namespace clframe::gst
