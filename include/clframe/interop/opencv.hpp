#pragma once

/// @file
/// Between `cv::Mat` and host views, with no copy. Programs that include this link OpenCV's core
/// themselves.
///
///     const HostView face = opencv::view(photo(cv::Rect{40, 20, 300, 300}));
///     const Result small = resize(context, face, face.desc.resized(64, 64));
///     cv::imwrite("face.png", opencv::mat(small.picture));
///
/// Neither side keeps the other's memory alive. These keep no state, and throw InvalidArgument.

#include <clframe/error.hpp>
#include <clframe/host_frame.hpp>

#include <opencv2/core.hpp>

#include <array>
#include <optional>
#include <string>

namespace clframe::detail {

/// In the order of SampleType.
inline constexpr std::array cv_depths{CV_8U, CV_8S, CV_16U, CV_16S, CV_32S, CV_16F, CV_32F, CV_32S};

/// A plane's type. A pixel of `yuyv422` is two channels, as OpenCV has it. Samples that share
/// words are one channel of those words.
inline int cv_type(const FormatInfo& info, int plane) {
    const auto first = static_cast<std::size_t>(info.plane_count == 1 ? 0 : plane);
    return CV_MAKETYPE(cv_depths.at(static_cast<std::size_t>(info.sample)),
                       info.sample == SampleType::u10x3 ? 1 : info.components.at(first).step);
}

/// Whether OpenCV keeps the planes below each other, as it does those of 4:2:0 without alpha.
inline bool cv_stacks(const FormatInfo& info) {
    return info.component_count == 3 && info.components[1].cell_width == 2 &&
           info.components[1].cell_height == 2;
}

inline Format usual_format(const cv::Mat& image) {
    for (const Format format : {Format::gray, Format::gray16le, Format::bgr24, Format::bgra}) {
        if (cv_type(format_info(format), 0) == image.type()) {
            return format;
        }
    }
    for (const FormatInfo& info : all_formats()) {
        if (info.family == Family::array && cv_type(info, 0) == image.type()) {
            return info.format;
        }
    }
    throw InvalidArgument{"clframe has no format for a cv::Mat of " +
                          cv::typeToString(image.type())};
}

} // namespace clframe::detail

namespace clframe::opencv {

/// The Mat's own memory, also for a region of a larger one. As in OpenCV, a const Mat's pixels can
/// be written.
///
/// Without a `format`, 8-bit Mats of 1, 3 and 4 channels are `gray`, `bgr24` and `bgra`, `CV_16UC1`
/// is `gray16le`, and the others are plain arrays. A 4:2:0 format takes one channel of 3/2 the
/// picture's height, as `cv::cvtColor` does. YUV and gray are tagged BT.601, which OpenCV's
/// conversions are.
[[nodiscard]] inline HostView view(const cv::Mat& image, std::optional<Format> format = {}) {
    if (image.empty() || image.dims != 2) {
        throw InvalidArgument{"the cv::Mat is empty, or has more than two dimensions"};
    }
    const FormatInfo& info = format_info(format ? *format : detail::usual_format(image));
    const auto refuse = [&](const char* rule) {
        throw InvalidArgument{"a cv::Mat of " + cv::typeToString(image.type()) + ", " +
                              std::to_string(image.cols) + 'x' + std::to_string(image.rows) +
                              ", cannot be " + std::string{info.name} + ": " + rule};
    };
    const bool stacked = detail::cv_stacks(info);
    if (detail::cv_type(info, 0) != image.type() || (info.plane_count > 1 && !stacked)) {
        refuse("its pixels are of another type");
    }
    if (info.block_width != 1) {
        refuse("its columns are not pixels");
    }
    if (image.cols % info.components[1].cell_width != 0 || (stacked && image.rows % 3 != 0)) {
        refuse("it does not hold whole chroma cells");
    }
    const FrameDesc desc{info.format, image.cols, stacked ? image.rows / 3 * 2 : image.rows, 1,
                         Matrix::bt601};
    validate(desc);
    if (info.plane_count == 3) {
        if (!image.isContinuous()) {
            refuse("three planes need rows without padding");
        }
        return HostView::packed(desc, image.data, image.total() * image.elemSize());
    }
    const auto pitch = static_cast<std::ptrdiff_t>(image.step[0]);
    HostView made{desc, {{{image.data, pitch}}}};
    if (stacked) {
        made.planes[1] = {image.data + pitch * desc.height, pitch};
    }
    return made;
}

/// A Mat over one plane of one picture. Clone it to keep it longer than the memory, or to
/// write to pixels that are read-only.
[[nodiscard]] inline cv::Mat plane(const ConstHostView& view, int index, int picture = 0) {
    validate(view.desc);
    const PlaneSize size = view.desc.plane_size(index);
    const ConstHostPlane& rows = view.planes.at(static_cast<std::size_t>(index));
    if (picture < 0 || picture >= view.desc.count) {
        throw InvalidArgument{to_string(view.desc) + " has no picture " + std::to_string(picture)};
    }
    if (rows.data == nullptr || rows.pitch_bytes < static_cast<std::ptrdiff_t>(size.row_bytes) ||
        rows.pitch_bytes % sample_bytes(format_info(view.desc.format).sample) != 0) {
        throw InvalidArgument{"a cv::Mat needs a pointer, and a positive pitch of whole samples "
                              "that holds a row"};
    }
    const int type = detail::cv_type(format_info(view.desc.format), index);
    return {size.rows, static_cast<int>(size.row_bytes) / CV_ELEM_SIZE(type), type,
            static_cast<std::byte*>(const_cast<void*>(rows.data)) +
                picture * rows.picture_stride_bytes,
            static_cast<std::size_t>(rows.pitch_bytes)};
}

/// The reverse of view(): a Mat over a whole picture. The planes of a 4:2:0 format must lie as
/// view() would have them, as those of a HostFrame with even sides do.
[[nodiscard]] inline cv::Mat mat(const ConstHostView& whole, int picture = 0) {
    cv::Mat first = plane(whole, 0, picture);
    const FormatInfo& info = format_info(whole.desc.format);
    if (info.plane_count == 1) {
        return first;
    }
    bool stacked = detail::cv_stacks(info) && first.rows % 2 == 0 && first.cols % 2 == 0 &&
                   (info.plane_count == 2 || first.isContinuous());
    const uchar* next = first.data + first.step[0] * static_cast<std::size_t>(first.rows);
    for (int index = 1; stacked && index < info.plane_count; ++index) {
        const cv::Mat later = plane(whole, index, picture);
        stacked = later.data == next &&
                  (later.rows == 1 ||
                   later.step[0] * static_cast<std::size_t>(info.plane_count - 1) == first.step[0]);
        next += later.step[0] * static_cast<std::size_t>(later.rows);
    }
    if (!stacked) {
        throw InvalidArgument{"the planes of this " + to_string(whole.desc) +
                              " do not make one cv::Mat; take them one by one with opencv::plane"};
    }
    return {first.rows / 2 * 3, first.cols, first.type(), first.data, first.step[0]};
}

/// The Mat would outlive the frame's memory.
cv::Mat plane(HostFrame&&, int, int = 0) = delete;
cv::Mat mat(HostFrame&&, int = 0) = delete;

} // namespace clframe::opencv
