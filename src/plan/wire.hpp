#pragma once

// The structures that the host shares with the kernels, and views of their used parts.

#include "cl/resize_plan.h"
#include "util/integers.hpp"

#include <span>

namespace clframe::detail::wire {

inline std::span<const Recipe> recipes(const Layout& layout) {
    return std::span{layout.recipes}.first(to_size(layout.recipe_count));
}

inline std::span<const Input> inputs(const Recipe& recipe) {
    return std::span{recipe.inputs}.first(to_size(recipe.input_count));
}

inline std::span<const Output> outputs(const Recipe& recipe) {
    return std::span{recipe.outputs}.first(to_size(recipe.output_count));
}

inline std::span<const Job> jobs(const Plan& plan) {
    return std::span{plan.jobs}.first(to_size(plan.job_count));
}

inline const Recipe& recipe_of(const Plan& plan, const Job& job) {
    return plan.layout.recipes[job.recipe];
}

inline std::span<const Feed> feeds(const Plan& plan, const Job& job) {
    return std::span{job.feeds}.first(to_size(recipe_of(plan, job).feed_count));
}

inline bool has_border(const Plan& plan) {
    const Border& border = plan.border;
    return border.right - border.left != border.width ||
           border.bottom - border.top != border.height;
}

} // namespace clframe::detail::wire
