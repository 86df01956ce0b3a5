#include "bench/peers.hpp"

#include <libyuv.h>

#include <tuple>

namespace bench {
namespace {

using namespace clframe;

/// libyuv takes a pointer and a pitch for each of the first `Planes` planes.
template <std::size_t Planes, typename Sample = std::uint8_t>
auto planes(const HostView& view) {
    const std::tuple last{static_cast<Sample*>(view.planes[Planes - 1].data),
                          pitch_of(view, Planes - 1) / static_cast<int>(sizeof(Sample))};
    if constexpr (Planes == 1) {
        return last;
    } else {
        return std::tuple_cat(planes<Planes - 1, Sample>(view), last);
    }
}

auto size_of(const HostView& view) {
    return std::tuple{view.desc.width, view.desc.height};
}

/// For the functions that take both sides' planes, one size, and then `more`.
template <std::size_t From, std::size_t To, typename Function, typename... More>
Offer same_size(const Case& work, std::string note, Function function, More... more) {
    return stateless_offer(work, std::move(note), [=](const HostView& from, const HostView& to) {
        std::apply(function, std::tuple_cat(planes<From>(from), planes<To>(to), size_of(from),
                                            std::tuple{more...}));
    });
}

template <std::size_t Planes, typename Sample, typename Function>
Offer scaled(const Case& work, std::string note, Function function) {
    return stateless_offer(work, std::move(note), [=](const HostView& from, const HostView& to) {
        std::apply(function, std::tuple_cat(planes<Planes, Sample>(from), size_of(from),
                                            planes<Planes, Sample>(to), size_of(to),
                                            std::tuple{libyuv::kFilterBilinear}));
    });
}

std::optional<Offer> offer_scale(const Case& work) {
    const Format format = work.source.format;
    if (work.filter.antialias || format != work.destination.format || format == Format::rgb24) {
        return std::nullopt;
    }
    if (format == Format::p016le) {
        return scaled<3, std::uint16_t>(planar(work), "planar chroma", libyuv::I420Scale_16);
    }
    return format == Format::nv12 ? scaled<2, std::uint8_t>(work, "", libyuv::NV12Scale)
                                  : scaled<3, std::uint8_t>(work, "", libyuv::I420Scale);
}

std::optional<Offer> offer_conversion(const Case& work) {
    const Format from = work.source.format;
    const Format to = work.destination.format;
    if (from == Format::nv12 && work.filter.filter == Filter::nearest) {
        return same_size<2, 1>(in_bt601(work), "",
                               to == Format::rgba ? libyuv::NV12ToABGR : libyuv::NV12ToRAW);
    }
    const bool has_box_chroma = work.filter.filter == Filter::area;
    if (from == Format::rgb24) {
        return same_size<1, 3>(planar(in_bt601(work)),
                               has_box_chroma ? "planar" : "planar, 2x2 chroma", libyuv::RAWToI420);
    }
    if (from == Format::bgra) {
        return same_size<1, 2>(in_bt601(work), has_box_chroma ? "" : "2x2 chroma",
                               libyuv::ARGBToNV12);
    }
    if (from == Format::yuv420p) {
        return same_size<3, 2>(work, "", libyuv::I420ToNV12);
    }
    return to == Format::yuv420p ? std::optional{same_size<2, 3>(work, "", libyuv::NV12ToI420)}
                                 : std::nullopt;
}

} // namespace

std::optional<Offer> offer_libyuv(const Case& work) {
    const bool is_nv12 = work.source.format == Format::nv12;
    if (work.kind == Kind::flip) {
        return is_nv12 ? same_size<2, 2>(work, "", libyuv::NV12Mirror)
                       : same_size<1, 1>(work, "", libyuv::RGB24Mirror);
    }
    if (work.kind == Kind::rotate && is_nv12) {
        return same_size<3, 3>(planar(work), "planar chroma", libyuv::I420Rotate,
                               libyuv::kRotate90);
    }
    if (work.kind == Kind::resize) {
        return offer_scale(work);
    }
    return work.kind == Kind::convert ? offer_conversion(work) : std::nullopt;
}

} // namespace bench
