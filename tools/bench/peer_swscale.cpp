#include "bench/measure.hpp"
#include "bench/peers.hpp"

extern "C" {
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <stdexcept>

namespace bench {
namespace {

struct Planes {
    Planes(const clframe::HostView& view, int picture) {
        for (std::size_t plane = 0; view.planes.at(plane).data != nullptr; ++plane) {
            data[plane] = plane_of(view, plane, picture);
            pitches[plane] = static_cast<int>(view.planes[plane].pitch_bytes);
        }
    }

    std::array<std::uint8_t*, 4> data{};
    std::array<int, 4> pitches{};
};

std::shared_ptr<SwsContext> make_scaler(const Case& work) {
    const auto pixel_format = [](const clframe::FrameDesc& desc) {
        return av_get_pix_fmt(std::string{to_string(desc.format)}.c_str());
    };
    const bool lanczos = work.resize->filter == clframe::Filter::lanczos;
    const std::array<double, 2> parameters{
        lanczos ? work.resize->lanczos_lobes : work.resize->bicubic_b, work.resize->bicubic_c};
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

Pass prepare_swscale(const PeerWork& job) {
    // swscale has no plain 2x2 sampler: its bilinear antialiases, which is more work.
    if (!job.work.resize->antialias) {
        return {};
    }
    std::vector<std::shared_ptr<SwsContext>> scalers(static_cast<std::size_t>(job.threads));
    for (auto& scaler : scalers) {
        scaler = make_scaler(job.work);
    }
    return [job, scalers] {
        in_parallel(job.threads, job.source.desc.count, [&](int thread, int picture) {
            const Planes from{job.source, picture};
            const Planes to{job.destination, picture};
            sws_scale(scalers[static_cast<std::size_t>(thread)].get(), from.data.data(),
                      from.pitches.data(), 0, job.source.desc.height, to.data.data(),
                      to.pitches.data());
        });
    };
}

} // namespace bench
