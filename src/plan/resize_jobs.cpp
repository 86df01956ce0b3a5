#include "plan/resize_jobs.hpp"

#include "plan/defines.hpp"

#include <algorithm>

namespace clframe::detail {
namespace {

/// A place in the destination's pixels, and what goes there.
struct Slot {
    Component component;
    ColorRow row;
    std::size_t channel = 0;
};

std::vector<Slot> make_slots(const FormatInfo& info, const ColorMatrix& matrix) {
    std::vector<Slot> slots;
    for (std::size_t i = 0; i < components(info).size(); ++i) {
        slots.push_back({info.components[i], matrix[i], i});
    }
    if (const std::optional<int> offset = padding_offset(info)) {
        slots.push_back({{0, *offset, info.components[0].step}, {}});
    }
    return slots;
}

bool same_grid(const Component& a, const Component& b) {
    return a.cell_width == b.cell_width && a.cell_height == b.cell_height;
}

bool same_feed(const Component& a, const Component& b) {
    return a.plane == b.plane && same_grid(a, b);
}

bool belong_together(const Slot& a, const Slot& b, const FormatInfo& source) {
    const auto sources = components(source);
    bool shares = a.component.plane == b.component.plane;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        for (std::size_t j = 0; j < sources.size(); ++j) {
            shares = shares || (a.row.gains[i] != 0 && b.row.gains[j] != 0 &&
                                same_feed(sources[i], sources[j]));
        }
    }
    return shares && same_grid(a.component, b.component);
}

/// Takes the first slot, and all that are linked to it, out of `slots`.
std::vector<Slot> take_group(std::vector<Slot>& slots, const FormatInfo& source) {
    std::vector<Slot> group{slots.front()};
    slots.erase(slots.begin());
    for (std::size_t member = 0; member < group.size(); ++member) {
        const auto linked =
            std::stable_partition(slots.begin(), slots.end(), [&](const Slot& slot) {
                return !belong_together(group[member], slot, source);
            });
        group.insert(group.end(), linked, slots.end());
        slots.erase(linked, slots.end());
    }
    return group;
}

void add_input(wire::Recipe& recipe, JobOutline& job, const Component& component) {
    const auto known = std::ranges::find_if(
        job.feeds, [&](const Component& feed) { return same_feed(feed, component); });
    recipe.inputs[recipe.input_count++] = {static_cast<int>(known - job.feeds.begin()),
                                           component.offset};
    if (known == job.feeds.end()) {
        job.feeds.push_back(component);
        recipe.feed_steps[recipe.feed_count++] = component.step;
    }
}

bool fills_pixel(const std::vector<Component>& outputs) {
    return std::ranges::all_of(outputs, [&](const Component& output) {
        return output.plane == outputs[0].plane && to_size(output.step) == outputs.size();
    });
}

/// Returns the recipe's index.
int add_recipe(wire::Layout& layout, const wire::Recipe& recipe) {
    const auto known = recipes(layout);
    const auto found = std::ranges::find(known, as_ints(recipe), as_ints<wire::Recipe>);
    if (found == known.end()) {
        layout.recipes[layout.recipe_count++] = recipe;
    }
    return static_cast<int>(found - known.begin());
}

JobOutline outline(wire::Layout& layout, const std::vector<Slot>& group, const FormatInfo& source) {
    JobOutline job;
    wire::Recipe recipe{};
    for (const Slot& slot : group) {
        recipe.outputs[recipe.output_count++] = {slot.component.offset, slot.component.step, 0};
        job.outputs.push_back(slot.component);
        job.channels.push_back(slot.channel);
        job.blends.push_back({.offset = slot.row.offset});
    }
    for (std::size_t i = 0; i < components(source).size(); ++i) {
        if (std::ranges::all_of(group, [i](const Slot& slot) { return slot.row.gains[i] == 0; })) {
            continue;
        }
        for (std::size_t output = 0; output < group.size(); ++output) {
            const double gain = group[output].row.gains[i];
            job.blends[output].gains[to_size(recipe.input_count)] = gain;
            recipe.outputs[output].uses |= gain != 0 ? 1 << recipe.input_count : 0;
        }
        add_input(recipe, job, source.components[i]);
    }
    recipe.pixel_bytes =
        fills_pixel(job.outputs) ? recipe.output_count * layout.destination.bytes : 0;
    job.recipe = add_recipe(layout, recipe);
    return job;
}

} // namespace

Jobs make_jobs(const FormatInfo& from, const FormatInfo& to, const ColorMatrix& matrix) {
    Jobs jobs;
    jobs.layout.source = coding(from);
    jobs.layout.destination = coding(to);
    for (auto slots = make_slots(to, matrix); !slots.empty();) {
        jobs.outlines.push_back(outline(jobs.layout, take_group(slots, from), from));
    }
    return jobs;
}

} // namespace clframe::detail
