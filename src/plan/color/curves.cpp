#include "plan/color/curves.hpp"

#include "plan/color/light.hpp"
#include "plan/color/primaries.hpp"
#include <clframe/options.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clframe::detail {
namespace {

constexpr double m1 = 2610.0 / 16384;
constexpr double m2 = 2523.0 / 32;
constexpr double c1 = 3424.0 / 4096;
constexpr double c2 = 2413.0 / 128;
constexpr double c3 = 2392.0 / 128;

double srgb_light(double signal) {
    return signal <= 0.04045 ? signal / 12.92 : std::pow((signal + 0.055) / 1.055, 2.4);
}

/// For HLG, `light` is the scene's. A colour keeps its own curve under every display gamma.
double signal_of(double light, Transfer transfer) {
    switch (transfer) {
    case Transfer::linear:
        return light;
    case Transfer::pq:
        return light > 0 ? pq_of(light * pq_nits) : 0;
    case Transfer::hlg:
        return light <= 1.0 / 12 ? std::sqrt(3 * light)
                                 : 0.17883277 * std::log(12 * light - 0.28466892) + 0.55991073;
    default:
        return light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
    }
}

} // namespace

double pq_of(double nits) {
    const double y = std::pow(nits / pq_nits, m1);
    return std::pow((c1 + c2 * y) / (1 + c3 * y), m2);
}

double nits_of(double pq) {
    const double p = std::pow(pq, 1 / m2);
    return pq_nits * std::pow((p - c1) / (c2 - c3 * p), 1 / m1);
}

Triple from_srgb(const Triple& signals, const Light& to, double white_nits) {
    Triple light{};
    std::ranges::transform(signals, light.begin(), srgb_light);
    light = product(between_primaries(Primaries::bt709, to.primaries), light);
    for (double& channel : light) {
        channel = std::clamp(channel * white_level(to.transfer, white_nits), 0.0, 1.0);
    }
    // An HLG display raises the scene's luminance to the power 1.2.
    const Triple weights = xyz_from_rgb(to.primaries)[1];
    const double luminance = std::inner_product(light.begin(), light.end(), weights.begin(), 0.0);
    const double gain =
        to.transfer == Transfer::hlg && luminance > 0 ? std::pow(luminance, -1.0 / 6) : 1;
    for (double& channel : light) {
        channel = signal_of(channel * gain, to.transfer);
    }
    return light;
}

} // namespace clframe::detail
