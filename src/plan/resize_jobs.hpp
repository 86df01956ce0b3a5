#pragma once

#include "plan/color.hpp"
#include "plan/wire.hpp"

#include <vector>

namespace clframe::detail {

/// What the planner knows of a job beyond its wire::Job.
struct JobDetails {
    Component grid;               ///< One of the outputs.
    std::vector<Component> feeds; ///< One component of each feed.
    std::vector<ColorRow> blends; ///< For each output, with gains in the order of the inputs.
};

struct Jobs {
    wire::Layout layout{};
    std::vector<JobDetails> details;
};

/// Divides the destination's components into jobs; cl/resize_plan.h explains the terms.
Jobs make_jobs(const FrameDesc& source, const FrameDesc& destination);

} // namespace clframe::detail
