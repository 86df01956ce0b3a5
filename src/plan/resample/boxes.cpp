#include "plan/resample/boxes.hpp"

#include "format/geometry.hpp"
#include "plan/resample/arithmetic.hpp"
#include "plan/resample/filters.hpp"

#include <algorithm>

namespace clframe::detail {
namespace {

static_assert(static_cast<int>(Filter::area) == wire::FILTER_AREA &&
              static_cast<int>(Edge::clamp) == wire::EDGE_CLAMP);

constexpr EntryPoint taps_entry{"taps.cl", "taps_general", "taps_gpu", "taps_cpu"};

/// The most samples that lie within the filter's reach of any output.
int most_taps(const Ticks& ticks, Filter filter) {
    if (filter == Filter::nearest || ticks.coincides()) {
        return 1;
    }
    const std::int64_t centre = ticks.start - ticks.first_sample;
    const std::int64_t taps = ticks.destination_spacing % ticks.source_spacing == 0
                                  ? divide_down(centre + ticks.reach - 1, ticks.source_spacing) -
                                        divide_down(centre - ticks.reach, ticks.source_spacing)
                                  : divide_up(2 * ticks.reach, ticks.source_spacing);
    return static_cast<int>(std::min(taps, ticks.highest - ticks.lowest + 1));
}

wire::BoxAxis box_axis(const Ticks& ticks, Filter filter) {
    // Rounding could move a position on the border of two samples into the earlier one. The nudge
    // exceeds that error over a whole axis, and is below the 24 fractional bits that weights use.
    constexpr wire::ulong nudge = wire::ulong{1} << (wire::POSITION_BITS - 25);
    constexpr auto one = static_cast<double>(wire::ulong{1} << wire::POSITION_BITS);
    const double per_tick = 1 / static_cast<double>(ticks.source_spacing);
    const auto samples = [&](std::int64_t count) { return static_cast<double>(count) * per_tick; };
    const auto position = [&](std::int64_t count) {
        return static_cast<wire::ulong>(static_cast<std::int64_t>(samples(count) * (2 * one)) + 1) /
               2;
    };
    return {position(ticks.start) + nudge,
            position(ticks.destination_spacing),
            position(ticks.first_sample + ticks.reach),
            static_cast<int>(ticks.lowest),
            static_cast<int>(ticks.highest),
            most_taps(ticks, filter),
            0,
            static_cast<float>(samples(ticks.first_sample)),
            static_cast<float>(samples(ticks.destination_spacing))};
}

wire::BoxFilter box_filter(const Sampler& sampler) {
    const double b = sampler.bicubic_b;
    const double c = sampler.bicubic_c;
    wire::BoxFilter filter{static_cast<int>(sampler.filter),
                           static_cast<int>(sampler.edge),
                           sampler.antialias ? 1 : 0,
                           static_cast<float>(filter_radius(sampler)),
                           {}};
    std::ranges::transform(std::array{6 - 2 * b, 0.0, 12 * b + 6 * c - 18, 12 - 9 * b - 6 * c,
                                      8 * b + 24 * c, -12 * b - 48 * c, 6 * b + 30 * c, -b - 6 * c},
                           std::begin(filter.cubics),
                           [](double sixths) { return static_cast<float>(sixths / 6); });
    return filter;
}

} // namespace

BoxMaker::BoxMaker(const FrameDesc& source, const FrameDesc& canvas, const Sampler& sampler)
    : sampler_{sampler}, most_taps_{most_float_taps(coding(format_info(canvas.format)))},
      axis_count_{is_subsampled(format_info(source.format)) ? 4U : 2U} {
    const Component& chroma = coarsest_component(format_info(source.format));
    samplings_[2] = sampling_across(source, chroma);
    samplings_[3] = sampling_down(source, chroma);
}

std::optional<Details> BoxMaker::box(const Framing& framing) const {
    const Rect& content = framing.content;
    bool reaches_far = false;
    const auto [width, height] = framing.turn.axes(content.width, content.height);
    wire::Box box{content.x, content.y, width, height, turn_bits(framing.turn), 0, {}, {}};
    int table_words = head_words;
    for (std::size_t i = 0; i < axis_count_; ++i) {
        const AxisSpec spec = (i % 2 == 0 ? axis_across : axis_down)(framing, samplings_[i], {});
        const Ticks ticks{spec, sampler_};
        reaches_far = reaches_far || ticks.reach > most_taps_ * ticks.source_spacing;
        wire::BoxAxis& axis = box.axes[i] = box_axis(ticks, sampler_.filter);
        axis.firsts_at = table_words;
        table_words += round_up(spec.outputs, int{wire::BLOCK}) * (1 + axis.taps);
    }
    if (is_lopsided(framing) || reaches_far || box.axes[0].taps + box.axes[1].taps > most_taps_) {
        return std::nullopt;
    }
    return Details{.words = words_of(box), .table_words = table_words};
}

Resampling box_model(const Jobs& jobs, const FrameDesc& source, const FrameDesc& canvas,
                     Request request, const Conditions& conditions) {
    const Sampler& sampler = request.sampler;
    request.framing = Framing::plain({0, 0, 1, 1}, 1, 1, request.framing.turn);
    Resampling model = make_resampling(jobs, source, canvas, request);
    model.words.resize(head_words);
    for (std::size_t job = 0; job < jobs.outlines.size(); ++job) {
        for (std::size_t i = 0; i < jobs.outlines[job].feeds.size(); ++i) {
            const Component& feed = jobs.outlines[job].feeds[i];
            const int across = feed.cell_width * feed.cell_height > 1 ? 2 : 0;
            model.head.jobs[job].feeds[i].across.firsts_at = across;
            model.head.jobs[job].feeds[i].down.firsts_at = across + 1;
        }
    }
    const bool in_lanes = conditions.shape == Shape::cpu && conditions.runs_long_loops;
    model.table_maker = std::make_shared<const Pass>(
        Pass{.program = {taps_entry, in_lanes ? Shape::cpu : Shape::gpu, SAMPLER_TAPS},
             .group_size = in_lanes ? 1 : conditions.group_size(128),
             .groups = wire::BOX_AXES,
             .arguments = {words_of(box_filter(sampler))}});
    return model;
}

} // namespace clframe::detail
