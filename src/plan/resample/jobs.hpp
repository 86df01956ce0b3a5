#pragma once

#include "plan/color/stages.hpp"
#include "plan/resample/wire.hpp"

namespace clframe::detail {

/// A job before its sizes are known.
struct JobOutline {
    int recipe = 0;
    ChainComponents components;
    std::vector<Component> feeds; ///< One component of each feed.
    std::vector<Component> outputs;
};

struct Jobs {
    Stages stages;
    wire::ResampleFormats formats{};
    std::vector<JobOutline> outlines{};
};

/// Divides the destination's components into jobs; cl/wire/resampling.h explains the terms. A stage
/// that needs whole pixels gets them, since a job reads all that its outputs need.
Jobs make_jobs(const FormatInfo& from, const FormatInfo& to, const Stages& stages);

} // namespace clframe::detail
