#pragma once

/// @file
/// The part of ffmpeg.hpp that reads an AVFrame's side data, and keeps it true.

#include <clframe/tags.hpp>

extern "C" {
#include <libavutil/frame.h>
#include <libavutil/mastering_display_metadata.h>
#include <libavutil/version.h>
}

#include <algorithm>
#include <cmath>
#include <cstring>
#include <initializer_list>
#include <new>
#include <string_view>

namespace clframe::detail {

template <typename Value>
std::optional<Value> av_side_data(const AVFrame& frame, AVFrameSideDataType type) {
    const AVFrameSideData* data = av_frame_get_side_data(&frame, type);
    if (data == nullptr || data->size < sizeof(Value)) {
        return std::nullopt;
    }
    Value value{};
    std::memcpy(&value, data->data, sizeof value);
    return value;
}

inline void av_remove(AVFrame& frame, std::initializer_list<AVFrameSideDataType> types) {
    for (const AVFrameSideDataType type : types) {
        av_frame_remove_side_data(&frame, type);
    }
}

/// Other frames may share the old side data, so it is replaced and not changed.
template <typename Value>
void av_replace(AVFrame& frame, AVFrameSideDataType type, const Value& value) {
    av_remove(frame, {type});
    const AVFrameSideData* data = av_frame_new_side_data(&frame, type, sizeof value);
    if (data == nullptr) {
        throw std::bad_alloc{};
    }
    std::memcpy(data->data, &value, sizeof value);
}

inline Orientation av_orientation(const AVFrame& frame) {
    const auto matrix =
        av_side_data<std::array<std::int32_t, 9>>(frame, AV_FRAME_DATA_DISPLAYMATRIX);
    return matrix ? orientation_of(*matrix) : Orientation::upright;
}

/// A matrix that means this orientation stays, since its angle may be no quarter turn.
inline void av_set_orientation(AVFrame& frame, Orientation orientation) {
    if (av_orientation(frame) == orientation) {
        return;
    }
    if (orientation == Orientation::upright) {
        av_remove(frame, {AV_FRAME_DATA_DISPLAYMATRIX});
    } else {
        av_replace(frame, AV_FRAME_DATA_DISPLAYMATRIX, display_matrix(orientation));
    }
}

inline std::optional<AVContentLightMetadata> av_content_light(const AVFrame& frame) {
    return av_side_data<AVContentLightMetadata>(frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
}

/// Empty unless it gives a peak.
inline std::optional<AVMasteringDisplayMetadata> av_mastering(const AVFrame& frame) {
    const auto display =
        av_side_data<AVMasteringDisplayMetadata>(frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
    return display && display->has_luminance != 0 ? display : std::nullopt;
}

inline std::optional<float> av_peak_nits(const AVFrame& frame) {
    const auto content = av_content_light(frame);
    const auto display = av_mastering(frame);
    return peak_of(content ? content->MaxCLL : 0, display ? av_q2d(display->max_luminance) : 0);
}

inline void av_set_peak(AVFrame& frame, float nits) {
    if (av_peak_nits(frame) == nits) {
        return;
    }
    const auto whole = static_cast<int>(std::lround(nits));
    AVContentLightMetadata content = av_content_light(frame).value_or(AVContentLightMetadata{});
    content.MaxCLL = static_cast<unsigned>(whole);
    content.MaxFALL = std::min(content.MaxFALL, content.MaxCLL);
    av_replace(frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, content);
    if (auto display = av_mastering(frame); display && av_q2d(display->max_luminance) > whole) {
        display->max_luminance = {whole, 1};
        av_replace(frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, *display);
    }
}

/// What became of a picture since its side data was written.
struct AvChanges {
    bool grid = false;    ///< Its pixels are in other rows and columns.
    bool framing = false; ///< It was also cropped, padded or turned.
    bool codes = false;   ///< The same colour has other codes.
    bool light = false;   ///< Its colours were converted, and not only their codes.
    bool profile = false; ///< It names another transfer or other primaries.
};

/// Removes the kinds of side data that FFmpeg has gained since 5.1.
inline void av_remove_newer([[maybe_unused]] AVFrame& frame,
                            [[maybe_unused]] const AvChanges& changes) {
#if LIBAVUTIL_VERSION_MAJOR >= 58
    if (changes.light) {
        av_remove(frame, {AV_FRAME_DATA_AMBIENT_VIEWING_ENVIRONMENT});
    }
#endif
#if LIBAVUTIL_VERSION_MAJOR >= 60
    const unsigned stale = (changes.grid ? unsigned{AV_SIDE_DATA_PROP_SIZE_DEPENDENT} : 0U) |
                           (changes.codes ? unsigned{AV_SIDE_DATA_PROP_COLOR_DEPENDENT} : 0U);
    // Removing a type may take several entries, and moves later ones into their places.
    for (int index = frame.nb_side_data - 1; index >= 0;
         index = std::min(index, frame.nb_side_data) - 1) {
        const AVFrameSideDataType type = frame.side_data[index]->type;
        const AVSideDataDescriptor* about = av_frame_side_data_desc(type);
        if (type > AV_FRAME_DATA_DYNAMIC_HDR_VIVID && about != nullptr &&
            (about->props & stale) != 0) {
            av_remove(frame, {type});
        }
    }
#elif LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(59, 39, 100)
    if (changes.grid) {
        av_remove(frame, {AV_FRAME_DATA_VIDEO_HINT, AV_FRAME_DATA_LCEVC});
    }
#endif
}

/// Whether the frame has an ICC profile of gray, which the header names at its byte 16.
inline bool av_has_gray_profile(const AVFrame& frame) {
    const auto header = av_side_data<std::array<char, 20>>(frame, AV_FRAME_DATA_ICC_PROFILE);
    return header && std::string_view{header->data(), header->size()}.ends_with("GRAY");
}

inline void av_remove_stale(AVFrame& frame, const AvChanges& changes, Family family) {
    if (changes.grid) {
        av_remove(frame, {AV_FRAME_DATA_PANSCAN, AV_FRAME_DATA_MOTION_VECTORS,
                          AV_FRAME_DATA_REGIONS_OF_INTEREST, AV_FRAME_DATA_VIDEO_ENC_PARAMS,
                          AV_FRAME_DATA_DETECTION_BBOXES});
    }
    if (changes.framing) {
        av_remove(frame, {AV_FRAME_DATA_AFD, AV_FRAME_DATA_SPHERICAL, AV_FRAME_DATA_STEREO3D});
    }
    // Dolby Vision reshapes the codes, and also says where the picture lies between its bars.
    if (changes.codes || changes.framing) {
        av_remove(frame, {AV_FRAME_DATA_DOVI_RPU_BUFFER, AV_FRAME_DATA_DOVI_METADATA});
    }
    if (changes.codes) {
        av_remove(frame, {AV_FRAME_DATA_FILM_GRAIN_PARAMS, AV_FRAME_DATA_DYNAMIC_HDR_PLUS,
                          AV_FRAME_DATA_DYNAMIC_HDR_VIVID});
    }
    if (changes.light) {
        av_remove(frame,
                  {AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA});
    }
    if (changes.profile || av_has_gray_profile(frame) != (family == Family::gray)) {
        av_remove(frame, {AV_FRAME_DATA_ICC_PROFILE});
    }
    av_remove_newer(frame, changes);
}

} // namespace clframe::detail
