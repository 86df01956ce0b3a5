#include "plan/resample/resampling.hpp"

#include "format/geometry.hpp"
#include "plan/resample/arithmetic.hpp"
#include "plan/resample/filters.hpp"
#include "plan/resample/match.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <list>
#include <optional>

namespace clframe::detail {
namespace {

constexpr std::size_t block = wire::BLOCK;

/// The outputs that a table can leave out, if it stores the weights of several together.
SharedRun shared_in_table(const Taps& taps, std::size_t together) {
    const std::size_t from = round_up(taps.shared.from, together);
    const std::size_t end = (taps.shared.from + taps.shared.count + 1) / together * together;
    return taps.taps > wire::MOST_UNROLLED_TAPS && end > from
               ? SharedRun{from, end - from - together}
               : SharedRun{};
}

/// Appends an axis's tables in the form that wire::Axis describes. Each starts on a multiple of a
/// block, so that kernels can read it in aligned vectors. `bits` is 0 for floats, which are
/// multiplied by `gain`.
wire::Axis append_tables(std::vector<std::int32_t>& words, const Taps& taps, int bits,
                         std::size_t outputs_together, double gain, bool may_share) {
    const bool fixed = bits != 0 && bits != wire::MATCHED_BITS;
    const std::size_t outputs = taps.firsts.size();
    const std::size_t padded = round_up(outputs, block);
    const std::size_t per_output = to_size(fixed ? divide_up(taps.taps, 2) : taps.taps);
    const SharedRun shared = may_share ? shared_in_table(taps, outputs_together) : SharedRun{};
    const std::size_t firsts_at = words.size();
    const std::size_t weights_at = firsts_at + padded;
    words.insert(words.end(), taps.firsts.begin(), taps.firsts.end());
    words.resize(weights_at, taps.firsts.back());
    words.resize(weights_at + round_up((padded - shared.count) * per_output, block));

    Quantizer quantize{bits};
    for (std::size_t output = 0; output < outputs; ++output) {
        if (shared.contains(output)) {
            continue;
        }
        const std::size_t lane = output & (outputs_together - 1);
        const std::size_t start = weights_at + shared.stored(output - lane) * per_output + lane;
        const auto word = [&](std::size_t index) -> std::int32_t& {
            return words[start + index * outputs_together];
        };
        const auto weights = taps.weights_of(output);
        if (fixed) {
            const auto rounded = quantize(weights);
            for (std::size_t tap = 0; tap < rounded.size(); ++tap) {
                word(tap / 2) |= static_cast<std::uint16_t>(
                                     rounded[tap] << std::max(wire::WEIGHT_BITS - bits, 0))
                                 << (tap % 2 * 16);
            }
        } else {
            for (std::size_t tap = 0; tap < weights.size(); ++tap) {
                word(tap) =
                    bits == 0 ? std::bit_cast<std::int32_t>(static_cast<float>(gain * weights[tap]))
                              : static_cast<std::int32_t>(weights[tap] * (1 << bits));
            }
        }
    }
    return {taps.taps,
            static_cast<int>(per_output),
            static_cast<int>(firsts_at),
            static_cast<int>(weights_at),
            static_cast<int>(shared.from),
            static_cast<int>(shared.count)};
}

class Planner {
public:
    Planner(const Jobs& jobs, const FrameDesc& source, const FrameDesc& destination,
            const Request& request)
        : jobs_{jobs}, source_{source}, destination_{destination}, sampler_{request.sampler},
          framing_{request.framing}, coarse_{request.store == Store::frame} {
        made_.is_of_a_slot = request.store == Store::slot;
        made_.is_animated = request.is_animated;
        made_.filter_radius = filter_radius(sampler_);
        made_.is_a_blur = request.sampler.blurs();
        const bool is_by_job = request.flips_vary && !framing_.turn.transposes;
        made_.head.formats = jobs_.formats;
        made_.head.formats.turn = is_by_job ? wire::TURN_BY_JOB : turn_bits(framing_.turn);
        made_.has_lasting_weights =
            !framing_.has_window() && !request.is_animated && !is_by_job && !matches();
    }

    Resampling run() {
        const Framing plain =
            Framing::plain(framing_.crop, destination_.width, destination_.height);
        made_.head.formats.has_border =
            made_.is_of_a_slot || framing_.content != plain.content ? 1 : 0;
        made_.head.formats.shares_weights = sampler_.blurs() ? 1 : 0;
        made_.words.resize(head_words);
        made_.is_lopsided = is_lopsided(framing_) && !matches();
        for (const JobOutline& job : jobs_.outlines) {
            made_.head.arithmetic = std::max(made_.head.arithmetic, arithmetic_for(job));
        }
        if (is_fine_ && !made_.is_fixed()) {
            made_.head.arithmetic = wire::ARITHMETIC_FIXED;
            made_.head.formats.finer_bits = wire::FINER_BITS;
        }
        // Weights that overshoot could take a sum of the largest floats to infinity.
        const bool overshoots = std::ranges::any_of(
            axes_, [](const SharedAxis& own) { return std::ranges::min(own.taps->weights) < 0; });
        if (overshoots && !made_.is_of_a_slot) {
            headroom_bits_ = headroom_bits(jobs_.formats.source);
        }
        for (const JobOutline& job : jobs_.outlines) {
            made_.head.jobs[made_.head.job_count++] = plan_job(job);
        }
        made_.keeps_size =
            plain.crop.width == destination_.width && plain.crop.height == destination_.height;
        made_.has_two_taps = made_.is_of_a_slot || made_.is_animated
                                 ? always_has_two_taps(sampler_)
                                 : std::ranges::all_of(axes_, [](const SharedAxis& axis) {
                                       return axis.taps->taps <= 2;
                                   });
        return std::move(made_);
    }

private:
    /// Components that are sampled alike share one of these.
    struct SharedAxis {
        AxisSpec spec;
        std::size_t outputs_together;
        std::shared_ptr<const Taps> taps;
        AxisBounds bounds;
        std::optional<wire::Axis> stored;
    };

    [[nodiscard]] bool matches() const { return sampler_.match != Match::none; }

    int arithmetic_for(const JobOutline& job) {
        if (matches()) {
            is_fine_ = false;
            return wire::ARITHMETIC_MATCHED;
        }
        std::vector<FeedBounds> bounds;
        bounds.reserve(job.feeds.size());
        for (const Component& feed : job.feeds) {
            bounds.push_back(
                {down(feed, job.outputs[0]).bounds, across(feed, job.outputs[0]).bounds});
        }
        is_fine_ = is_fine_ && !made_.is_lopsided && fine_is_enough(jobs_, job, bounds);
        if (made_.is_lopsided) {
            return choose_float_arithmetic(jobs_, bounds);
        }
        if (!made_.is_of_a_slot) {
            coarse_ = coarse_ && coarse_is_enough(jobs_, job, bounds);
            return choose_arithmetic(jobs_, job, bounds);
        }
        return slots_are_fixed(jobs_, sampler_) ? wire::ARITHMETIC_FIXED
                                                : choose_float_arithmetic(jobs_, bounds);
    }

    SharedAxis& axis(const AxisSpec& spec, std::size_t outputs_together) {
        for (SharedAxis& known : axes_) {
            if (known.spec == spec && known.outputs_together == outputs_together) {
                return known;
            }
        }
        auto taps =
            std::make_shared<const Taps>((matches() ? matched_taps : make_taps)(spec, sampler_));
        const AxisBounds bounds =
            made_.is_of_a_slot || matches() ? AxisBounds{taps->taps} : axis_bounds(*taps);
        return axes_.emplace_back(SharedAxis{spec, outputs_together, std::move(taps), bounds, {}});
    }

    /// How the destination samples the axes that the source's x and y become.
    [[nodiscard]] std::pair<Sampling, Sampling> samplings(const Component& grid) const {
        return framing_.turn.axes(sampling_across(destination_, grid),
                                  sampling_down(destination_, grid));
    }

    SharedAxis& down(const Component& feed, const Component& grid) {
        AxisSpec spec = axis_down(framing_, sampling_down(source_, feed), samplings(grid).second);
        if (is_interlaced(source_.scan)) {
            // The destination's first field comes from the source's first, be that top or bottom.
            const bool swaps = swaps_fields(source_, destination_);
            spec.first_parity = (cells_over(framing_.content, grid).y + (swaps ? 1 : 0)) % 2;
        }
        return axis(spec, 1);
    }

    SharedAxis& across(const Component& feed, const Component& grid) {
        return axis(axis_across(framing_, sampling_across(source_, feed), samplings(grid).first),
                    block);
    }

    wire::Axis stored(SharedAxis& axis) {
        if (!axis.stored) {
            // Coarse weights let a CPU multiply bytes. With two taps it can do that at full
            // precision.
            const bool coarse = coarse_ && axis.outputs_together == 1 && axis.taps->taps > 2;
            const int fixed_bits =
                coarse ? coarse_bits : wire::WEIGHT_BITS + made_.head.formats.finer_bits;
            const int bits = made_.is_fixed() ? fixed_bits : (matches() ? wire::MATCHED_BITS : 0);
            axis.stored = append_tables(made_.words, *axis.taps, bits, axis.outputs_together,
                                        std::ldexp(1.0, -headroom_bits_ / 2),
                                        sampler_.blurs() || !made_.is_animated);
            made_.head.formats.shares_weights |= axis.stored->shared_count != 0 ? 1 : 0;
        }
        return *axis.stored;
    }

    /// The sums are the filtered samples times 2 to this power.
    [[nodiscard]] int fraction_bits() const {
        // A fixed-point sum has the fractional bits of both weights, less those shifted out.
        return made_.is_fixed() ? 2 * wire::WEIGHT_BITS + made_.head.formats.finer_bits -
                                      jobs_.formats.source.bits
                                : -headroom_bits_;
    }

    wire::Job plan_job(const JobOutline& outline) {
        const Component& grid = outline.outputs[0];
        wire::Job job{};
        job.recipe = outline.recipe;
        job.reversals = turn_bits(framing_.turn);
        const Rect content = cells_over(framing_.content, grid);
        std::tie(job.width, job.height) = framing_.turn.axes(content.width, content.height);
        job.canvas = {content.x,
                      content.y,
                      divide_up(destination_.width, grid.cell_width),
                      divide_up(destination_.height, grid.cell_height),
                      {}};
        made_.taps.push_back({grid, {}});
        for (std::size_t i = 0; i < outline.feeds.size(); ++i) {
            const Component& feed = outline.feeds[i];
            SharedAxis& columns = down(feed, grid);
            SharedAxis& rows = across(feed, grid);
            job.feeds[i] = {feed.plane, row_samples(source_, feed),
                            source_.plane_size(feed.plane).rows, stored(columns), stored(rows)};
            made_.taps.back().feeds.push_back({columns.taps, rows.taps});
        }
        std::ranges::transform(outline.outputs, std::begin(job.output_planes), &Component::plane);
        job.values = stage_values(jobs_.stages, outline.components, fraction_bits());
        return job;
    }

    const Jobs& jobs_;
    const FrameDesc& source_;
    const FrameDesc& destination_;
    const Sampler& sampler_;
    const Framing& framing_;
    bool coarse_; ///< These two hold while such weights suit every job.
    bool is_fine_ = true;
    int headroom_bits_ = 0;
    std::list<SharedAxis> axes_;
    Resampling made_;
};

} // namespace

SharedWords Resampling::take_tables() {
    std::memcpy(words.data(), &head, sizeof head);
    words.shrink_to_fit();
    return std::make_shared<const Words>(std::move(words));
}

int StoredAxis::weight(int output, int tap) const {
    const int lane = output % together_;
    const int start = output - lane;
    const int stored = start - std::clamp(start - axis_.shared_from, 0, axis_.shared_count);
    const int word = words_[to_size(axis_.weights_at + stored * axis_.words + lane +
                                    (is_fixed_ ? tap / 2 : tap) * together_)];
    return is_fixed_ ? static_cast<std::int16_t>(word >> (tap % 2 * 16)) : word;
}

int turn_bits(const Turn& turn) {
    return (turn.reverses_x ? wire::TURN_REVERSES_X : 0) |
           (turn.reverses_y ? wire::TURN_REVERSES_Y : 0) |
           (turn.transposes ? wire::TURN_TRANSPOSES : 0);
}

bool is_lopsided(const Framing& framing) {
    // Only the general kernels can filter rows first, and they are about this many times slower.
    constexpr std::int64_t gain = 32;
    const Rect read = framing.has_window() ? framing.near_window() : framing.crop;
    const auto [width, height] = framing.turn.axes(framing.content.width, framing.content.height);
    return std::int64_t{read.width} * height >
           gain * (std::int64_t{read.width} * read.height + std::int64_t{width} * height);
}

Resampling make_resampling(const Jobs& jobs, const FrameDesc& source, const FrameDesc& destination,
                           const Request& request) {
    return Planner{jobs, source, destination, request}.run();
}

} // namespace clframe::detail
