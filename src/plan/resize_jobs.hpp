#pragma once

#include "plan/color.hpp"
#include "plan/wire.hpp"

#include <vector>

namespace clframe::detail {

/// A job before its sizes are known.
struct JobOutline {
    int recipe = 0;
    std::vector<Component> feeds; ///< One component of each feed.
    std::vector<Component> outputs;
    std::vector<std::size_t> channels; ///< For each output, its row of the colour matrix.
    std::vector<ColorRow> blends;      ///< For each output, with gains in the order of the inputs.
};

struct Jobs {
    wire::Layout layout{};
    std::vector<JobOutline> outlines;
};

/// Divides the destination's components into jobs; cl/resize_plan.h explains the terms.
Jobs make_jobs(const FormatInfo& from, const FormatInfo& to, const ColorMatrix& matrix);

} // namespace clframe::detail
