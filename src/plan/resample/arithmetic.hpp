#pragma once

#include "plan/resample/jobs.hpp"
#include "plan/resample/taps.hpp"

namespace clframe::detail {

/// What the choice of arithmetic needs to know of one axis. Each is the worst of all outputs.
struct AxisBounds {
    int taps = 1;
    double magnitude = 1;    ///< The sum of the weights' absolute values.
    double weight_error = 0; ///< The sum of the absolute errors of the fixed-point weights.
    double coarse_error = 0; ///< The same with `coarse_bits`.
    /// The same with FINER_BITS more. It is 1, which no accuracy allows, if the weights are too few
    /// or too large for those.
    double fine_error = 1;
};

/// Weights down the columns keep only this many of their bits where that is accurate enough, which
/// lets a CPU multiply them as bytes.
inline constexpr int coarse_bits = 12;

AxisBounds axis_bounds(const Taps& taps);

struct FeedBounds {
    AxisBounds down;
    AxisBounds across;
};

/// The quickest arithmetic that keeps one job within the promised accuracy; later ones in the
/// enumeration are more exact. It depends on nothing about the device.
int choose_arithmetic(const Jobs& jobs, const JobOutline& job, std::span<const FeedBounds> feeds);

/// Whether fixed point is accurate enough with coarse weights, and the source is bytes.
bool coarse_is_enough(const Jobs& jobs, const JobOutline& job, std::vector<FeedBounds> feeds);

/// Whether it is with FINER_BITS more in the weights of both axes.
bool fine_is_enough(const Jobs& jobs, const JobOutline& job, std::vector<FeedBounds> feeds);

/// choose_arithmetic() where fixed point is ruled out. It needs only the numbers of taps.
int choose_float_arithmetic(const Jobs& jobs, std::span<const FeedBounds> feeds);

/// The most taps, of both axes together, that plain floats are accurate enough for.
int most_float_taps(const wire::Coding& destination);

/// Weights that overshoot are scaled down by this many bits, half on each axis, so that sums of the
/// largest floats stay finite.
inline int headroom_bits(const wire::Coding& source) {
    return source.kind == wire::KIND_FLOAT && source.bytes == 4 ? 4 : 0;
}

/// Whether the sampler has at most two taps on each axis at every ratio.
bool always_has_two_taps(const Sampler& sampler);

/// A tensor's slot is made in fixed point only if that suits every size, so that one program serves
/// all.
bool slots_are_fixed(const Jobs& jobs, const Sampler& sampler);

} // namespace clframe::detail
