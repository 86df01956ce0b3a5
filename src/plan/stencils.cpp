#include "plan/stencils.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace clframe::detail {
namespace {

/// Of one axis's weights, and of the products of two, which are to fit a signed byte.
constexpr int most_axis_bits = 3;
constexpr int most_bits = 6;
/// Outputs at each end of an axis that may differ from the stencil.
constexpr int most_irregular = 4;

/// One axis's tables, read back.
class Table {
public:
    Table(const ResizePlan& plan, const wire::Axis& axis, bool across)
        : plan_{plan}, axis_{axis}, together_{across ? wire::BLOCK : 1} {}

    [[nodiscard]] int begin(int output) const { return plan_.first(axis_, output); }
    [[nodiscard]] int end(int output) const { return begin(output) + axis_.taps; }

    /// Of source sample `sample`, in units of 2^-most_axis_bits.
    [[nodiscard]] double weight(int output, int sample) const {
        if (sample < begin(output) || sample >= end(output)) {
            return 0;
        }
        const bool fixed = plan_.head.arithmetic == wire::ARITHMETIC_FIXED;
        const int tap = sample - begin(output);
        const int lane = output % together_;
        const std::int32_t word =
            plan_.words[to_size(axis_.weights_at + (output - lane) * axis_.words +
                                (fixed ? tap / 2 : tap) * together_ + lane)];
        const double value = fixed ? static_cast<std::int16_t>(word >> (tap % 2 * 16)) /
                                         double{1 << wire::WEIGHT_BITS}
                                   : static_cast<double>(std::bit_cast<float>(word));
        return value * (1 << most_axis_bits);
    }

private:
    const ResizePlan& plan_;
    const wire::Axis& axis_;
    int together_;
};

/// The stencil that the outputs from `sample`, an even one, suggest.
std::optional<wire::StencilAxis> suggested(const Table& table, int sample, int phases) {
    const auto first_weighed = [&](int output) {
        int first = table.begin(output);
        while (first + 1 < table.end(output) && table.weight(output, first) == 0) {
            ++first;
        }
        return first;
    };
    wire::StencilAxis axis{phases, first_weighed(sample + phases) - first_weighed(sample), 1, 0, {},
                           {}};
    unsigned all_bits = 1U << most_axis_bits;
    for (int phase = 0; phase < phases; ++phase) {
        const int first = first_weighed(sample + phase);
        axis.firsts[phase] = first - sample / phases * axis.advance;
        for (int tap = 0; tap < wire::MOST_STENCIL_TAPS; ++tap) {
            const double weight = table.weight(sample + phase, first + tap);
            if (!(weight >= 0 && weight <= 1 << most_axis_bits)) {
                return std::nullopt;
            }
            axis.weights[phase][tap] = static_cast<int>(weight);
            all_bits |= static_cast<unsigned>(weight);
            axis.taps = weight != 0 ? std::max(axis.taps, tap + 1) : axis.taps;
        }
    }
    const int spare_bits = std::countr_zero(all_bits);
    axis.bits = most_axis_bits - spare_bits;
    for (auto& weights : axis.weights) {
        std::ranges::transform(weights, std::begin(weights),
                               [&](int w) { return w >> spare_bits; });
    }
    // Other ratios gain too little to be worth a program each, and a crop's offset is no stencil's.
    const bool is_simple = axis.advance == 1 || (axis.advance == 2 && phases == 1);
    return is_simple && std::abs(axis.firsts[0]) <= 1 ? std::optional{axis} : std::nullopt;
}

/// `clamps` says whether taps beyond the `samples` read the nearest one, or are not allowed.
bool follows(const Table& table, int output, const wire::StencilAxis& axis, int samples,
             bool clamps) {
    const int first = first_tap(axis, output);
    if (!clamps && (first < 0 || first + axis.taps > samples)) {
        return false;
    }
    const auto read_by = [&](int tap) { return std::clamp(first + tap, 0, samples - 1); };
    for (int sample = std::min(table.begin(output), read_by(0));
         sample < std::max(table.end(output), read_by(axis.taps - 1) + 1); ++sample) {
        int weight = 0;
        for (int tap = 0; tap < axis.taps; ++tap) {
            weight += read_by(tap) == sample ? axis.weights[output % axis.phases][tap] : 0;
        }
        if (weight << (most_axis_bits - axis.bits) != table.weight(output, sample)) {
            return false;
        }
    }
    return true;
}

/// Narrows `begin` and `end` to the outputs that follow the stencil.
std::optional<wire::StencilAxis> find_axis(const Table& table, int outputs, int samples,
                                           bool clamps, int& begin, int& end) {
    const int middle = outputs / 4 * 2;
    for (int phases = 1; phases <= wire::MOST_PHASES && outputs > 2 * most_irregular; ++phases) {
        const auto axis = suggested(table, middle, phases);
        if (!axis) {
            continue;
        }
        int from = middle;
        int to = middle;
        while (from > 0 && follows(table, from - 1, *axis, samples, clamps)) {
            --from;
        }
        while (to < outputs && follows(table, to, *axis, samples, clamps)) {
            ++to;
        }
        if (from <= most_irregular && to >= outputs - most_irregular) {
            begin = std::max(begin, from);
            end = std::min(end, to);
            return axis;
        }
    }
    return std::nullopt;
}

/// Each plane belongs to one job, and its sums are exact.
bool suits_stencils(const ResizePlan& plan) {
    const wire::Layout& layout = plan.head.layout;
    int planes_seen = 0;
    for (const wire::Job& job : jobs(plan.head)) {
        int planes = 0;
        for (int i = 0; i < recipe_of(plan.head, job).output_count; ++i) {
            planes |= 1 << job.output_planes[i];
        }
        if ((planes & planes_seen) != 0) {
            return false;
        }
        planes_seen |= planes;
    }
    return layout.source.kind == wire::KIND_UNSIGNED &&
           layout.destination.kind == wire::KIND_UNSIGNED && layout.straight_alpha == 0 &&
           layout.tensor_step == 0 && plan.head.arithmetic != wire::ARITHMETIC_COMPENSATED;
}

bool keeps_codes(const ResizePlan& plan, const wire::Job& job) {
    const wire::Layout& layout = plan.head.layout;
    const wire::Recipe& recipe = recipe_of(plan.head, job);
    const float unit = std::ldexp(1.0F, layout.source.bits - 2 * wire::WEIGHT_BITS);
    bool keeps = plan.head.arithmetic == wire::ARITHMETIC_FIXED && recipe.feed_count == 1 &&
                 layout.source.bits == layout.destination.bits && recipe.pixel_bytes != 0 &&
                 recipe.feed_steps[0] == recipe.output_count;
    for (int i = 0; keeps && i < recipe.output_count; ++i) {
        keeps = recipe.outputs[i].uses == 1 << i &&
                recipe.inputs[i].offset == recipe.outputs[i].offset &&
                job.blends[i].gains[i] == unit && job.blends[i].offset == 0;
    }
    return keeps;
}

bool find_job(const ResizePlan& plan, int index, StencilPlan& found) {
    const wire::Job& job = plan.head.jobs[index];
    const wire::Recipe& recipe = recipe_of(plan.head, job);
    const wire::Job& luma = plan.head.jobs[0];
    wire::StencilJob& stencil = found.stencils.jobs[index];
    wire::Region& inside = found.launch.interiors[index];
    stencil = {job.recipe, job.width < luma.width ? 2 : 1, job.height < luma.height ? 2 : 1, 0, {},
               {}};
    std::ranges::copy(job.output_planes, std::begin(stencil.output_planes));
    stencil.keeps_codes = keeps_codes(plan, job) ? 1 : 0;
    inside = {0, 0, job.width, job.height};

    // The bits between the passes, for the column sums, and the fraction bits of the row sums.
    const bool fixed = plan.head.arithmetic == wire::ARITHMETIC_FIXED;
    const int spare_bits = wire::WEIGHT_BITS - plan.head.layout.source.bits;
    for (int i = 0; i < recipe.feed_count; ++i) {
        const wire::Feed& feed = job.feeds[i];
        const auto down = find_axis({plan, feed.down, false}, job.height, feed.rows, true,
                                    inside.top, inside.bottom);
        const auto across =
            find_axis({plan, feed.across, true}, job.width, feed.row_samples / recipe.feed_steps[i],
                      false, inside.left, inside.right);
        if (!down || !across || down->bits + across->bits > most_bits ||
            (fixed && down->bits > spare_bits)) {
            return false;
        }
        stencil.feeds[i] = {feed.plane, *down, *across};
        found.launch.last_rows[feed.plane] = feed.rows - 1;
    }
    for (int output = 0; output < recipe.output_count; ++output) {
        wire::Blend& blend = found.launch.blends[index * wire::MAX_OUTPUTS + output] =
            job.blends[output];
        for (int i = 0; i < recipe.input_count; ++i) {
            const wire::StencilFeed& feed = stencil.feeds[recipe.inputs[i].feed];
            blend.gains[i] =
                std::ldexp(blend.gains[i], (fixed ? wire::WEIGHT_BITS + spare_bits : 0) -
                                               feed.down.bits - feed.across.bits);
        }
    }
    return true;
}

} // namespace

std::optional<StencilPlan> find_stencils(const ResizePlan& plan) {
    StencilPlan found;
    found.stencils.job_count = plan.head.job_count;
    bool suits = suits_stencils(plan);
    for (int job = 0; suits && job < plan.head.job_count; ++job) {
        suits = find_job(plan, job, found);
    }
    return suits ? std::optional{found} : std::nullopt;
}

} // namespace clframe::detail
