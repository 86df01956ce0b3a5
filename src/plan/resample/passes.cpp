#include "plan/resample/passes.hpp"

#include "plan/resample/matrix_tiles.hpp"
#include "plan/resample/stencil_pass.hpp"
#include "plan/resample/tiles.hpp"

#include <algorithm>

namespace clframe::detail {
namespace {

constexpr EntryPoint resize_entry{"resize.cl", "resize_general", "resize_gpu", "resize_cpu"};
constexpr EntryPoint rows_first_entry{"resize_rows_first.cl", "resize_general", "", ""};
constexpr EntryPoint scale_entry{"scale.cl", "scale_general", "scale_gpu", "scale_cpu"};
constexpr EntryPoint scale_stencil{"scale.cl", "", "scale_stencil_gpu", "scale_stencil_cpu"};
constexpr EntryPoint convert_stencil{"convert.cl", "", "convert_stencil_gpu",
                                     "convert_stencil_cpu"};

/// The most memory that the general kernels use for the rows between their two filters.
constexpr std::size_t most_strip_bytes = std::size_t{16} << 20U;

const EntryPoint& taps_entry(const Resampling& resampling) {
    return resampling.has_two_taps ? scale_entry : resize_entry;
}

/// The most samples that a job reads along one axis of any of its feeds.
int footprint(const Resampling::JobTaps& job,
              std::shared_ptr<const Taps> Resampling::FeedTaps::*axis) {
    int most = 1;
    for (const Resampling::FeedTaps& feed : job.feeds) {
        const Taps& taps = *(feed.*axis);
        most = std::max(most, taps.firsts.back() + taps.taps - taps.firsts.front());
    }
    return most;
}

/// The most source pixels that a job reads from a row. A plan for any box allows for whole rows.
int columns_read(const Resampling& resampling, int index) {
    const wire::Job& job = resampling.head.jobs[index];
    int most = footprint(resampling.taps[to_size(index)], &Resampling::FeedTaps::across);
    const wire::Recipe& recipe = recipe_of(resampling.head, job);
    for (int i = 0; resampling.table_maker && i < recipe.feed_count; ++i) {
        most = std::max(most, job.feeds[i].row_samples / recipe.feed_steps[i]);
    }
    return most;
}

/// A launch of a general kernel, with a work-item for each of `columns` times `rows`.
Pass general_pass(Pass model, const wire::Strip& strip, int columns, int rows,
                  const PassFrames& frames) {
    model.groups = divide_up(to_size(columns), model.group_size);
    model.layers = to_size(rows);
    model.arguments = {words_of(strip)};
    model.frames = frames;
    model.takes_values = frames[0] == destination_frame;
    return model;
}

Pass general_model(const Program& program, Resampling& resampling, const Conditions& conditions) {
    Pass model{program, conditions.group_size(64)};
    model.tables = resampling.take_tables();
    model.table_maker = resampling.table_maker;
    model.takes_details = model.table_maker != nullptr;
    model.program.light = has_light(resampling.head.formats);
    return model;
}

/// The general kernels go over a job's canvas along the source's axes.
std::pair<int, int> canvas_size(const Resampling& resampling, int index) {
    const wire::Canvas& canvas = resampling.head.jobs[index].canvas;
    return Turn{.transposes = transposes(resampling.head.formats)}.axes(canvas.width,
                                                                        canvas.height);
}

/// The intermediate frame of resize.cl's general kernels.
FrameDesc strip_desc(const Resampling& resampling) {
    FrameDesc desc{Format::s32x1, 1, 1};
    for (int index = 0; index < resampling.head.job_count; ++index) {
        desc.width = std::max(desc.width, columns_read(resampling, index));
    }
    const auto fitting =
        static_cast<int>(most_strip_bytes / 64 / to_size(divide_up(desc.width, 16)));
    const int wanted = canvas_size(resampling, 0).second * resampling.head.formats.most_inputs;
    desc.height = std::min({wanted, fitting, max_side});
    return desc;
}

Plan general_passes(Resampling resampling, const Conditions& conditions) {
    Plan plan;
    const bool keeps_rows = !resampling.has_two_taps;
    const FrameDesc kept = strip_desc(resampling);
    const int between = keeps_rows ? plan.add_intermediate(kept) : source_frame;
    const Pass model = general_model(general_program(resampling), resampling, conditions);

    for (int index = 0; index < resampling.head.job_count; ++index) {
        const wire::Job& job = resampling.head.jobs[index];
        const int inputs = recipe_of(resampling.head, job).chain.input_count;
        const int strip_rows = keeps_rows ? kept.height / std::max(inputs, 1) : max_side;
        const auto [width, height] = canvas_size(resampling, index);
        for (int top = 0; top < height; top += strip_rows) {
            const wire::Strip strip{index, top, std::min(strip_rows, height - top)};
            if (keeps_rows && inputs != 0) {
                plan.passes.push_back(general_pass(model, strip, columns_read(resampling, index),
                                                   strip.rows * inputs,
                                                   from_to(source_frame, between)));
                plan.passes.back().kernel = "resize_columns";
            }
            plan.passes.push_back(
                general_pass(model, strip, width, strip.rows, from_to(between, destination_frame)));
        }
    }
    return plan;
}

/// A lopsided picture has few source rows and few destination columns, so one strip holds them.
Plan rows_first_passes(Resampling resampling, const Conditions& conditions) {
    const wire::Resampling& head = resampling.head;
    int rows = 1;
    for (const Resampling::JobTaps& job : resampling.taps) {
        rows = std::max(rows, footprint(job, &Resampling::FeedTaps::down));
    }
    Plan plan;
    const int between =
        plan.add_intermediate({Format::f32x1, head.jobs[0].width, rows * head.formats.most_inputs});
    const Pass model =
        general_model({rows_first_entry, Shape::general, SAMPLER_TAPS}, resampling, conditions);
    for (int index = 0; index < head.job_count; ++index) {
        const wire::Job& job = head.jobs[index];
        const wire::Strip strip{index, 0, rows};
        if (const int inputs = recipe_of(head, job).chain.input_count; inputs != 0) {
            plan.passes.push_back(general_pass(model, strip, job.width, rows * inputs,
                                               from_to(source_frame, between)));
            plan.passes.back().kernel = "resize_rows";
        }
        const auto [width, height] = canvas_size(resampling, index);
        plan.passes.push_back(
            general_pass(model, strip, width, height, from_to(between, destination_frame)));
    }
    return plan;
}

std::optional<Pass> tuned_pass(Resampling& resampling, Conditions conditions) {
    conditions.shape = conditions.shape_for_words();
    if (conditions.shape == Shape::general || resampling.is_lopsided) {
        return std::nullopt;
    }
    const EntryPoint& entry = resampling.keeps_size ? convert_stencil : scale_stencil;
    std::optional<Pass> pass = stencil_pass(entry, resampling, conditions);
    pass = pass ? pass : matrix_tiles_pass(resampling, conditions);
    return pass ? pass : tiles_pass(taps_entry(resampling), resampling, conditions);
}

} // namespace

Program general_program(const Resampling& resampling) {
    Program program{taps_entry(resampling), Shape::general, SAMPLER_TAPS};
    program.light = has_light(resampling.head.formats);
    return program;
}

Plan resampling_passes(Resampling resampling, const Conditions& conditions) {
    std::optional<Pass> pass = tuned_pass(resampling, conditions);
    if (!pass) {
        const bool rows_first = resampling.is_lopsided && !resampling.has_two_taps;
        return (rows_first ? rows_first_passes : general_passes)(std::move(resampling), conditions);
    }
    pass->program.formats = words_of(resampling.head.formats);
    pass->program.fixed = resampling.is_fixed();
    pass->program.light = has_light(resampling.head.formats);
    pass->takes_values = true;
    pass->program.group_size = static_cast<int>(pass->group_size);
    pass->tables = resampling.take_tables();
    pass->table_maker = resampling.table_maker;
    pass->takes_details = pass->table_maker != nullptr;
    pass->group_extent = resampling.fit ? std::optional{std::array{1, 1}} : std::nullopt;
    Plan plan{std::move(*pass)};
    plan.fit = std::move(resampling.fit);
    return plan;
}

} // namespace clframe::detail
