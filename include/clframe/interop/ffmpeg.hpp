#pragma once

/// @file
/// Views of FFmpeg's frames in host memory. Programs that include this link libavutil themselves.
/// ffmpeg_opencl.hpp has the frames that are on an OpenCL device.
///
///     const Frame frame{context, ffmpeg::describe(*decoded)};
///     upload(stream, ffmpeg::view(*decoded), frame);
///
/// These keep no state, and throw InvalidArgument for a frame that clframe cannot describe.

#include <clframe/error.hpp>
#include <clframe/frame.hpp>

extern "C" {
#include <libavutil/frame.h>
#include <libavutil/hwcontext.h>
#include <libavutil/mastering_display_metadata.h>
#include <libavutil/pixdesc.h>
}

#include <cmath>
#include <cstring>
#include <new>
#include <numbers>
#include <string>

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

inline Matrix av_matrix(const AVFrame& frame, Family family) {
    switch (frame.colorspace) {
    case AVCOL_SPC_BT709:
        return Matrix::bt709;
    case AVCOL_SPC_BT470BG:
    case AVCOL_SPC_SMPTE170M:
        return Matrix::bt601;
    case AVCOL_SPC_BT2020_NCL:
        return Matrix::bt2020;
    default:
        if (family == Family::yuv && frame.colorspace != AVCOL_SPC_UNSPECIFIED) {
            refuse_av_frame("colorspace", av_color_space_name(frame.colorspace),
                            "; clframe has BT.601, BT.709 and non-constant-luminance BT.2020");
        }
        return untagged_matrix(frame.height);
    }
}

inline Siting av_siting(const AVFrame& frame, const Component& chroma, Siting unspecified) {
    const AVChromaLocation location = frame.chroma_location;
    if (location == AVCHROMA_LOC_UNSPECIFIED || chroma.cell_width * chroma.cell_height == 1) {
        return unspecified;
    }
    if (location == AVCHROMA_LOC_TOPLEFT) {
        return Siting::topleft;
    }
    if (chroma.cell_height != 1 && location != AVCHROMA_LOC_LEFT &&
        location != AVCHROMA_LOC_CENTER) {
        refuse_av_frame("chroma_location", av_chroma_location_name(location),
                        "; clframe has left, center and topleft");
    }
    const bool cosited = location == AVCHROMA_LOC_LEFT || location == AVCHROMA_LOC_BOTTOMLEFT;
    return cosited ? Siting::left : Siting::center;
}

/// MaxCLL, or else the mastering display's peak. Values that cannot be right are passed over.
inline std::optional<float> av_peak_nits(const AVFrame& frame) {
    const auto is_sane = [](double nits) { return nits >= 1 && nits <= 10000; };
    if (const auto* data = av_frame_get_side_data(&frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL)) {
        const unsigned nits = reinterpret_cast<const AVContentLightMetadata*>(data->data)->MaxCLL;
        if (is_sane(nits)) {
            return static_cast<float>(nits);
        }
    }
    if (const auto* data =
            av_frame_get_side_data(&frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA)) {
        const auto& display = *reinterpret_cast<const AVMasteringDisplayMetadata*>(data->data);
        if (display.has_luminance != 0 && is_sane(av_q2d(display.max_luminance))) {
            return static_cast<float>(av_q2d(display.max_luminance));
        }
    }
    return std::nullopt;
}

inline void av_set_peak(AVFrame& frame, float nits) {
    const auto* data = av_frame_get_side_data(&frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
    const unsigned average =
        data != nullptr ? reinterpret_cast<const AVContentLightMetadata*>(data->data)->MaxFALL : 0;
    // Other frames may share the old side data, so it is replaced and not changed.
    av_frame_remove_side_data(&frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
    AVContentLightMetadata* light = av_content_light_metadata_create_side_data(&frame);
    if (light == nullptr) {
        throw std::bad_alloc{};
    }
    light->MaxCLL = static_cast<unsigned>(std::lround(nits));
    light->MaxFALL = average < light->MaxCLL ? average : light->MaxCLL;
}

inline void av_set_light(AVFrame& frame, const FrameDesc& desc) {
    const TagNumbers numbers = desc.tag_numbers();
    if (numbers.transfer != TagNumbers::unspecified) {
        if (is_hdr(transfer_of_number(frame.color_trc)) && numbers.transfer != frame.color_trc) {
            for (const auto stale :
                 {AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA,
                  AV_FRAME_DATA_DYNAMIC_HDR_PLUS}) {
                av_frame_remove_side_data(&frame, stale);
            }
        }
        frame.color_trc = static_cast<AVColorTransferCharacteristic>(numbers.transfer);
    }
    if (numbers.primaries != TagNumbers::unspecified) {
        frame.color_primaries = static_cast<AVColorPrimaries>(numbers.primaries);
    }
    if (desc.transfer == Transfer::pq && desc.peak_nits && desc.peak_nits != av_peak_nits(frame)) {
        av_set_peak(frame, *desc.peak_nits);
    }
}

} // namespace clframe::detail

namespace clframe::ffmpeg {

/// The frame's format, size, colour tags and peak; for `AV_PIX_FMT_OPENCL`, those of its software
/// format. Other hardware frames are refused. The size is what the `crop_` members leave.
///
/// An unspecified matrix is BT.601 up to 576 lines, and BT.709 above, as players assume. The `yuvj`
/// formats are full range, and centred unless the frame says otherwise. RGB is always full range.
/// A transfer or primaries that clframe lacks are `unspecified`, and are written back as they came.
[[nodiscard]] inline FrameDesc describe(const AVFrame& frame) {
    auto pixels = static_cast<AVPixelFormat>(frame.format);
    if (pixels == AV_PIX_FMT_OPENCL && frame.hw_frames_ctx != nullptr) {
        pixels = reinterpret_cast<const AVHWFramesContext*>(frame.hw_frames_ctx->data)->sw_format;
    }
    const AVPixFmtDescriptor* about = av_pix_fmt_desc_get(pixels);
    if (about == nullptr) {
        detail::refuse_av_frame("format", nullptr, "");
    }
    if ((about->flags & AV_PIX_FMT_FLAG_HWACCEL) != 0) {
        detail::refuse_av_frame("format", about->name,
                                ", which is hardware memory that clframe cannot reach; use "
                                "av_hwframe_map to OpenCL, or av_hwframe_transfer_data");
    }
    std::string name = about->name;
    const bool jpeg = name.starts_with("yuvj");
    name.erase(jpeg ? 3 : 0, jpeg ? 1 : 0);
    for (const FormatInfo& info : all_formats()) {
        if (info.name != name) {
            continue;
        }
        FrameDesc desc{info.format,
                       detail::av_cropped(frame.width, frame.crop_left, frame.crop_right),
                       detail::av_cropped(frame.height, frame.crop_top, frame.crop_bottom), 1,
                       detail::av_matrix(frame, info.family)};
        desc.siting =
            detail::av_siting(frame, info.components[1], jpeg ? Siting::center : Siting::left);
        if (jpeg || (frame.color_range != AVCOL_RANGE_UNSPECIFIED && info.family != Family::rgb)) {
            desc.range =
                jpeg || frame.color_range == AVCOL_RANGE_JPEG ? Range::full : Range::limited;
        }
        desc.came_as = {frame.colorspace, frame.color_trc, frame.color_primaries};
        desc.transfer = transfer_of_number(frame.color_trc);
        desc.primaries = primaries_of_number(frame.color_primaries);
        if (desc.transfer == Transfer::pq) {
            desc.peak_nits = detail::av_peak_nits(frame);
        }
        validate(desc);
        return desc;
    }
    detail::refuse_av_frame("format", about->name, ", which clframe does not have");
}

/// The width of the frame's pixels over their height; 1 if it does not say.
[[nodiscard]] inline double pixel_aspect(const AVFrame& frame) {
    const AVRational ratio = frame.sample_aspect_ratio;
    return ratio.num > 0 && ratio.den > 0 ? av_q2d(ratio) : 1.0;
}

/// The field that was taken first; empty for a progressive frame.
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

/// What to do to a frame to show it upright.
struct DisplayRotation {
    bool flips = false; ///< It is first flipped across, as a front camera's pictures may be.
    int angle = 0;      ///< It is then turned clockwise by this many degrees, from 0 to 359.

    friend bool operator==(const DisplayRotation&, const DisplayRotation&) = default;
};

/// From the frame's display matrix, if it has one. Before FFmpeg 6.1, a container's matrix reaches
/// only the first frame, and only after av_format_inject_global_side_data().
[[nodiscard]] inline DisplayRotation display_rotation(const AVFrame& frame) {
    std::array<std::int32_t, 9> matrix{};
    const AVFrameSideData* data = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
    if (data == nullptr || data->size < sizeof matrix) {
        return {};
    }
    std::memcpy(matrix.data(), data->data, sizeof matrix);
    // Its second row is where a step down goes, which a flip across leaves as it is.
    const double degrees = std::atan2(-1.0 * matrix[3], matrix[4]) * 180 / std::numbers::pi;
    return {1.0 * matrix[0] * matrix[4] < 1.0 * matrix[1] * matrix[3],
            static_cast<int>((std::lround(degrees) + 360) % 360)};
}

/// Sets the frame's format, size and colour tags, as av_frame_get_buffer() needs before it
/// allocates a destination. An unspecified transfer, primaries or peak leaves the frame's own. If
/// the frame had another HDR transfer, the side data that described its light is removed.
inline void set_description(AVFrame& frame, const FrameDesc& desc) {
    validate(desc);
    const AVPixelFormat pixels = av_get_pix_fmt(std::string{to_string(desc.format)}.c_str());
    if (pixels == AV_PIX_FMT_NONE || desc.count != 1) {
        throw InvalidArgument{"an AVFrame cannot hold " + to_string(desc)};
    }
    constexpr std::array sitings{AVCHROMA_LOC_LEFT, AVCHROMA_LOC_CENTER, AVCHROMA_LOC_TOPLEFT};
    const bool rgb = format_info(desc.format).family == Family::rgb;
    if (rgb && desc.effective_range() != Range::full) {
        throw InvalidArgument{"an AVFrame cannot hold limited-range RGB"};
    }
    frame.format = pixels;
    frame.width = desc.width;
    frame.height = desc.height;
    frame.colorspace = rgb ? AVCOL_SPC_RGB : static_cast<AVColorSpace>(desc.tag_numbers().matrix);
    frame.color_range = desc.effective_range() == Range::full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    frame.chroma_location = sitings.at(static_cast<std::size_t>(desc.siting));
    detail::av_set_light(frame, desc);
}

/// The frame's own memory, valid while it keeps its buffers. Before writing through it, make sure
/// that nobody shares them, with av_frame_make_writable().
[[nodiscard]] inline HostView view(AVFrame& frame) {
    HostView made{describe(frame)};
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

[[nodiscard]] inline ConstHostView view(const AVFrame& frame) {
    return view(const_cast<AVFrame&>(frame));
}

} // namespace clframe::ffmpeg
