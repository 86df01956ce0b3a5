#pragma once

/// @file
/// Views of FFmpeg's frames in host memory. Programs that include this link libavutil themselves.
/// ffmpeg_opencl.hpp has the frames that are on an OpenCL device.
///
///     const Frame source{context, ffmpeg::describe(*decoded)};
///     upload(stream, ffmpeg::view(*decoded), source);
///     resize(stream, source, small);
///     ffmpeg::set_resized(*scaled, small.desc(), *decoded);
///     av_frame_get_buffer(scaled, 0);
///     download(stream, small, ffmpeg::view(*scaled));
///
/// These keep no state, and throw InvalidArgument for a frame that clframe cannot describe.

#include <clframe/error.hpp>
#include <clframe/frame.hpp>
#include <clframe/interop/ffmpeg_side_data.hpp>
#include <clframe/resize.hpp>
#include <clframe/tags.hpp>

extern "C" {
#include <libavutil/frame.h>
#include <libavutil/hwcontext.h>
#include <libavutil/pixdesc.h>
}

#include <new>
#include <string>

namespace clframe::ffmpeg {

/// The width of the frame's pixels over their height; 1 if it does not say.
[[nodiscard]] inline double pixel_aspect(const AVFrame& frame) {
    const AVRational ratio = frame.sample_aspect_ratio;
    return ratio.num > 0 && ratio.den > 0 ? av_q2d(ratio) : 1.0;
}

/// The field that was taken first, by the frame's flags; empty for a progressive frame.
[[nodiscard]] inline std::optional<Field> first_field(const AVFrame& frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
    const bool is_interlaced = (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
    const bool is_top = (frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0;
#else
    const bool is_interlaced = frame.interlaced_frame != 0;
    const bool is_top = frame.top_field_first != 0;
#endif
    return is_interlaced ? std::optional{is_top ? Field::top : Field::bottom} : std::nullopt;
}

} // namespace clframe::ffmpeg

namespace clframe::detail {

[[noreturn]] inline void refuse_av_frame(const std::string& property, const char* value,
                                         const std::string& rest) {
    throw InvalidArgument{"the AVFrame's " + property + " is " +
                          (value != nullptr ? value : "not valid") + rest};
}

inline int av_cropped(int side, std::size_t before, std::size_t after) {
    const auto whole = static_cast<std::size_t>(side > 0 ? side : 0);
    return before < whole && after < whole - before ? static_cast<int>(whole - before - after) : 0;
}

struct AvFormat {
    const FormatInfo& info;
    bool is_jpeg; ///< It is a `yuvj` format.
};

inline AvFormat av_format(const AVFrame& frame) {
    auto pixels = static_cast<AVPixelFormat>(frame.format);
    if (pixels == AV_PIX_FMT_OPENCL && frame.hw_frames_ctx != nullptr) {
        pixels = reinterpret_cast<const AVHWFramesContext*>(frame.hw_frames_ctx->data)->sw_format;
    }
    const AVPixFmtDescriptor* about = av_pix_fmt_desc_get(pixels);
    if (about == nullptr) {
        refuse_av_frame("format", nullptr, "");
    }
    if ((about->flags & AV_PIX_FMT_FLAG_HWACCEL) != 0) {
        refuse_av_frame("format", about->name,
                        ", which is hardware memory that clframe cannot reach; use "
                        "av_hwframe_map to OpenCL, or av_hwframe_transfer_data");
    }
    std::string name = about->name;
    const bool is_jpeg = name.starts_with("yuvj");
    name.erase(3, is_jpeg ? 1 : 0);
    for (const FormatInfo& info : all_formats()) {
        if (info.name == name) {
            return {info, is_jpeg};
        }
    }
    refuse_av_frame("format", about->name, ", which clframe does not have");
}

/// FFmpeg's scaler takes all RGB for full range, so a frame's claim to the contrary is often stale.
/// That of a decoded picture file, which is packed and has the matrix number of RGB, is true.
inline std::optional<Range> av_range(const AVFrame& frame, const AvFormat& format) {
    if (format.is_jpeg || frame.color_range == AVCOL_RANGE_JPEG) {
        return Range::full;
    }
    const bool is_true = format.info.family != Family::rgb ||
                         (frame.colorspace == AVCOL_SPC_RGB && format.info.plane_count == 1);
    return frame.color_range == AVCOL_RANGE_MPEG && is_true ? std::optional{Range::limited}
                                                            : std::nullopt;
}

inline std::optional<Siting> av_siting(const AVFrame& frame, const AvFormat& format) {
    const AVChromaLocation location = frame.chroma_location;
    const Component& chroma = format.info.components[1];
    if (location == AVCHROMA_LOC_UNSPECIFIED || chroma.cell_width * chroma.cell_height == 1) {
        return format.is_jpeg ? std::optional{Siting::center} : std::nullopt;
    }
    if (location == AVCHROMA_LOC_TOPLEFT) {
        return Siting::topleft;
    }
    if (chroma.cell_height != 1 && location != AVCHROMA_LOC_LEFT &&
        location != AVCHROMA_LOC_CENTER) {
        refuse_av_frame("chroma_location", av_chroma_location_name(location),
                        "; clframe has left, center and topleft, so name the nearest siting");
    }
    const bool cosited = location == AVCHROMA_LOC_LEFT || location == AVCHROMA_LOC_BOTTOMLEFT;
    return cosited ? Siting::left : Siting::center;
}

inline Scan av_scan(const AVFrame& frame, Family family) {
    const std::optional<Field> first = ffmpeg::first_field(frame);
    // FFmpeg flags a PNG that is stored in Adam7 order as interlaced, though it has no fields. RGB
    // that was made from interlaced video differs from it by its chroma location.
    const bool is_adam7 = first == Field::bottom && family != Family::yuv &&
                          frame.pict_type == AV_PICTURE_TYPE_I &&
                          frame.chroma_location == AVCHROMA_LOC_UNSPECIFIED;
    if (!first || is_adam7) {
        return Scan::progressive;
    }
    return first == Field::top ? Scan::top_first : Scan::bottom_first;
}

/// With an unknown order, the frame's own stays.
inline void av_set_scan(AVFrame& frame, Scan scan) {
    if (scan == Scan::interlaced) {
        return;
    }
#ifdef AV_FRAME_FLAG_INTERLACED
    frame.flags &= ~(AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST);
    frame.flags |= (is_interlaced(scan) ? AV_FRAME_FLAG_INTERLACED : 0) |
                   (scan == Scan::top_first ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
#else
    frame.interlaced_frame = is_interlaced(scan) ? 1 : 0;
    frame.top_field_first = scan == Scan::top_first ? 1 : 0;
#endif
}

/// The pixel format for `desc`, in a frame that has the properties of `like`.
inline AVPixelFormat av_format_for(const FrameDesc& desc, const AVFrame& like) {
    validate(desc);
    const AVPixelFormat pixels = av_get_pix_fmt(std::string{to_string(desc.format)}.c_str());
    if (pixels == AV_PIX_FMT_NONE || desc.count != 1) {
        throw InvalidArgument{"an AVFrame cannot hold " + to_string(desc)};
    }
    if (format_info(desc.format).family == Family::rgb && desc.effective_range() != Range::full) {
        throw InvalidArgument{"an AVFrame cannot hold limited-range RGB"};
    }
    if (desc.scan == Scan::interlaced && !ffmpeg::first_field(like)) {
        throw InvalidArgument{"an AVFrame cannot hold fields of an unknown order; make the scan "
                              "top_first or bottom_first"};
    }
    return pixels;
}

/// `desc`, with the light that a call from `source` gives it where it names none.
inline FrameDesc av_with_light(FrameDesc desc, const FrameDesc& source) {
    const Tags asked{.transfer = desc.transfer, .primaries = desc.primaries};
    const FrameDesc result = result_of(source, {.format = desc.format, .tags = asked});
    const TagNumbers named = desc.tag_numbers();
    if (named.transfer == TagNumbers::unspecified) {
        desc.transfer = result.transfer;
        desc.came_as.transfer = result.came_as.transfer;
    }
    // Primaries that neither side names are only assumed, so they are not written.
    if (named.primaries == TagNumbers::unspecified &&
        source.tag_numbers().primaries != TagNumbers::unspecified) {
        desc.primaries = result.primaries;
        desc.came_as.primaries = result.came_as.primaries;
    }
    desc.peak_nits = desc.peak_nits ? desc.peak_nits : result.peak_nits;
    return desc;
}

/// Describes `frame`, which has the properties of a picture `source`. `changes` are those that
/// the two descriptions do not show.
inline void av_describe(AVFrame& frame, const FrameDesc& given, const FrameDesc& source,
                        AvChanges changes) {
    frame.format = av_format_for(given, frame);
    const FrameDesc desc = av_with_light(given, source);
    const TagNumbers numbers = desc.tag_numbers();
    const Family family = format_info(desc.format).family;

    const bool has_new_transfer = desc.transfer != source.transfer;
    const bool has_new_primaries = desc.primaries != source.primaries;
    changes.profile = has_new_transfer || has_new_primaries;
    // HDR side data stays true when the tags that it lacked are filled in.
    changes.light = is_hdr(desc.transfer)
                        ? (has_new_transfer && source.transfer != Transfer::unspecified) ||
                              (has_new_primaries && source.primaries != Primaries::unspecified)
                        : changes.profile;
    changes.codes = changes.codes || changes.light || family != format_info(source.format).family ||
                    (family == Family::yuv && desc.matrix != source.matrix) ||
                    desc.effective_range() != source.effective_range() ||
                    (desc.transfer == Transfer::pq && desc.peak_nits != source.peak_nits);
    av_remove_stale(frame, changes, family);
    if (desc.transfer == Transfer::pq && desc.peak_nits) {
        av_set_peak(frame, *desc.peak_nits);
    }
    av_set_orientation(frame, desc.orientation);
    av_set_scan(frame, desc.scan);

    constexpr std::array sitings{AVCHROMA_LOC_LEFT, AVCHROMA_LOC_CENTER, AVCHROMA_LOC_TOPLEFT};
    frame.width = desc.width;
    frame.height = desc.height;
    frame.crop_left = frame.crop_top = frame.crop_right = frame.crop_bottom = 0;
    frame.colorspace =
        family == Family::rgb ? AVCOL_SPC_RGB : static_cast<AVColorSpace>(numbers.matrix);
    frame.color_range = desc.effective_range() == Range::full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    frame.color_trc = static_cast<AVColorTransferCharacteristic>(numbers.transfer);
    frame.color_primaries = static_cast<AVColorPrimaries>(numbers.primaries);
    frame.chroma_location = sitings.at(static_cast<std::size_t>(desc.siting));
}

/// What the properties that av_frame_copy_props() gave `frame` say of the picture that they came
/// from. They leave out its size and format, so it is taken to have more than 8 bits, as nearly all
/// HDR has.
inline FrameDesc av_former(const AVFrame& frame, const FrameDesc& desc) {
    const TagNumbers numbers{frame.colorspace, frame.color_trc, frame.color_primaries};
    const Format format = frame.colorspace == AVCOL_SPC_RGB ? Format::rgb48le : Format::p010le;
    const Matrix matrix = tags_of(numbers).matrix.value_or(desc.matrix);
    const bool lacks_weights = matrix == Matrix::derived && !tags_of(numbers).primaries;
    return completed(format, desc.width, desc.height, numbers,
                     {.matrix = lacks_weights ? Matrix::bt709 : matrix,
                      .range = av_range(frame, {format_info(format), false}),
                      .peak_nits = av_peak_nits(frame),
                      .orientation = av_orientation(frame)});
}

/// Whether the rows of one are the columns of the other.
inline bool av_transposes(const FrameDesc& source, const FrameDesc& desc) {
    return (display_matrix(source.orientation)[0] == 0) !=
           (display_matrix(desc.orientation)[0] == 0);
}

/// Makes the frame's pixels `widening` times as wide for their height, and then swaps their sides
/// if `transposes`. An unknown shape stays unknown.
inline void av_reshape_pixels(AVFrame& frame, double widening, bool transposes) {
    AVRational& ratio = frame.sample_aspect_ratio;
    if (ratio.num > 0 && ratio.den > 0) {
        // H.264 and HEVC hold 16 bits of each side.
        ratio = widening == 1 ? ratio : av_d2q(av_q2d(ratio) * widening, 65535);
        ratio = transposes ? av_inv_q(ratio) : ratio;
    }
}

} // namespace clframe::detail

namespace clframe::ffmpeg {

/// The frame's format, size and tags; for `AV_PIX_FMT_OPENCL`, those of its software format. Other
/// hardware frames are refused. The size is what the `crop_` members leave.
///
/// `tags` take precedence over the frame's own, and completed() fills in what neither says. Before
/// FFmpeg 6.1, a container's orientation reaches only the first frame, and only after
/// av_format_inject_global_side_data(), so give it in `tags` for the later ones.
[[nodiscard]] inline FrameDesc describe(const AVFrame& frame, Tags tags = {}) {
    const detail::AvFormat format = detail::av_format(frame);
    tags.range = tags.range ? tags.range : detail::av_range(frame, format);
    tags.siting = tags.siting ? tags.siting : detail::av_siting(frame, format);
    tags.peak_nits = tags.peak_nits ? tags.peak_nits : detail::av_peak_nits(frame);
    tags.scan = tags.scan.value_or(detail::av_scan(frame, format.info.family));
    tags.orientation = tags.orientation.value_or(detail::av_orientation(frame));
    return completed(format.info.format,
                     detail::av_cropped(frame.width, frame.crop_left, frame.crop_right),
                     detail::av_cropped(frame.height, frame.crop_top, frame.crop_bottom),
                     {frame.colorspace, frame.color_trc, frame.color_primaries}, tags);
}

/// Sets the frame's format, size and tags, as av_frame_get_buffer() needs before it allocates a
/// destination.
///
/// Properties that the frame already has, as after av_frame_copy_props(), are taken for those of
/// the call's source. Where `desc` names no light, the frame gets what a call makes of theirs. Side
/// data that may no longer hold is updated or removed. The pixels keep their shape, and turn with
/// the orientation. For a picture that may have been stretched, use set_resized().
inline void set_description(AVFrame& frame, const FrameDesc& desc) {
    validate(desc);
    const FrameDesc source = detail::av_former(frame, desc);
    detail::av_describe(frame, desc, source,
                        {.grid = true, .framing = source.orientation != desc.orientation});
    detail::av_reshape_pixels(frame, 1, detail::av_transposes(source, desc));
}

/// Makes a new or unreferenced `frame` ready for what resize(), scale() or convert() makes of
/// `source` in a destination `desc`. It gets the source's times and other properties, the
/// description, a pixel aspect that keeps the picture's shape on screen, and the side data that
/// still holds.
///
/// `options` are those of the call, and `source_tags` those that describe() was given.
inline void set_resized(AVFrame& frame, FrameDesc desc, const AVFrame& source,
                        const ResizeOptions& options = {}, const Tags& source_tags = {}) {
    const FrameDesc from = describe(source, source_tags);
    if (!desc.peak_nits && options.light.destination_peak_nits) {
        desc.peak_nits = static_cast<float>(*options.light.destination_peak_nits);
    }
    detail::av_format_for(desc, source);
    const Window whole = window_of({0, 0, from.width, from.height});
    const Window shown = options.window.value_or(options.crop ? window_of(*options.crop) : whole);
    const bool transposes = detail::av_transposes(from, desc);
    const int across = transposes ? desc.height : desc.width;
    const int down = transposes ? desc.width : desc.height;
    const double stretching = shown.width * down / (shown.height * across);
    const double widening = options.fit == Fit::stretch ? stretching : 1 / options.pixel_aspect;
    if (!std::isfinite(widening) || widening <= 0) {
        throw InvalidArgument{"the crop, the window and the pixel aspect must be positive"};
    }
    if (&frame == &source) {
        throw InvalidArgument{"the AVFrame is its own source; give a new one for the result"};
    }
    if (av_frame_copy_props(&frame, &source) < 0) {
        throw std::bad_alloc{};
    }
    // A fit pads or cuts a picture whose shape is a pixel or more from the destination's.
    const bool is_reframed = shown != whole || from.orientation != desc.orientation ||
                             std::abs(stretching / widening - 1) * std::min(across, down) >= 1;
    const bool is_moved = is_reframed || desc.width != source.width || desc.height != source.height;
    detail::av_describe(
        frame, desc, from,
        {.grid = is_moved, .framing = is_reframed, .codes = options.light.lut != nullptr});
    detail::av_reshape_pixels(frame, widening, transposes);
}

/// The frame's own memory, valid while it keeps its buffers. Before writing through it, make sure
/// that nobody shares them, with av_frame_make_writable(). `tags` are as for describe().
[[nodiscard]] inline HostView view(AVFrame& frame, const Tags& tags = {}) {
    HostView made{describe(frame, tags)};
    if (frame.format == AV_PIX_FMT_OPENCL) {
        detail::refuse_av_frame("format", "opencl", ", which is not host memory; use ffmpeg::wrap");
    }
    if ((frame.crop_left | frame.crop_top | frame.crop_right | frame.crop_bottom) != 0) {
        throw InvalidArgument{"the AVFrame is still to be cropped; use av_frame_apply_cropping"};
    }
    for (std::size_t plane = 0; plane < made.planes.size(); ++plane) {
        made.planes[plane] = {frame.data[plane], frame.linesize[plane]};
    }
    return made;
}

[[nodiscard]] inline ConstHostView view(const AVFrame& frame, const Tags& tags = {}) {
    return view(const_cast<AVFrame&>(frame), tags);
}

} // namespace clframe::ffmpeg
