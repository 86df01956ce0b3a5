#include "bench/measure.hpp"
#include "bench/peers.hpp"
#include "bench/pictures.hpp"

#include <opencv2/imgproc.hpp>

namespace bench {
namespace {

using namespace clframe;

cv::Mat wrap(const HostView& view, int plane) {
    const FormatInfo& info = format_info(view.desc.format);
    const auto index = static_cast<std::size_t>(plane);
    const PlaneSize size = view.desc.plane_size(plane);
    const int channels = info.components[index].step;
    const int bytes = sample_bytes(info.sample);
    return {size.rows, static_cast<int>(size.row_bytes) / (channels * bytes),
            CV_MAKETYPE(bytes == 1 ? CV_8U : CV_16U, channels), plane_of(view, index)};
}

/// OpenCV's way to hold 4:2:0: one channel, with the chroma below the luma.
cv::Mat wrap_whole(const HostView& view) {
    return {view.desc.height * 3 / 2, view.desc.width, CV_8U, plane_of(view, 0)};
}

template <typename Call>
Offer by_plane(const Case& work, const Call& call) {
    return stateless_offer(work, "", [call](const HostView& from, const HostView& to) {
        for (int plane = 0; plane < format_info(from.desc.format).plane_count; ++plane) {
            cv::Mat output = wrap(to, plane);
            call(wrap(from, plane), output);
        }
    });
}

/// Pads and normalises each channel straight into the tensor, and keeps its other buffers.
class TensorMaker {
public:
    void operator()(const HostView& from, const HostView& to) {
        const int side = to.desc.width;
        const int height = side * from.desc.height / from.desc.width;
        cv::cvtColor(wrap_whole(from), rgb_, cv::COLOR_YUV2RGB_NV12);
        cv::resize(rgb_, small_, {side, height}, 0, 0, cv::INTER_LINEAR);
        cv::copyMakeBorder(small_, padded_, (side - height) / 2, (side - height + 1) / 2, 0, 0,
                           cv::BORDER_CONSTANT, cv::Scalar::all(letterbox_gray));
        cv::split(padded_, channels_);
        std::uint8_t* next = plane_of(to, 0);
        for (std::size_t i = 0; i < 3; ++i, next += to.planes[0].picture_stride_bytes) {
            cv::Mat plane{side, side, CV_32F, next};
            channels_[i].convertTo(plane, CV_32F, 1 / (255 * letterboxing.std_dev[i]),
                                   -letterboxing.mean[i] / letterboxing.std_dev[i]);
        }
    }

private:
    cv::Mat rgb_;
    cv::Mat small_;
    cv::Mat padded_;
    std::vector<cv::Mat> channels_;
};

std::optional<Offer> offer_conversion(const Case& work) {
    const Format from = work.source.format;
    const Format to = work.destination.format;
    if (from == Format::nv12 && work.filter.filter == Filter::nearest) {
        const int code = to == Format::rgba ? cv::COLOR_YUV2RGBA_NV12 : cv::COLOR_YUV2RGB_NV12;
        return stateless_offer(in_bt601(work), "",
                               [code](const HostView& source, const HostView& result) {
                                   cv::cvtColor(wrap_whole(source), wrap(result, 0), code);
                               });
    }
    if (from != Format::bgra && from != Format::rgb24) {
        return std::nullopt;
    }
    const int code = from == Format::bgra ? cv::COLOR_BGRA2YUV_I420 : cv::COLOR_RGB2YUV_I420;
    return stateless_offer(planar(in_bt601(work)), "planar, unfiltered chroma",
                           [code](const HostView& source, const HostView& result) {
                               cv::cvtColor(wrap(source, 0), wrap_whole(result), code);
                           });
}

void warp_by(const Homography& matrix, const cv::Mat& from, cv::Mat& to, const cv::Scalar& black) {
    const cv::Matx33d rows{matrix.values.data()};
    if (rows(2, 0) == 0 && rows(2, 1) == 0) {
        cv::warpAffine(from, to, rows.get_minor<2, 3>(0, 0), to.size(), cv::INTER_LINEAR,
                       cv::BORDER_CONSTANT, black);
    } else {
        cv::warpPerspective(from, to, rows, to.size(), cv::INTER_LINEAR, cv::BORDER_CONSTANT,
                            black);
    }
}

void blur_by(const BlurOptions& blur, int cell, const cv::Mat& from, cv::Mat& to) {
    const cv::Size size{blur_side(blur, cell), blur_side(blur, cell)};
    if (blur.box != 0) {
        cv::blur(from, to, size);
    } else {
        cv::GaussianBlur(from, to, size, blur.sigma / cell, 0,
                         cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
    }
}

/// The chroma of NV12 is the only plane of two channels.
int cell_of(const cv::Mat& plane) {
    return plane.channels() == 2 ? 2 : 1;
}

cv::Scalar black_of(const cv::Mat& plane) {
    return cv::Scalar::all(plane.channels() == 3 ? 0 : (plane.channels() == 2 ? 128 : 16));
}

/// With maps in fixed point, which is OpenCV's quickest way.
Offer offer_remap(const Case& work) {
    const HostFrame map = lens_map(work.destination.with_format(Format::f32x2));
    std::array<std::array<cv::Mat, 2>, 3> maps;
    for (const int cell : {1, 2}) {
        const std::vector<float> positions = for_plane(map, cell);
        auto& [whole, fractions] = maps.at(static_cast<std::size_t>(cell));
        cv::convertMaps(cv::Mat{positions}.reshape(2, work.destination.height / cell), {}, whole,
                        fractions, CV_16SC2);
    }
    return by_plane(work, [maps](const cv::Mat& from, cv::Mat& to) {
        const auto& [whole, fractions] = maps.at(static_cast<std::size_t>(cell_of(from)));
        cv::remap(from, to, whole, fractions, cv::INTER_LINEAR);
    });
}

/// Rectangles may overlap, so the threads each take a plane.
BoxCalls in_place(const Case& work, const HostFrame& picture, int threads) {
    return {[=](std::span<const Rect> boxes) {
        const auto change = [&](int /*thread*/, int index) {
            cv::Mat plane = wrap(picture, index);
            const int cell = cell_of(plane);
            for (const Rect& box : boxes) {
                const cv::Rect own{box.x / cell, box.y / cell, box.width / cell, box.height / cell};
                if (work.kind == Kind::outlines) {
                    cv::rectangle(plane, own, {173, 42}, outline_thickness / cell);
                } else {
                    cv::Mat part = plane(own);
                    blur_by(work.blur, cell, part, part);
                }
            }
        };
        in_parallel(threads, 2, change);
    }};
}

} // namespace

BoxCalls opencv_boxes(const Case& work, const HostFrame& picture, int count, int threads) {
    cv::setNumThreads(0);
    if (work.kind == Kind::blurred_rects || work.kind == Kind::outlines) {
        return in_place(work, picture, threads);
    }
    struct Buffers {
        cv::Mat small;
        std::vector<cv::Mat> channels;
    };
    const HostFrame tensor{work.destination.with_count(3 * count)};
    const auto call = [=, rgb = cv::Mat{},
                       buffers = std::vector<Buffers>(static_cast<std::size_t>(threads))](
                          std::span<const Rect> boxes) mutable {
        // The boxes cover the picture several times, so it is quicker to convert it whole.
        cv::cvtColor(wrap_whole(picture), rgb, cv::COLOR_YUV2RGB_NV12);
        const cv::Size size{tensor.desc().width, tensor.desc().height};
        in_parallel(threads, count, [&](int thread, int index) {
            auto& [small, channels] = buffers[static_cast<std::size_t>(thread)];
            const Rect& box = boxes[static_cast<std::size_t>(index)];
            if (work.kind == Kind::faces) {
                small.create(size, CV_8UC3);
                warp_by(for_plane(face_matrix(work, box), 1), rgb, small, {});
            } else {
                cv::resize(rgb(cv::Rect{box.x, box.y, box.width, box.height}), small, size);
            }
            cv::split(small, channels);
            for (std::size_t i = 0; i < 3; ++i) {
                const std::ptrdiff_t slot =
                    3 * std::ptrdiff_t{index} + static_cast<std::ptrdiff_t>(i);
                cv::Mat plane{size, CV_32F,
                              plane_of(tensor, 0) +
                                  slot * tensor.view().planes[0].picture_stride_bytes};
                channels[i].convertTo(plane, CV_32F, 1.0 / 255);
            }
        });
    };
    return {.call = call, .note = work.filter.antialias ? "no antialiasing" : ""};
}

std::optional<Offer> offer_opencv(const Case& work) {
    // A picture for each thread is quicker than OpenCV's own threads.
    cv::setNumThreads(0);
    switch (work.kind) {
    case Kind::resize:
        // OpenCV's bicubic and Lanczos do not antialias, so they are another operation.
        if (work.filter.antialias || work.source.format != work.destination.format) {
            return std::nullopt;
        }
        return by_plane(work, [](const cv::Mat& from, cv::Mat& to) {
            cv::resize(from, to, to.size(), 0, 0, cv::INTER_LINEAR);
        });
    case Kind::convert:
        return offer_conversion(work);
    case Kind::tensor:
        if (work.is_stretched) {
            return std::nullopt;
        }
        return Offer{in_bt601(work), work.filter.antialias ? "no antialiasing" : "",
                     on_threads([] { return TensorMaker{}; })};
    case Kind::invert:
        return by_plane(work, [](const cv::Mat& from, cv::Mat& to) { cv::bitwise_not(from, to); });
    case Kind::flip:
        return by_plane(work, [](const cv::Mat& from, cv::Mat& to) { cv::flip(from, to, 1); });
    case Kind::rotate:
        return by_plane(work, [](const cv::Mat& from, cv::Mat& to) {
            cv::rotate(from, to, cv::ROTATE_90_CLOCKWISE);
        });
    case Kind::warp:
        if (!is_plain_warp(work)) {
            return std::nullopt;
        }
        return by_plane(work, [work](const cv::Mat& from, cv::Mat& to) {
            warp_by(for_plane(work.matrix, cell_of(from)), from, to, black_of(from));
        });
    case Kind::remap:
        return offer_remap(work);
    case Kind::blur:
        return by_plane(work, [work](const cv::Mat& from, cv::Mat& to) {
            blur_by(work.blur, cell_of(from), from, to);
        });
    case Kind::gain:
        return by_plane(work, [](const cv::Mat& from, cv::Mat& to) {
            from.convertTo(to, -1, static_cast<double>(gain), static_cast<double>(gain_offset));
        });
    default:
        return std::nullopt;
    }
}

} // namespace bench
