#include "bench/cuda_pictures.hpp"
#include "bench/peers.hpp"
#include "bench/pictures.hpp"

#include <nppi.h>

namespace bench {
namespace {

using namespace clframe;

struct Job {
    Case work;
    CudaPictures from;
    CudaPictures to;
    int pictures_per_call;
    NppStreamContext context;
};

/// Enqueues `count` pictures from `first` on.
using Call = std::function<void(int first, int count)>;

/// `tall` says that a call treats its pictures as one image, which those of a span are not.
Offer make_offer(const Case& work, std::string note, bool tall, Call (*make_call)(const Job&)) {
    const auto prepare = [tall, make_call](const PeerWork& peer) {
        const int count = tall && peer.work.calls == Calls::span ? 1 : peer.pictures_per_call;
        const auto job = std::make_shared<Job>(Job{peer.work,
                                                   {peer.work.source, peer.pictures},
                                                   {peer.work.destination, peer.pictures},
                                                   count,
                                                   npp_context()});
        for (int picture = 0; picture < peer.pictures; ++picture) {
            job->from.write(picture, peer.source(picture));
        }
        const auto run = [job, count, rounds = peer.rounds, call = make_call(*job)] {
            for (int done = 0; done < rounds * job->from.pictures(); done += count) {
                call(done % job->from.pictures(), count);
            }
            check(cudaDeviceSynchronize());
        };
        return Pass{run, [job] { return job->to.read(job->to.pictures() - 1); }};
    };
    return {work, std::move(note), prepare};
}

NppiRect whole(NppiSize size) {
    return {0, 0, size.width, size.height};
}

template <typename Value>
std::shared_ptr<void> cuda_copy(const std::vector<Value>& values) {
    const std::size_t bytes = std::span{values}.size_bytes();
    auto memory = cuda_memory(bytes);
    check(cudaMemcpy(memory.get(), values.data(), bytes, cudaMemcpyHostToDevice));
    return memory;
}

/// For each picture, an entry for each of `planes`, on the device.
std::shared_ptr<void> batch_list(const CudaPictures& from, const CudaPictures& to,
                                 std::initializer_list<int> planes, int skipped_rows = 0) {
    std::vector<NppiResizeBatchCXR> list;
    for (int picture = 0; picture < from.pictures(); ++picture) {
        for (const int plane : planes) {
            list.push_back({from.at(plane, picture), from.pitch(plane),
                            to.at(plane, picture) + std::ptrdiff_t{skipped_rows} * to.pitch(plane),
                            to.pitch(plane)});
        }
    }
    return cuda_copy(list);
}

int interpolation(const ResizeOptions& filter) {
    if (filter.filter == Filter::bilinear) {
        return NPPI_INTER_LINEAR;
    }
    return filter.filter == Filter::bicubic ? NPPI_INTER_CUBIC : NPPI_INTER_LANCZOS;
}

Call resize_planes(const Job& job) {
    return [&job](int first, int count) {
        const int bytes = sample_bytes(format_info(job.work.source.format).sample);
        for (int index = 0; index < 3 * count; ++index) {
            const auto resize = [&]<typename Sample>(auto function, Sample /*sample*/) {
                const int plane = index % 3;
                const NppiSize from = job.from.size(plane, bytes);
                const NppiSize to = job.to.size(plane, bytes);
                check(function(job.from.at<Sample>(plane, first + index / 3), job.from.pitch(plane),
                               from, whole(from), job.to.at<Sample>(plane, first + index / 3),
                               job.to.pitch(plane), to, whole(to), interpolation(job.work.filter),
                               job.context));
            };
            if (bytes == 1) {
                resize(nppiResize_8u_C1R_Ctx, Npp8u{});
            } else {
                resize(nppiResize_16u_C1R_Ctx, Npp16u{});
            }
        }
    };
}

/// The batch call takes two or more images of bytes, and has no Lanczos.
Call resize_batches(const Job& job) {
    if (job.pictures_per_call == 1) {
        return resize_planes(job);
    }
    const std::array lists{batch_list(job.from, job.to, {0}), batch_list(job.from, job.to, {1, 2})};
    return [&job, lists](int first, int count) {
        for (const int plane : {0, 1}) {
            const NppiSize from = job.from.size(plane, 1);
            const NppiSize to = job.to.size(plane, 1);
            auto* list = static_cast<NppiResizeBatchCXR*>(lists.at(plane == 0 ? 0 : 1).get());
            check(nppiResizeBatch_8u_C1R_Ctx(
                from, whole(from), to, whole(to), interpolation(job.work.filter),
                list + std::ptrdiff_t{first} * (plane + 1),
                static_cast<unsigned>(count * (plane + 1)), job.context));
        }
    };
}

void nv12_to_rgb(const Job& job, const CudaPictures& to, int first, int count) {
    const std::array<const Npp8u*, 2> planes{job.from.at(0, first), job.from.at(1, first)};
    check(nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx(planes.data(), job.from.pitch(0), to.at(0, first),
                                            to.pitch(0), to.size(0, 3, count), job.context));
}

Call convert_to_rgb(const Job& job) {
    return [&job](int first, int count) { nv12_to_rgb(job, job.to, first, count); };
}

Call convert_from_rgb(const Job& job) {
    return [&job](int first, int count) {
        // NOLINTNEXTLINE(modernize-avoid-c-arrays): NPP takes one.
        constexpr Npp32f bt709[3][4]{{0.1826F, 0.6142F, 0.0620F, 16},
                                     {-0.1006F, -0.3386F, 0.4392F, 128},
                                     {0.4392F, -0.3989F, -0.0403F, 128}};
        std::array planes{job.to.at(0, first), job.to.at(1, first)};
        std::array pitches{job.to.pitch(0), job.to.pitch(1)};
        check(nppiRGBToNV12_8u_ColorTwist32f_C3P2R_Ctx(
            job.from.at(0, first), job.from.pitch(0), planes.data(), pitches.data(),
            job.from.size(0, 3, count), bt709, job.context));
    };
}

Call split_chroma(const Job& job) {
    return [&job](int first, int count) {
        const std::array<const Npp8u*, 2> from{job.from.at(0, first), job.from.at(1, first)};
        std::array to{job.to.at(0, first), job.to.at(1, first), job.to.at(2, first)};
        std::array pitches{job.to.pitch(0), job.to.pitch(1), job.to.pitch(2)};
        check(nppiNV12ToYUV420_8u_P2P3R_Ctx(from.data(), job.from.pitch(0), to.data(),
                                            pitches.data(), job.from.size(0, 1, count),
                                            job.context));
    };
}

Call count_planes(const Job& job) {
    constexpr int levels = 257;
    std::size_t bytes = 0;
    check(nppiHistogramEvenGetBufferSize_8u_C1R_Ctx(job.from.size(0, 1), levels, &bytes,
                                                    job.context));
    return [&job, work = cuda_memory(bytes),
            counts = cuda_memory(levels * sizeof(Npp32s))](int first, int count) {
        for (int index = 0; index < 2 * count; ++index) {
            const int plane = index % 2;
            check(nppiHistogramEven_8u_C1R_Ctx(
                job.from.at(plane, first + index / 2), job.from.pitch(plane),
                job.from.size(plane, 1), static_cast<Npp32s*>(counts.get()), levels, 0, levels - 1,
                static_cast<Npp8u*>(work.get()), job.context));
        }
    };
}

/// Invert and flip across.
Call by_plane(const Job& job) {
    return [&job](int first, int count) {
        const bool rgb = job.work.source.format == Format::rgb24;
        for (int plane = 0; plane < job.from.planes(); ++plane) {
            const auto call = [&](auto function, int pixel_bytes, auto... more) {
                check(function(job.from.at(plane, first), job.from.pitch(plane),
                               job.to.at(plane, first), job.to.pitch(plane),
                               job.from.size(plane, pixel_bytes, count), more..., job.context));
            };
            if (job.work.kind == Kind::invert) {
                call(nppiNot_8u_C1R_Ctx, 1);
            } else {
                call(rgb ? nppiMirror_8u_C3R_Ctx : nppiMirror_8u_C1R_Ctx, rgb ? 3 : 1,
                     NPP_VERTICAL_AXIS);
            }
        }
    };
}

/// Six calls for a whole batch, and for a span one more for each picture. The border is filled only
/// once, and the last two steps take each picture as one long row.
Call make_tensors(const Job& job) {
    const int side = job.work.destination.width;
    const int area = side * side;
    const int pictures = job.from.pictures();
    const NppiSize content{side, side * job.work.source.height / job.work.source.width};
    const CudaPictures rgb{job.work.source.with_format(Format::rgb24), pictures};
    const CudaPictures padded{{Format::rgb24, side, side}, pictures};
    const CudaPictures split{{Format::gray, side, side, 3}, pictures};
    check(cudaMemset(padded.at(0, 0), letterbox_gray,
                     static_cast<std::size_t>(3 * area) * static_cast<std::size_t>(pictures)));
    const auto list = batch_list(rgb, padded, {0}, (side - content.height) / 2);
    return [=, &job](int first, int count) {
        const int together = job.work.calls == Calls::span ? 1 : count;
        for (int done = 0; done < count; done += together) {
            nv12_to_rgb(job, rgb, first + done, together);
        }
        check(nppiResizeBatch_8u_C3R_Ctx(rgb.size(0, 3), whole(rgb.size(0, 3)), content,
                                         whole(content), NPPI_INTER_LINEAR,
                                         static_cast<NppiResizeBatchCXR*>(list.get()) + first,
                                         static_cast<unsigned>(count), job.context));
        Npp8u* red = split.at(0, first);
        const std::array channels{red, red + area, red + area + area};
        check(nppiCopy_8u_C3P3R_Ctx(padded.at(0, first), 3 * area, channels.data(), 3 * area,
                                    {area, count}, job.context));
        for (std::size_t i = 0; i < 3; ++i) {
            const auto normalised = [i](double value) {
                return static_cast<float>((value - letterboxing.mean[i]) / letterboxing.std_dev[i]);
            };
            check(nppiScale_8u32f_C1R_Ctx(
                channels[i], 3 * area, job.to.at<Npp32f>(0, first) + (channels[i] - red), 12 * area,
                {area, count}, normalised(0), normalised(1), job.context));
        }
    };
}

/// Calls `call(plane, picture, cell, size)` for each plane of each picture, of RGB or planar YUV.
template <typename PlaneCall>
Call each_plane(const Job& job, PlaneCall call) {
    return [&job, call](int first, int count) {
        const int pixel_bytes = job.work.source.format == Format::rgb24 ? 3 : 1;
        for (int index = 0; index < job.from.planes() * count; ++index) {
            const int plane = index % job.from.planes();
            check(call(plane, first + index / job.from.planes(), plane == 0 ? 1 : 2,
                       job.from.size(plane, pixel_bytes)));
        }
    };
}

/// NPP leaves what lies outside as it is, so the background is filled only once.
Call warp_planes(const Job& job) {
    const bool rgb = job.work.source.format == Format::rgb24;
    for (int plane = 0; !rgb && plane < 3; ++plane) {
        const NppiSize size = job.to.size(plane, 1, job.to.pictures());
        check(nppiSet_8u_C1R_Ctx(plane == 0 ? 16 : 128, job.to.at(plane, 0), job.to.pitch(plane),
                                 size, job.context));
    }
    const bool is_affine = job.work.matrix.values[6] == 0;
    const auto affine = rgb ? nppiWarpAffine_8u_C3R_Ctx : nppiWarpAffine_8u_C1R_Ctx;
    const auto tilted = rgb ? nppiWarpPerspective_8u_C3R_Ctx : nppiWarpPerspective_8u_C1R_Ctx;
    const std::array matrices{for_plane(job.work.matrix, 1), for_plane(job.work.matrix, 2)};
    return each_plane(job, [=, &job](int plane, int picture, int cell, NppiSize size) {
        // NOLINTNEXTLINE(modernize-avoid-c-arrays): NPP takes one.
        const auto* rows =
            reinterpret_cast<const double(*)[3]>(matrices[cell == 1 ? 0 : 1].values.data());
        return (is_affine ? affine : tilted)(job.from.at(plane, picture), size,
                                             job.from.pitch(plane), whole(size),
                                             job.to.at(plane, picture), job.to.pitch(plane),
                                             whole(size), rows, NPPI_INTER_LINEAR, job.context);
    });
}

Call remap_planes(const Job& job) {
    const HostFrame map = lens_map(job.work.destination.with_format(Format::f32x2));
    std::vector<std::shared_ptr<void>> axes;
    for (std::size_t i = 0; i < 4; ++i) {
        const std::vector<float> both = for_plane(map, i < 2 ? 1 : 2);
        std::vector<float> axis;
        for (std::size_t at = i % 2; at < both.size(); at += 2) {
            axis.push_back(both[at]);
        }
        axes.push_back(cuda_copy(axis));
    }
    const auto remap =
        job.work.source.format == Format::rgb24 ? nppiRemap_8u_C3R_Ctx : nppiRemap_8u_C1R_Ctx;
    return each_plane(job, [=, &job](int plane, int picture, int cell, NppiSize size) {
        const auto axis = [&](std::size_t i) {
            return static_cast<const Npp32f*>(axes[(cell == 1 ? 0 : 2) + i].get());
        };
        return remap(job.from.at(plane, picture), size, job.from.pitch(plane), whole(size), axis(0),
                     4 * size.width, axis(1), 4 * size.width, job.to.at(plane, picture),
                     job.to.pitch(plane), size, NPPI_INTER_LINEAR, job.context);
    });
}

Call blur_planes(const Job& job) {
    return each_plane(job, [&job](int plane, int picture, int cell, NppiSize size) {
        const auto filter = [&](auto function, auto... mask) {
            return function(job.from.at(plane, picture), job.from.pitch(plane), size, NppiPoint{},
                            job.to.at(plane, picture), job.to.pitch(plane), size, mask...,
                            NPP_BORDER_REPLICATE, job.context);
        };
        return job.work.blur.box != 0
                   ? filter(nppiFilterBoxBorder_8u_C1R_Ctx, NppiSize{9, 9}, NppiPoint{4, 4})
                   : filter(nppiFilterGaussBorder_8u_C1R_Ctx,
                            cell == 1 ? NPP_MASK_SIZE_9_X_9 : NPP_MASK_SIZE_5_X_5);
    });
}

Call blend_over(const Job& job) {
    return [&job](int first, int count) {
        check(nppiAlphaComp_8u_AC4R_Ctx(job.from.at(0, first), job.from.pitch(0),
                                        job.to.at(0, first), job.to.pitch(0), job.to.at(0, first),
                                        job.to.pitch(0), job.to.size(0, 4, count),
                                        NPPI_OP_ALPHA_OVER, job.context));
    };
}

/// NPP blends only RGBA, and also weighs the lower picture by its alpha.
std::optional<Offer> offer_overlay(const Case& work) {
    Offer offer = make_offer(work, "", true, blend_over);
    offer.is_alike = false;
    return work.destination.format == Format::rgba ? std::optional{offer} : std::nullopt;
}

/// NPP's Gaussian of any width is so slow at 385 taps that it would hold up the whole run.
std::optional<Offer> offer_blur(const Case& work, const std::string& note) {
    // NPP's only edge rule.
    Case own = planar(work);
    own.blur.edge = Edge::clamp;
    return blur_side(work.blur, 1) == 9 ? std::optional{make_offer(own, note, false, blur_planes)}
                                        : std::nullopt;
}

std::optional<Offer> offer_resize(const Case& work) {
    if (work.source.format != work.destination.format ||
        format_info(work.source.format).family != Family::yuv) {
        return std::nullopt;
    }
    // NPP cannot resize two interleaved channels.
    const Case own = planar(work);
    std::string note = own.source == work.source ? "" : "planar chroma";
    if (work.filter.filter == Filter::bicubic) {
        note += note.empty() ? "no antialiasing" : ", no antialiasing";
    }
    const bool batched =
        own.source.format == Format::yuv420p && work.filter.filter != Filter::lanczos;
    return make_offer(own, note, false, batched ? resize_batches : resize_planes);
}

std::optional<Offer> offer_conversion(const Case& work) {
    const Format from = work.source.format;
    const Format to = work.destination.format;
    if (from == Format::nv12 && to == Format::rgb24) {
        return make_offer(work, work.filter.filter == Filter::nearest ? "" : "nearest chroma", true,
                          convert_to_rgb);
    }
    if (from == Format::nv12 && to == Format::yuv420p) {
        return make_offer(work, "", true, split_chroma);
    }
    return from == Format::rgb24
               ? std::optional{make_offer(work,
                                          work.filter.filter == Filter::area ? "" : "2x2 chroma",
                                          true, convert_from_rgb)}
               : std::nullopt;
}

} // namespace

BoxCalls npp_boxes(const Case& work, const HostFrame& picture, int count, int /*threads*/) {
    if (work.kind != Kind::boxes) {
        return {};
    }
    const int side = work.destination.width;
    const CudaPictures from{work.source.with_format(Format::rgb24), 1};
    const CudaPictures to{{Format::rgb24, side, side}, count};
    const CudaPictures nv12{work.source, 1};
    nv12.write(0, picture);
    const NppStreamContext context = npp_context();
    nv12_to_rgb({work, nv12, from, 1, context}, from, 0, 1);

    const auto boxes = static_cast<std::size_t>(count);
    std::vector<NppiImageDescriptor> images(boxes, {from.at(0, 0), from.pitch(0), from.size(0, 3)});
    images.reserve(2 * boxes);
    for (int i = 0; i < count; ++i) {
        images.push_back({to.at(0, i), to.pitch(0), {side, side}});
    }
    const auto listed = cuda_copy(images);
    const auto regions = cuda_memory(boxes * sizeof(NppiResizeBatchROI_Advanced));
    const auto call = [=, keep = std::array{from, to}](std::span<const Rect> rects) {
        std::vector<NppiResizeBatchROI_Advanced> own;
        own.reserve(rects.size());
        for (const Rect& box : rects) {
            own.push_back({{box.x, box.y, box.width, box.height}, {0, 0, side, side}});
        }
        check(cudaMemcpyAsync(regions.get(), own.data(), std::span{own}.size_bytes(),
                              cudaMemcpyHostToDevice));
        auto* sources = static_cast<NppiImageDescriptor*>(listed.get());
        check(nppiResizeBatch_8u_C3R_Advanced_Ctx(
            side, side, sources, sources + count,
            static_cast<NppiResizeBatchROI_Advanced*>(regions.get()), static_cast<unsigned>(count),
            interpolation(work.filter), context));
    };
    return {call, [] { check(cudaDeviceSynchronize()); },
            work.filter.antialias ? "RGB to bytes, no antialiasing" : "RGB to bytes"};
}

std::optional<Offer> offer_npp(const Case& work) {
    const std::string chroma = work.source.format == Format::nv12 ? "planar chroma" : "";
    switch (work.kind) {
    case Kind::warp:
        return is_plain_warp(work)
                   ? std::optional{make_offer(planar(work), chroma, false, warp_planes)}
                   : std::nullopt;
    case Kind::histogram: {
        Offer offer = make_offer(work, "chroma in one histogram", false, count_planes);
        offer.is_alike = false;
        return offer;
    }
    case Kind::remap:
        return make_offer(planar(work), chroma, false, remap_planes);
    case Kind::blur:
        return offer_blur(work, chroma);
    case Kind::overlay:
        return offer_overlay(work);
    case Kind::resize:
        return offer_resize(work);
    case Kind::convert:
        return offer_conversion(work);
    case Kind::tensor:
        return work.is_stretched
                   ? std::nullopt
                   : std::optional{make_offer(work, work.filter.antialias ? "no antialiasing" : "",
                                              false, make_tensors)};
    case Kind::invert:
        return make_offer(work, "", true, by_plane);
    case Kind::flip:
        return make_offer(planar(work), chroma, true, by_plane);
    default:
        return std::nullopt;
    }
}

} // namespace bench
