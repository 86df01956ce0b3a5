#pragma once

#include <clframe/convert.hpp>

#include "plan/resize_jobs.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace clframe::detail {

/// Everything that decides the bytes of a resize. It depends on no device.
struct ResizePlan {
    wire::Plan head{};
    /// Room for `head`, and then the tables that its axes point to.
    std::vector<std::int32_t> words;

    [[nodiscard]] int first(const wire::Axis& axis, int output) const {
        return words[to_size(axis.firsts_at + output)];
    }
};

/// The quick part of plan_resize()'s checks, for use before frames are allocated.
void check_resize(const FrameDesc& source, const FrameDesc& destination,
                  const ResizeOptions& options);

/// Throws InvalidArgument for a call that breaks a rule. Ignores the frames' counts.
ResizePlan plan_resize(const FrameDesc& source, const FrameDesc& destination,
                       const ResizeOptions& options, DepthRule depth_rule = DepthRule::scale);

/// Gives jobs their sizes and taps. The arguments have been checked.
ResizePlan plan_jobs(const Jobs& jobs, const FrameDesc& source, const FrameDesc& destination,
                     const ResizeOptions& options);

/// The arithmetic, and a line for each job.
std::string to_string(const ResizePlan& plan);

} // namespace clframe::detail
