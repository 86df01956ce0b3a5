#pragma once

#include "format/geometry.hpp"
#include "plan/resample/request.hpp"
#include "util/integers.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace clframe::detail {

/// One axis of a resize, for one pair of components. Lengths are in pixels.
struct AxisSpec {
    int source_start = 0;
    int source_length = 1;
    int destination_length = 1;
    Sampling source{};
    Sampling destination{};
    /// What is stretched over the destination's length, in `window_parts`.
    std::int64_t window_start = std::int64_t{source_start} * window_parts;
    std::int64_t window_length = std::int64_t{source_length} * window_parts;
    /// The destination samples that are made.
    int first_output = 0;
    int outputs = divide_up(destination_length, destination.cell);
    bool is_reversed = false; ///< Outputs are counted from the last of those to the first.
    /// If set, outputs read the two fields in turn, and the first reads the rows of this parity.
    std::optional<int> first_parity{};

    [[nodiscard]] bool has_window() const {
        return window_start != std::int64_t{source_start} * window_parts ||
               window_length != std::int64_t{source_length} * window_parts;
    }

    friend bool operator==(const AxisSpec&, const AxisSpec&) = default;
};

/// The axes of a framing's source. `destination` is of the axis that each becomes. Their outputs
/// are the samples whose cells overlap its content.
AxisSpec axis_across(const Framing& framing, Sampling source, Sampling destination);
AxisSpec axis_down(const Framing& framing, Sampling source, Sampling destination);

/// An axis in *ticks* of 1 / (2 * destination length * `window_parts`) source pixels, in which
/// every position is a whole number. So no rounding error grows along it, and mirrored outputs get
/// equal weights.
struct Ticks {
    Ticks(const AxisSpec& axis, const Sampler& sampler);

    /// The axis of every second output from `output` on, which read the samples of one parity.
    [[nodiscard]] Ticks of_field(int output, int parity, int cell) const;

    /// Whether every output lies on a source sample, and the next output on the next.
    [[nodiscard]] bool coincides() const {
        return source_spacing == destination_spacing &&
               (start - first_sample) % source_spacing == 0;
    }

    std::int64_t lowest; ///< These two count samples: those whose cells overlap the crop.
    std::int64_t highest;
    std::int64_t source_spacing;
    std::int64_t destination_spacing;
    std::int64_t filter_unit;    ///< The distance at which a filter's argument is 1.
    std::int64_t reach;          ///< The distance from which it has no weight.
    std::int64_t start;          ///< The position of the first output,
    std::int64_t first_sample;   ///< and that of source sample 0.
    std::int64_t first_cell = 0; ///< Where the pixels start for which that sample is the nearest.
};

/// A run of outputs whose weights are not stored, since they equal those that follow the run.
struct SharedRun {
    std::size_t from = 0;
    std::size_t count = 0;

    [[nodiscard]] bool contains(std::size_t output) const {
        return output >= from && output < from + count;
    }

    /// Where the weights of an output lie among those that are stored.
    [[nodiscard]] std::size_t stored(std::size_t output) const {
        return output - (std::clamp(output, from, from + count) - from);
    }
};

/// Output `i` is the sum of `weights_of(i)` times the `taps` source samples from `firsts[i]` on.
/// Those samples all lie in the crop, and `firsts` never decreases.
struct Taps {
    int taps = 0;
    std::vector<int> firsts;
    std::vector<double> weights;
    SharedRun shared; ///< In a blur, or at a whole ratio, only outputs near the edges differ.

    [[nodiscard]] std::span<const double> weights_of(std::size_t output) const {
        return std::span{weights}.subspan(shared.stored(output) * to_size(taps), to_size(taps));
    }
};

Taps make_taps(const AxisSpec& axis, const Sampler& sampler);

/// Finds the nearest integers to weights times 2^`bits` whose sum is exactly 2^`bits`, so that a
/// flat picture stays flat.
class Quantizer {
public:
    explicit Quantizer(int bits) : one_{1 << bits} {}

    /// The result is valid until the next call.
    std::span<const std::int32_t> operator()(std::span<const double> weights);

private:
    std::int32_t one_;
    std::vector<std::int32_t> rounded_;
    /// Negated, so that the largest sorts first; ties go by index.
    std::vector<std::pair<double, std::size_t>> remainders_;
};

} // namespace clframe::detail
