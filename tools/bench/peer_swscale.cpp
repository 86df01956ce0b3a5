#include "bench/peers.hpp"

extern "C" {
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <stdexcept>

namespace bench {
namespace {

struct Planes {
    explicit Planes(const clframe::HostView& view) {
        for (std::size_t plane = 0; view.planes.at(plane).data != nullptr; ++plane) {
            data[plane] = plane_of(view, plane);
            pitches[plane] = pitch_of(view, plane);
        }
    }

    std::array<std::uint8_t*, 4> data{};
    std::array<int, 4> pitches{};
};

std::shared_ptr<SwsContext> make_scaler(const Case& work) {
    const auto pixel_format = [](const clframe::FrameDesc& desc) {
        return av_get_pix_fmt(std::string{to_string(desc.format)}.c_str());
    };
    const bool lanczos = work.filter.filter == clframe::Filter::lanczos;
    const std::array<double, 2> parameters{
        lanczos ? work.filter.lanczos_lobes : work.filter.bicubic_b, work.filter.bicubic_c};
    SwsContext* scaler = sws_getContext(
        work.source.width, work.source.height, pixel_format(work.source), work.destination.width,
        work.destination.height, pixel_format(work.destination),
        lanczos ? SWS_LANCZOS : SWS_BICUBIC, nullptr, nullptr, parameters.data());
    if (scaler == nullptr) {
        throw std::runtime_error{"swscale refuses " + work.name};
    }
    return {scaler, sws_freeContext};
}

} // namespace

std::optional<Offer> offer_swscale(const Case& work) {
    // swscale has no plain 2x2 sampler: its bilinear antialiases, which is more work.
    // It refuses a side of 32,768, and does not know v210.
    const bool resizes = work.kind == Kind::resize && work.filter.antialias &&
                         work.source.format != clframe::Format::gray &&
                         work.source.format != clframe::Format::v210 &&
                         work.filter.match == clframe::Match::none;
    if (!resizes && work.source.format != clframe::Format::y210le) {
        return std::nullopt;
    }
    const Case own = work.source.format == clframe::Format::bgra ? in_bt601(work) : work;
    return Offer{own, "", on_threads([work]() -> HostCall {
                     return
                         [scaler = make_scaler(work)](const auto& source, const auto& destination) {
                             const Planes from{source};
                             const Planes to{destination};
                             sws_scale(scaler.get(), from.data.data(), from.pitches.data(), 0,
                                       source.desc.height, to.data.data(), to.pitches.data());
                         };
                 })};
}

} // namespace bench
