#include "plan/taps.hpp"

#include "plan/filters.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clframe::detail {
namespace {

using Long = std::int64_t;

/// Weights that sum to less than this cannot be normalised.
constexpr double negligible_weight = 1e-9;

Long divide_down(Long value, Long divisor) {
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

/// The position of a sample, in half pixels.
Long half_pixels(Long index, const Sampling& sampling) {
    return 2 * index * sampling.cell + (sampling.cosited ? 1 : sampling.cell);
}

/// One output's weights, without the zeros at each end.
struct Window {
    int first = 0;
    std::vector<double> weights{1.0};
};

/// Measures in *ticks* of 1 / (2 * destination length) source pixels, in which every position is a
/// whole number. So no rounding error grows along the axis, and mirrored outputs get equal weights.
class WindowMaker {
public:
    WindowMaker(const AxisSpec& axis, const ResizeOptions& options)
        : axis_{axis}, options_{options}, lowest_{axis.source_start / axis.source.cell},
          highest_{(axis.source_start + axis.source_length - 1) / axis.source.cell},
          source_spacing_{Long{2} * axis.destination_length * axis.source.cell},
          destination_spacing_{Long{2} * axis.source_length * axis.destination.cell},
          filter_unit_{options.antialias ? std::max(source_spacing_, destination_spacing_)
                                         : source_spacing_} {}

    [[nodiscard]] int end() const { return static_cast<int>(highest_) + 1; }

    [[nodiscard]] Window window(int output) const {
        const Long position = Long{2} * axis_.source_start * axis_.destination_length +
                              half_pixels(output, axis_.destination) * axis_.source_length;
        const Long centre = position - half_pixels(0, axis_.source) * axis_.destination_length;
        Window nearest{static_cast<int>(std::clamp(position / source_spacing_, lowest_, highest_))};
        const bool coincides =
            source_spacing_ == destination_spacing_ && centre % source_spacing_ == 0;
        if (options_.filter == Filter::nearest || coincides) {
            return nearest;
        }
        Window filtered = gather(centre);
        const double sum = std::accumulate(filtered.weights.begin(), filtered.weights.end(), 0.0);
        if (std::abs(sum) < negligible_weight) {
            return nearest;
        }
        for (double& weight : filtered.weights) {
            weight /= sum;
        }
        return trimmed(std::move(filtered));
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
    [[nodiscard]] Window gather(Long centre) const {
        const Long from = divide_down(centre - reach(), source_spacing_) + 1;
        const Long to = divide_down(centre + reach() - 1, source_spacing_);
        // No rule moves a tap farther from the edge than the filter is long.
        const Long first = std::clamp(from - (to - from + 1), lowest_, highest_);
        const Long last = std::clamp(to + (to - from + 1), lowest_, highest_);
        Window window{static_cast<int>(first), std::vector<double>(to_size(last - first + 1))};
        for (Long index = from; index <= to; ++index) {
            const Long sample = folded(index);
            if (sample >= first && sample <= last) {
                window.weights[to_size(sample - first)] +=
                    weight_at(std::abs(index * source_spacing_ - centre));
            }
        }
        return window;
    }

    static Window trimmed(Window window) {
        std::vector<double>& weights = window.weights;
        const auto counts = [](double weight) { return weight != 0.0; };
        weights.erase(std::find_if(weights.rbegin(), weights.rend(), counts).base(), weights.end());
        const auto begin = std::ranges::find_if(weights, counts);
        window.first += static_cast<int>(begin - weights.begin());
        weights.erase(weights.begin(), begin);
        return window;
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
    const WindowMaker maker{axis, options};
    const int outputs = divide_up(axis.destination_length, axis.destination.cell);
    std::vector<Window> windows;
    windows.reserve(to_size(outputs + axis.spare_outputs));
    for (int output = 0; output < outputs + axis.spare_outputs; ++output) {
        windows.push_back(maker.window(std::min(output, outputs - 1)));
    }

    Taps taps;
    taps.firsts.resize(windows.size());
    int first = maker.end();
    for (std::size_t i = windows.size(); i-- > 0;) {
        first = std::min(first, windows[i].first);
        taps.firsts[i] = first;
        taps.taps = std::max(taps.taps, windows[i].first - first +
                                            static_cast<int>(windows[i].weights.size()));
    }
    // A window of the full width fits the crop, so it can always be slid back inside.
    taps.weights.resize(windows.size() * to_size(taps.taps));
    for (std::size_t i = 0; i < windows.size(); ++i) {
        taps.firsts[i] = std::min(taps.firsts[i], maker.end() - taps.taps);
        std::ranges::copy(
            windows[i].weights,
            &taps.weights[i * to_size(taps.taps) + to_size(windows[i].first - taps.firsts[i])]);
    }
    return taps;
}

std::vector<std::int64_t> quantize(std::span<const double> weights, int bits) {
    std::vector<Long> rounded(weights.size());
    std::vector<double> remainders(weights.size());
    Long missing = Long{1} << bits;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        const double scaled = std::ldexp(weights[i], bits);
        rounded[i] = static_cast<Long>(std::floor(scaled));
        remainders[i] = scaled - std::floor(scaled);
        missing -= rounded[i];
    }
    std::vector<std::size_t> order(weights.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
        return remainders[a] != remainders[b] ? remainders[a] > remainders[b] : a < b;
    });
    for (std::size_t i = 0; i < order.size() && missing > 0; ++i, --missing) {
        ++rounded[order[i]];
    }
    return rounded;
}

} // namespace clframe::detail
