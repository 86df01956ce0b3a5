#include "plan/resample/taps.hpp"

#include "plan/resample/filters.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clframe::detail {
namespace {

using Long = std::int64_t;

/// Weights that sum to less than this cannot be normalised.
constexpr double negligible_weight = 1e-9;
/// Keeps rounded weights and their sums in range. Fixed point is never chosen for one above 2.
constexpr double largest_weight = 2.0;

Long divide_down(Long value, Long divisor) {
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

/// The position of a sample, in half pixels.
Long half_pixels(Long index, const Sampling& sampling) {
    return 2 * index * sampling.cell + (sampling.cosited ? 1 : sampling.cell);
}

/// One output's weights, without the zeros at each end.
struct Footprint {
    int first = 0;
    int size = 1;
    std::size_t at = 0; ///< In the weights of all outputs.
};

/// Measures in *ticks* of 1 / (2 * destination length) source pixels, in which every position is a
/// whole number. So no rounding error grows along the axis, and mirrored outputs get equal weights.
class FootprintMaker {
public:
    FootprintMaker(const AxisSpec& axis, const ResizeOptions& options)
        : axis_{axis}, options_{options}, lowest_{axis.source_start / axis.source.cell},
          highest_{(axis.source_start + axis.source_length - 1) / axis.source.cell},
          source_spacing_{Long{2} * axis.destination_length * axis.source.cell},
          destination_spacing_{Long{2} * axis.source_length * axis.destination.cell},
          filter_unit_{options.antialias ? std::max(source_spacing_, destination_spacing_)
                                         : source_spacing_} {}

    [[nodiscard]] int end() const { return static_cast<int>(highest_) + 1; }

    /// Appends the footprint's weights to `all`.
    Footprint footprint(int output, std::vector<double>& all) const {
        const Long position = Long{2} * axis_.source_start * axis_.destination_length +
                              half_pixels(output, axis_.destination) * axis_.source_length;
        const Long centre = position - half_pixels(0, axis_.source) * axis_.destination_length;
        const bool coincides =
            source_spacing_ == destination_spacing_ && centre % source_spacing_ == 0;
        if (options_.filter != Filter::nearest && !coincides) {
            const Footprint filtered = gather(centre, all);
            const std::span weights = std::span{all}.subspan(filtered.at);
            const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
            if (std::abs(sum) >= negligible_weight) {
                for (double& weight : weights) {
                    weight /= sum;
                }
                return trimmed(filtered, all);
            }
        }
        all.push_back(1.0);
        return {static_cast<int>(std::clamp(position / source_spacing_, lowest_, highest_)), 1,
                all.size() - 1};
    }

private:
    [[nodiscard]] Long reach() const {
        return options_.filter == Filter::area ? (source_spacing_ + destination_spacing_) / 2
                                               : filter_radius(options_) * filter_unit_;
    }

    [[nodiscard]] double weight_at(Long distance) const {
        if (options_.filter == Filter::area) {
            const Long overlap =
                std::min({reach() - distance, source_spacing_, destination_spacing_});
            return static_cast<double>(overlap) / static_cast<double>(source_spacing_);
        }
        return filter_weight(options_,
                             static_cast<double>(distance) / static_cast<double>(filter_unit_));
    }

    /// The sample that stands for `index`. Outside the crop only if that tap is to be dropped.
    [[nodiscard]] Long folded(Long index) const {
        if (options_.edge == Edge::mirror) {
            const Long period = 2 * (highest_ - lowest_ + 1);
            const Long phase = index - lowest_ - divide_down(index - lowest_, period) * period;
            return lowest_ + std::min(phase, period - 1 - phase);
        }
        return options_.edge == Edge::clamp ? std::clamp(index, lowest_, highest_) : index;
    }

    /// `centre` is measured from source sample 0.
    Footprint gather(Long centre, std::vector<double>& all) const {
        const Long from = divide_down(centre - reach(), source_spacing_) + 1;
        const Long to = divide_down(centre + reach() - 1, source_spacing_);
        const std::size_t at = all.size();
        if (from >= lowest_ && to <= highest_) {
            for (Long index = from; index <= to; ++index) {
                all.push_back(weight_at(std::abs(index * source_spacing_ - centre)));
            }
            return {static_cast<int>(from), static_cast<int>(all.size() - at), at};
        }
        // No rule moves a tap farther from the edge than the filter is long.
        const Long first = std::clamp(from - (to - from + 1), lowest_, highest_);
        const Long last = std::clamp(to + (to - from + 1), lowest_, highest_);
        all.resize(at + to_size(last - first + 1));
        for (Long index = from; index <= to; ++index) {
            const Long sample = folded(index);
            if (sample >= first && sample <= last) {
                all[at + to_size(sample - first)] +=
                    weight_at(std::abs(index * source_spacing_ - centre));
            }
        }
        return {static_cast<int>(first), static_cast<int>(all.size() - at), at};
    }

    static Footprint trimmed(Footprint footprint, const std::vector<double>& all) {
        while (all[footprint.at + to_size(footprint.size - 1)] == 0.0) {
            --footprint.size;
        }
        for (; all[footprint.at] == 0.0; ++footprint.at, --footprint.size) {
            ++footprint.first;
        }
        return footprint;
    }

    const AxisSpec& axis_;
    const ResizeOptions& options_;
    Long lowest_; ///< The source samples whose cells overlap the crop.
    Long highest_;
    Long source_spacing_; ///< Ticks between samples.
    Long destination_spacing_;
    Long filter_unit_;
};

} // namespace

Taps make_taps(const AxisSpec& axis, const ResizeOptions& options) {
    const FootprintMaker maker{axis, options};
    const int outputs = divide_up(axis.destination_length, axis.destination.cell);
    std::vector<Footprint> footprints;
    footprints.reserve(to_size(outputs + axis.spare_outputs));
    std::vector<double> weights;
    weights.reserve(4 * footprints.capacity());
    for (int output = 0; output < outputs + axis.spare_outputs; ++output) {
        footprints.push_back(maker.footprint(std::min(output, outputs - 1), weights));
    }

    Taps taps;
    taps.firsts.resize(footprints.size());
    int first = maker.end();
    for (std::size_t i = footprints.size(); i-- > 0;) {
        first = std::min(first, footprints[i].first);
        taps.firsts[i] = first;
        taps.taps = std::max(taps.taps, footprints[i].first - first + footprints[i].size);
    }
    // A footprint of the full width fits the crop, so it can always be slid back inside.
    taps.weights.resize(footprints.size() * to_size(taps.taps));
    for (std::size_t i = 0; i < footprints.size(); ++i) {
        taps.firsts[i] = std::min(taps.firsts[i], maker.end() - taps.taps);
        std::copy_n(
            &weights[footprints[i].at], footprints[i].size,
            &taps.weights[i * to_size(taps.taps) + to_size(footprints[i].first - taps.firsts[i])]);
    }
    return taps;
}

std::span<const std::int32_t> Quantizer::operator()(std::span<const double> weights) {
    rounded_.resize(weights.size());
    remainders_.resize(weights.size());
    std::int32_t missing = one_;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        const double scaled = std::clamp(weights[i], -largest_weight, largest_weight) * one_;
        const auto truncated = static_cast<std::int32_t>(scaled);
        rounded_[i] = truncated - (truncated > scaled ? 1 : 0);
        remainders_[i] = {rounded_[i] - scaled, i};
        missing -= rounded_[i];
    }
    const std::span raised =
        std::span{remainders_}.first(std::min(to_size(std::max(missing, 0)), weights.size()));
    if (raised.size() == 1) {
        remainders_[0] = std::ranges::min(remainders_);
    } else {
        std::ranges::nth_element(remainders_, remainders_.begin() + std::ssize(raised));
    }
    for (const auto& [remainder, index] : raised) {
        ++rounded_[index];
    }
    return rounded_;
}

} // namespace clframe::detail
