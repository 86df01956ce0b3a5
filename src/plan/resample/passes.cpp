#include "plan/resample/passes.hpp"

#include "plan/resample/stencil_pass.hpp"
#include "plan/resample/tiles.hpp"

#include <algorithm>

namespace clframe::detail {
namespace {

constexpr EntryPoint resize_entry{"resize.cl", "resize_general", "resize_gpu", "resize_cpu"};
constexpr EntryPoint scale_entry{"scale.cl", "scale_general", "scale_gpu", "scale_cpu"};
constexpr EntryPoint scale_stencil{"scale.cl", "", "scale_stencil_gpu", "scale_stencil_cpu"};
constexpr EntryPoint convert_stencil{"convert.cl", "", "convert_stencil_gpu",
                                     "convert_stencil_cpu"};

/// Of the rows between the general resize's two filters.
constexpr std::size_t most_strip_bytes = std::size_t{16} << 20U;

const EntryPoint& taps_entry(const Resampling& resampling) {
    return resampling.has_two_taps ? scale_entry : resize_entry;
}

/// The source pixels that a job reads from a row of its widest feed.
int footprint(const Resampling::JobTaps& job) {
    int widest = 1;
    for (const Resampling::FeedTaps& feed : job.feeds) {
        const Taps& across = *feed.across;
        widest = std::max(widest, across.firsts.back() + across.taps - across.firsts.front());
    }
    return widest;
}

/// The intermediate frame of resize.cl's general kernels.
FrameDesc strip_desc(const Resampling& resampling) {
    FrameDesc desc{Format::s32x1, 1, 1};
    for (const Resampling::JobTaps& job : resampling.taps) {
        desc.width = std::max(desc.width, footprint(job));
    }
    const auto fitting =
        static_cast<int>(most_strip_bytes / 64 / to_size(divide_up(desc.width, 16)));
    const int wanted = resampling.head.jobs[0].canvas.height * resampling.head.formats.most_inputs;
    desc.height = std::min({wanted, fitting, max_side});
    return desc;
}

Plan general_passes(Resampling resampling, const Conditions& conditions) {
    Plan plan;
    const bool keeps_rows = !resampling.has_two_taps;
    const FrameDesc kept = strip_desc(resampling);
    const int between = keeps_rows ? plan.add_intermediate(kept) : source_frame;
    Pass model{general_program(resampling), std::min(conditions.max_group_size, std::size_t{64})};
    model.tables = resampling.take_tables();

    for (int index = 0; index < resampling.head.job_count; ++index) {
        const wire::Job& job = resampling.head.jobs[index];
        const int inputs = recipe_of(resampling.head, job).chain.input_count;
        const int strip_rows = keeps_rows ? kept.height / std::max(inputs, 1) : max_side;
        for (int top = 0; top < job.canvas.height; top += strip_rows) {
            const wire::Strip strip{index, top, std::min(strip_rows, job.canvas.height - top)};
            const auto add = [&](int columns, int rows, const PassFrames& frames) -> Pass& {
                Pass& pass = plan.passes.emplace_back(model);
                pass.groups = divide_up(to_size(columns), pass.group_size);
                pass.layers = to_size(rows);
                pass.arguments = {words_of(strip)};
                pass.frames = frames;
                return pass;
            };
            if (keeps_rows && inputs != 0) {
                add(footprint(resampling.taps[to_size(index)]), strip.rows * inputs,
                    from_to(source_frame, between))
                    .kernel = "resize_columns";
            }
            add(job.canvas.width, strip.rows, from_to(between, destination_frame));
        }
    }
    return plan;
}

std::optional<Pass> tuned_pass(Resampling& resampling, Conditions conditions) {
    if (conditions.shape == Shape::cpu && !conditions.runs_long_loops) {
        conditions.shape = Shape::gpu;
    }
    if (conditions.shape == Shape::general || !conditions.alignment.samples ||
        (conditions.shape == Shape::gpu && !conditions.alignment.source_words) ||
        resampling.head.arithmetic == wire::ARITHMETIC_COMPENSATED) {
        return std::nullopt;
    }
    const EntryPoint& entry = resampling.keeps_size ? convert_stencil : scale_stencil;
    std::optional<Pass> pass = stencil_pass(entry, resampling, conditions);
    return pass ? pass : tiles_pass(taps_entry(resampling), resampling, conditions);
}

} // namespace

Program general_program(const Resampling& resampling) {
    return {taps_entry(resampling), Shape::general, SAMPLER_TAPS};
}

Plan resampling_passes(Resampling resampling, const Conditions& conditions) {
    std::optional<Pass> pass = tuned_pass(resampling, conditions);
    if (!pass) {
        return general_passes(std::move(resampling), conditions);
    }
    pass->program.formats = words_of(resampling.head.formats);
    pass->program.fixed = resampling.is_fixed();
    pass->program.group_size = static_cast<int>(pass->group_size);
    pass->tables = resampling.take_tables();
    return std::move(*pass);
}

} // namespace clframe::detail
