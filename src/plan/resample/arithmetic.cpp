#include "plan/resample/arithmetic.hpp"

#include <algorithm>
#include <cmath>

namespace clframe::detail {
namespace {

/// Beyond this, overshoot would not fit the 16-bit values between the passes.
constexpr double largest_fixed_magnitude = 1.99;
constexpr double largest_fine_weight = largest_fixed_magnitude / (1 << wire::FINER_BITS);
constexpr int most_fixed_bits = 12;

/// The promised accuracy in codes, less the half code of the last rounding and a margin for the
/// float arithmetic of the colour step.
double error_budget(const wire::Coding& destination) {
    const double tolerance = destination.bits <= 10 ? 1 : (destination.bits <= 12 ? 2 : 8);
    return tolerance - 0.55;
}

/// The worst error of a filtered input, in source codes.
double fixed_error(const FeedBounds& feed, int bits) {
    // An output's weight errors sum to zero, so only a sample's distance from mid-range adds error.
    const double half_range = std::ldexp(0.5, bits);
    const double rounding = feed.down.taps == 1 ? 0 : std::ldexp(0.5, bits - wire::WEIGHT_BITS);
    const double after_down = feed.down.weight_error * half_range + rounding;
    return after_down * (feed.across.magnitude + feed.across.weight_error) +
           feed.across.weight_error * half_range * feed.down.magnitude;
}

bool fixed_is_enough(const Jobs& jobs, const JobOutline& job, std::span<const FeedBounds> feeds) {
    const auto fits = [](const AxisBounds& axis) {
        return axis.magnitude + axis.weight_error < largest_fixed_magnitude;
    };
    const bool suits_alpha = jobs.formats.alpha_step == 0 ||
                             (jobs.formats.source.bytes == 1 && jobs.stages.divide_by_alpha);
    if (jobs.formats.source.kind != wire::KIND_UNSIGNED ||
        jobs.formats.source.bits > most_fixed_bits ||
        destination_coding(jobs.formats).kind == wire::KIND_FLOAT || !suits_alpha ||
        jobs.stages.light || !std::ranges::all_of(feeds, [&](const FeedBounds& feed) {
            return fits(feed.down) && fits(feed.across);
        })) {
        return false;
    }
    const auto inputs = wire::inputs(jobs.formats.recipes[job.recipe]);
    return std::ranges::all_of(job.components.outputs, [&](std::size_t output) {
        double error = 0;
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            error += std::abs(jobs.stages.matrix[output].gains[job.components.inputs[i]]) *
                     fixed_error(feeds[to_size(inputs[i].feed)], jobs.formats.source.bits);
        }
        return error <= error_budget(destination_coding(jobs.formats));
    });
}

} // namespace

AxisBounds axis_bounds(const Taps& taps) {
    AxisBounds bounds{.taps = taps.taps};
    constexpr int fine_bits = int{wire::WEIGHT_BITS} + int{wire::FINER_BITS};
    const auto is_small = [](double weight) { return std::abs(weight) < largest_fine_weight; };
    const bool may_be_fine =
        taps.taps > wire::MOST_UNROLLED_TAPS && std::ranges::all_of(taps.weights, is_small);
    bounds.fine_error = may_be_fine ? 0 : 1;
    Quantizer fine{fine_bits};
    Quantizer usual{wire::WEIGHT_BITS};
    Quantizer coarse{coarse_bits};
    for (std::size_t output = 0; output < taps.firsts.size(); ++output) {
        if (taps.shared.contains(output)) {
            continue;
        }
        const auto weights = taps.weights_of(output);
        const auto distance = [&](std::span<const std::int32_t> rounded, int bits) {
            double sum = 0;
            for (std::size_t i = 0; i < weights.size(); ++i) {
                sum += std::abs(weights[i] - rounded[i] / static_cast<double>(1 << bits));
            }
            return sum;
        };
        double magnitude = 0;
        for (const double weight : weights) {
            magnitude += std::abs(weight);
        }
        bounds.magnitude = std::max(bounds.magnitude, magnitude);
        bounds.weight_error =
            std::max(bounds.weight_error, distance(usual(weights), wire::WEIGHT_BITS));
        bounds.coarse_error = std::max(bounds.coarse_error, distance(coarse(weights), coarse_bits));
        if (may_be_fine) {
            bounds.fine_error = std::max(bounds.fine_error, distance(fine(weights), fine_bits));
        }
    }
    return bounds;
}

bool coarse_is_enough(const Jobs& jobs, const JobOutline& job, std::vector<FeedBounds> feeds) {
    for (FeedBounds& feed : feeds) {
        feed.down.weight_error = feed.down.coarse_error;
    }
    return jobs.formats.source.bytes == 1 && fixed_is_enough(jobs, job, feeds);
}

bool fine_is_enough(const Jobs& jobs, const JobOutline& job, std::vector<FeedBounds> feeds) {
    // The last sums have no bits to spare for the overshoot of both filters, or for alpha.
    bool fits = jobs.formats.alpha_step == 0;
    for (FeedBounds& feed : feeds) {
        fits = fits && feed.down.magnitude * feed.across.magnitude < largest_fixed_magnitude;
        feed.down.weight_error = feed.down.fine_error;
        feed.across.weight_error = feed.across.fine_error;
    }
    return fits && fixed_is_enough(jobs, job, feeds);
}

bool always_has_two_taps(const Sampler& sampler) {
    return sampler.filter == Filter::nearest ||
           (sampler.filter == Filter::bilinear && !sampler.antialias);
}

bool slots_are_fixed(const Jobs& jobs, const Sampler& sampler) {
    return always_has_two_taps(sampler) && jobs.formats.source.bits <= most_fixed_bits &&
           !jobs.stages.light && jobs.formats.alpha_step == 0;
}

/// Each tap may cost a float sum 2^-25 of its size. A flat picture stays flat while that comes to
/// less than half a code; a float destination counts as 10 bits.
int most_float_taps(const wire::Coding& destination) {
    const int bits = destination.kind == wire::KIND_FLOAT ? 10 : destination.bits;
    return static_cast<int>(std::ldexp(0.4, 25 - bits));
}

int choose_float_arithmetic(const Jobs& jobs, std::span<const FeedBounds> feeds) {
    const int most = most_float_taps(destination_coding(jobs.formats));
    const bool is_enough = std::ranges::all_of(feeds, [most](const FeedBounds& feed) {
        return feed.down.taps + feed.across.taps <= most;
    });
    return is_enough ? wire::ARITHMETIC_FLOAT : wire::ARITHMETIC_COMPENSATED;
}

int choose_arithmetic(const Jobs& jobs, const JobOutline& job, std::span<const FeedBounds> feeds) {
    if (fixed_is_enough(jobs, job, feeds)) {
        return wire::ARITHMETIC_FIXED;
    }
    return choose_float_arithmetic(jobs, feeds);
}

} // namespace clframe::detail
