#pragma once

// Views of the used parts of the structures in cl/wire/resampling.h.

#include "cl/wire/resampling.h"
#include "util/integers.hpp"

#include <span>

namespace clframe::detail::wire {

inline std::span<const Recipe> recipes(const ResampleFormats& formats) {
    return std::span{formats.recipes}.first(to_size(formats.recipe_count));
}

inline std::span<const Input> inputs(const Recipe& recipe) {
    return std::span{recipe.inputs}.first(to_size(recipe.chain.input_count));
}

inline std::span<const Output> outputs(const Recipe& recipe) {
    return std::span{recipe.chain.outputs}.first(to_size(recipe.chain.output_count));
}

inline std::span<const Job> jobs(const Resampling& head) {
    return std::span{head.jobs}.first(to_size(head.job_count));
}

inline std::span<Job> jobs(Resampling& head) {
    return std::span{head.jobs}.first(to_size(head.job_count));
}

inline const Recipe& recipe_of(const Resampling& head, const Job& job) {
    return head.formats.recipes[job.recipe];
}

inline std::span<const Feed> feeds(const Resampling& head, const Job& job) {
    return std::span{job.feeds}.first(to_size(recipe_of(head, job).feed_count));
}

/// That of every output.
inline const Coding& destination_coding(const ResampleFormats& formats) {
    return formats.recipes[0].chain.coding;
}

/// All recipes have it, or none.
inline bool has_light(const ResampleFormats& formats) {
    return (formats.recipes[0].chain.stages & STAGE_LIGHT) != 0;
}

inline bool transposes(const ResampleFormats& formats) {
    return (formats.turn & TURN_TRANSPOSES) != 0;
}

} // namespace clframe::detail::wire
