#include "plan/resample/jobs.hpp"

#include "format/geometry.hpp"
#include "plan/program.hpp"

#include <numeric>

namespace clframe::detail {
namespace {

using Outputs = std::vector<std::size_t>;

bool same_grid(const Component& a, const Component& b) {
    return a.cell_width == b.cell_width && a.cell_height == b.cell_height;
}

bool same_feed(const Component& a, const Component& b) {
    return a.plane == b.plane && same_grid(a, b);
}

class JobMaker {
public:
    JobMaker(const FormatInfo& from, const FormatInfo& to, const Stages& stages)
        : from_{from}, to_{to}, jobs_{stages} {}

    Jobs run() {
        wire::ResampleFormats& formats = jobs_.formats;
        formats.source = coding(from_);
        if (const auto& alpha = jobs_.stages.weighing_alpha) {
            formats.alpha_step = from_.components[*alpha].step;
            formats.alpha_offset = from_.components[*alpha].offset;
        }
        Outputs left(components(to_).size() + (padding_offset(to_) ? 1 : 0));
        std::iota(left.begin(), left.end(), 0);
        while (!left.empty()) {
            jobs_.outlines.push_back(outline(take_group(left)));
        }
        formats.most_feeds = formats.most_inputs = 1;
        for (const wire::Recipe& recipe : recipes(formats)) {
            formats.most_feeds = std::max(formats.most_feeds, recipe.feed_count);
            formats.most_inputs = std::max(formats.most_inputs, recipe.chain.input_count);
            formats.most_outputs = std::max(formats.most_outputs, recipe.chain.output_count);
        }
        return std::move(jobs_);
    }

private:
    /// Outputs on one grid share a job if they share a plane, or read the same feed.
    [[nodiscard]] bool belong_together(std::size_t a, std::size_t b) const {
        const auto sources = components(from_);
        bool shares = output_place(to_, a).plane == output_place(to_, b).plane;
        for (std::size_t i = 0; i < sources.size(); ++i) {
            for (std::size_t j = 0; j < sources.size(); ++j) {
                shares = shares || (jobs_.stages.needs(a, i) && jobs_.stages.needs(b, j) &&
                                    same_feed(sources[i], sources[j]));
            }
        }
        return shares && same_grid(output_place(to_, a), output_place(to_, b));
    }

    /// Takes the first output, and all that are linked to it, out of `left`.
    Outputs take_group(Outputs& left) const {
        Outputs group{left.front()};
        left.erase(left.begin());
        for (std::size_t member = 0; member < group.size(); ++member) {
            const auto linked =
                std::stable_partition(left.begin(), left.end(), [&](std::size_t output) {
                    return !belong_together(group[member], output);
                });
            group.insert(group.end(), linked, left.end());
            left.erase(linked, left.end());
        }
        return group;
    }

    void add_input(wire::Recipe& recipe, JobOutline& job, std::size_t input) const {
        const Component& component = from_.components[input];
        const auto known = std::ranges::find_if(
            job.feeds, [&](const Component& feed) { return same_feed(feed, component); });
        recipe.inputs[job.components.inputs.size()] = {static_cast<int>(known - job.feeds.begin()),
                                                       component.offset};
        job.components.inputs.push_back(input);
        if (known == job.feeds.end()) {
            job.feeds.push_back(component);
            recipe.feed_steps[recipe.feed_count++] = component.step;
        }
    }

    /// Returns the recipe's index.
    int add_recipe(const wire::Recipe& recipe) {
        const auto known = recipes(jobs_.formats);
        const auto found = std::ranges::find(known, words_of(recipe), words_of<wire::Recipe>);
        if (found == known.end()) {
            jobs_.formats.recipes[jobs_.formats.recipe_count++] = recipe;
        }
        return static_cast<int>(found - known.begin());
    }

    JobOutline outline(const Outputs& group) {
        JobOutline job;
        job.components.outputs = group;
        for (const std::size_t output : group) {
            job.outputs.push_back(output_place(to_, output));
        }
        wire::Recipe recipe{};
        for (std::size_t input = 0; input < components(from_).size(); ++input) {
            if (std::ranges::any_of(
                    group, [&](std::size_t output) { return jobs_.stages.needs(output, input); })) {
                add_input(recipe, job, input);
            }
        }
        recipe.chain = make_chain(jobs_.stages, job.components, from_, to_);
        job.recipe = add_recipe(recipe);
        return job;
    }

    const FormatInfo& from_;
    const FormatInfo& to_;
    Jobs jobs_;
};

} // namespace

Jobs make_jobs(const FormatInfo& from, const FormatInfo& to, const Stages& stages) {
    return JobMaker{from, to, stages}.run();
}

} // namespace clframe::detail
