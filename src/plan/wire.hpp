#pragma once

// The structures that the host shares with the kernels, and views of their used parts.

#include "cl/resize_plan.h"
#include "util/integers.hpp"

#include <span>

namespace clframe::detail::wire {

inline std::span<const Job> jobs(const Layout& layout) {
    return std::span{layout.jobs}.first(to_size(layout.job_count));
}

inline std::span<const Feed> feeds(const Job& job) {
    return std::span{job.feeds}.first(to_size(job.feed_count));
}

inline std::span<const Input> inputs(const Job& job) {
    return std::span{job.inputs}.first(to_size(job.input_count));
}

inline std::span<const Output> outputs(const Job& job) {
    return std::span{job.outputs}.first(to_size(job.output_count));
}

} // namespace clframe::detail::wire
