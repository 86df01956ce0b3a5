#include "plan/resample/taps.hpp"

#include "plan/resample/filters.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace clframe::detail {
namespace {

using Long = std::int64_t;

/// Weights that sum to less than this cannot be normalised.
constexpr double negligible_weight = 1e-9;
/// Keeps rounded weights and their sums in range. Fixed point is never chosen for one above 2.
constexpr double largest_weight = 2.0;

/// From the start of the destination's length to the axis's first output, in quarters of a pixel.
Long first_output_quarters(const AxisSpec& axis) {
    const int sample = axis.first_output + (axis.is_reversed ? axis.outputs - 1 : 0);
    const Long position =
        axis.destination.first_quarters + Long{4} * axis.destination.cell * sample;
    return axis.is_reversed ? Long{4} * axis.destination_length - position : position;
}

/// One output's weights, without the zeros at each end.
struct Footprint {
    int first = 0;
    int size = 1;
    std::size_t at = 0; ///< In the weights of all outputs.
};

class FootprintMaker : Ticks {
public:
    /// The ticks have every `step`th sample of the axis.
    FootprintMaker(const Ticks& ticks, int step, const AxisSpec& axis, const Sampler& sampler)
        : Ticks{ticks}, sampler_{sampler}, step_{step} {
        const int spacing = step * axis.source.cell;
        if (axis.has_window()) {
            const Long pixel = source_spacing / spacing;
            positions_ = {axis.source_start * pixel,
                          (axis.source_start + axis.source_length) * pixel};
        }
        if (sampler.blurs()) {
            blur_ = blur_weights(sampler, spacing);
            reach = std::ssize(blur_) * source_spacing;
        }
    }

    /// The footprint of an output, if it is that of the output before, moved by whole samples.
    [[nodiscard]] std::optional<Footprint> moved(int output, Footprint before) const {
        const Long from = position_of(output - 1) - first_sample;
        const Long to = position_of(output) - first_sample;
        const bool meets_no_edge = from - reach >= (lowest - 1) * source_spacing &&
                                   to + reach <= (highest + 1) * source_spacing;
        if (before.size == 1 || !meets_no_edge || (to - from) % source_spacing != 0) {
            return std::nullopt;
        }
        before.first += step_ * static_cast<int>((to - from) / source_spacing);
        return before;
    }

    /// Appends the footprint's weights to `all`.
    Footprint footprint(int output, std::vector<double>& all) const {
        const Long position = position_of(output);
        const Long centre = position - first_sample;
        if (!blur_.empty() || (sampler_.filter != Filter::nearest && !coincides())) {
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
        return {
            static_cast<int>(std::clamp((position - first_cell) / source_spacing, lowest, highest)),
            1, all.size() - 1};
    }

private:
    [[nodiscard]] Long position_of(int output) const {
        return std::clamp(start + output * destination_spacing, positions_[0], positions_[1]);
    }

    [[nodiscard]] double weight_at(Long distance) const {
        if (!blur_.empty()) {
            return blur_[to_size(distance / source_spacing)];
        }
        if (sampler_.filter == Filter::area) {
            const Long overlap = std::min({reach - distance, source_spacing, destination_spacing});
            return static_cast<double>(overlap) / static_cast<double>(source_spacing);
        }
        return filter_weight(sampler_,
                             static_cast<double>(distance) / static_cast<double>(filter_unit));
    }

    /// The sample that stands for `index`. Outside the crop only if that tap is to be dropped.
    [[nodiscard]] Long folded(Long index) const {
        if (sampler_.edge == Edge::mirror) {
            const Long period = 2 * (highest - lowest + 1);
            const Long phase = index - lowest - divide_down(index - lowest, period) * period;
            return lowest + std::min(phase, period - 1 - phase);
        }
        return sampler_.edge == Edge::clamp ? std::clamp(index, lowest, highest) : index;
    }

    /// `centre` is measured from source sample 0.
    Footprint gather(Long centre, std::vector<double>& all) const {
        const Long from = divide_down(centre - reach, source_spacing) + 1;
        const Long to = divide_down(centre + reach - 1, source_spacing);
        const std::size_t at = all.size();
        if (from >= lowest && to <= highest) {
            for (Long index = from; index <= to; ++index) {
                all.push_back(weight_at(std::abs(index * source_spacing - centre)));
            }
            return {static_cast<int>(from), static_cast<int>(all.size() - at), at};
        }
        // An edge rule moves a tap by at most the filter's length, which bounds the footprint.
        const Long first = std::clamp(from - (to - from + 1), lowest, highest);
        const Long last = std::clamp(to + (to - from + 1), lowest, highest);
        all.resize(at + to_size(last - first + 1));
        for (Long index = from; index <= to; ++index) {
            const Long sample = folded(index);
            if (sample >= first && sample <= last) {
                all[at + to_size(sample - first)] +=
                    weight_at(std::abs(index * source_spacing - centre));
            }
        }
        return {static_cast<int>(first), static_cast<int>(all.size() - at), at};
    }

    /// Drops the zeros at both ends of the last footprint in `all`.
    static Footprint trimmed(const Footprint& last, std::vector<double>& all) {
        while (all.back() == 0.0) {
            all.pop_back();
        }
        const auto begin = all.begin() + static_cast<std::ptrdiff_t>(last.at);
        const auto zeros =
            std::find_if(begin, all.end(), [](double w) { return w != 0.0; }) - begin;
        all.erase(begin, begin + zeros);
        return {last.first + static_cast<int>(zeros), static_cast<int>(all.size() - last.at),
                last.at};
    }

    const Sampler& sampler_;
    int step_;
    /// The limits of positions. If a window reaches outside the crop, a chroma sample whose cell
    /// lies partly outside is taken from the crop's edge.
    std::array<Long, 2> positions_{0, std::numeric_limits<Long>::max()};
    std::vector<double> blur_;
};

/// Appends the footprints of all outputs, and their weights.
void add_footprints(const AxisSpec& axis, const Sampler& sampler, std::span<Footprint> footprints,
                    std::vector<double>& weights) {
    const FootprintMaker maker{{axis, sampler}, 1, axis, sampler};
    Footprint last;
    for (int output = 0; output < std::ssize(footprints); ++output) {
        const std::optional<Footprint> moved = maker.moved(output, last);
        footprints[to_size(output)] = last = moved ? *moved : maker.footprint(output, weights);
    }
}

/// The same field by field. The rows of the other field lie between the taps, and get no weight.
void add_field_footprints(const AxisSpec& axis, const Sampler& sampler,
                          std::span<Footprint> footprints, std::vector<double>& weights) {
    const Ticks whole{axis, sampler};
    std::vector<double> own;
    for (int turn = 0; turn < 2; ++turn) {
        // A single row has to serve both fields.
        const int parity = whole.lowest == whole.highest ? static_cast<int>(whole.lowest % 2)
                                                         : axis.first_parity.value_or(0) ^ turn;
        const FootprintMaker maker{whole.of_field(turn, parity, axis.source.cell), 2, axis,
                                   sampler};
        Footprint last;
        for (std::size_t output = to_size(turn); output < footprints.size(); output += 2) {
            if (const auto moved = maker.moved(static_cast<int>(output / 2), last)) {
                footprints[output] = last = *moved;
                continue;
            }
            own.clear();
            const Footprint found = maker.footprint(static_cast<int>(output / 2), own);
            footprints[output] =
                last = {2 * found.first + parity, 2 * found.size - 1, weights.size()};
            for (const double weight : std::span{own}.subspan(found.at, to_size(found.size))) {
                weights.insert(weights.end(), {weight, 0.0});
            }
        }
    }
}

/// The outputs around the middle that have the same weights at the same taps.
SharedRun shared_run(std::span<const Footprint> footprints, std::span<const double> weights,
                     std::span<const int> firsts) {
    const auto is_like_next = [&](std::size_t output) {
        const Footprint& own = footprints[output];
        const Footprint& next = footprints[output + 1];
        return own.first - firsts[output] == next.first - firsts[output + 1] &&
               (own.at == next.at ||
                std::ranges::equal(weights.subspan(own.at, to_size(own.size)),
                                   weights.subspan(next.at, to_size(next.size))));
    };
    std::size_t from = footprints.size() / 2;
    std::size_t to = from;
    while (from > 0 && is_like_next(from - 1)) {
        --from;
    }
    while (to + 1 < footprints.size() && is_like_next(to)) {
        ++to;
    }
    return {from, to - from};
}

/// The start and the length of a rectangle or a window, along x or along y.
template <typename Rectangle>
auto extent_of(const Rectangle& rect, bool along_x) {
    return along_x ? std::pair{rect.x, rect.width} : std::pair{rect.y, rect.height};
}

AxisSpec axis_of(const Framing& framing, bool along_x, Sampling source, Sampling destination) {
    const Turn& turn = framing.turn;
    const auto crop = extent_of(framing.crop, along_x);
    const auto window = extent_of(framing.window, along_x);
    const auto target = extent_of(framing.target, along_x != turn.transposes);
    const auto content = extent_of(framing.content, along_x != turn.transposes);
    const int skipped = content.first - target.first;
    const int first = skipped / destination.cell;
    return {crop.first,
            crop.second,
            target.second,
            source,
            destination,
            static_cast<Long>(window.first * window_parts),
            static_cast<Long>(window.second * window_parts),
            first,
            divide_up(skipped + content.second, destination.cell) - first,
            along_x ? turn.reverses_x : turn.reverses_y};
}

} // namespace

AxisSpec axis_across(const Framing& framing, Sampling source, Sampling destination) {
    return axis_of(framing, true, source, destination);
}

AxisSpec axis_down(const Framing& framing, Sampling source, Sampling destination) {
    return axis_of(framing, false, source, destination);
}

Ticks::Ticks(const AxisSpec& axis, const Sampler& sampler)
    : lowest{axis.source_start / axis.source.cell}, highest{(axis.source_start +
                                                             axis.source_length - 1) /
                                                            axis.source.cell},
      source_spacing{Long{2} * window_parts * axis.destination_length * axis.source.cell},
      destination_spacing{2 * axis.window_length * axis.destination.cell},
      filter_unit{sampler.antialias ? std::max(source_spacing, destination_spacing)
                                    : source_spacing},
      reach{sampler.filter == Filter::area ? (source_spacing + destination_spacing) / 2
                                           : filter_radius(sampler) * filter_unit},
      start{2 * axis.window_start * axis.destination_length +
            first_output_quarters(axis) * axis.window_length / 2},
      first_sample{Long{axis.source.first_quarters} * (window_parts / 2) *
                   axis.destination_length} {}

Ticks Ticks::of_field(int output, int parity, int cell) const {
    Ticks field = *this;
    field.lowest = (lowest + 1 - parity) / 2;
    field.highest = (highest - parity) / 2;
    field.start += output * destination_spacing;
    field.first_sample += parity * source_spacing;
    // A row of a field stands for half of the row above it and half of the row below.
    field.first_cell = (2 * parity - 1) * (source_spacing / cell / 2);
    for (Long* distance :
         {&field.source_spacing, &field.destination_spacing, &field.filter_unit, &field.reach}) {
        *distance *= 2;
    }
    return field;
}

Taps make_taps(const AxisSpec& axis, const Sampler& sampler) {
    std::vector<Footprint> footprints(to_size(std::max(axis.outputs, 1)));
    std::vector<double> weights;
    weights.reserve(4 * footprints.size());
    (axis.first_parity ? add_field_footprints : add_footprints)(axis, sampler, footprints, weights);

    const int end = divide_up(axis.source_start + axis.source_length, axis.source.cell);
    Taps taps;
    taps.firsts.resize(footprints.size());
    int first = end;
    for (std::size_t i = footprints.size(); i-- > 0;) {
        first = std::min(first, footprints[i].first);
        taps.firsts[i] = first;
        taps.taps = std::max(taps.taps, footprints[i].first - first + footprints[i].size);
    }
    // Taps that would pass the crop's end start earlier instead, with zeros in front.
    for (int& own : taps.firsts) {
        own = std::min(own, end - taps.taps);
    }
    taps.shared = shared_run(footprints, weights, taps.firsts);
    taps.weights.resize((footprints.size() - taps.shared.count) * to_size(taps.taps));
    for (std::size_t i = 0; i < footprints.size(); ++i) {
        if (!taps.shared.contains(i)) {
            std::copy_n(&weights[footprints[i].at], footprints[i].size,
                        &taps.weights[taps.shared.stored(i) * to_size(taps.taps) +
                                      to_size(footprints[i].first - taps.firsts[i])]);
        }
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
