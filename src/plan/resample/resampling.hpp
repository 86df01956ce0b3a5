#pragma once

#include "plan/plan.hpp"
#include "plan/resample/jobs.hpp"
#include "plan/resample/taps.hpp"

namespace clframe::detail {

/// Everything that decides the bytes of one pass of a filter. It depends on no device.
struct Resampling {
    struct FeedTaps {
        std::shared_ptr<const Taps> down;
        std::shared_ptr<const Taps> across;
    };

    /// What the tables were made from, for each job.
    struct JobTaps {
        Component grid; ///< One of its outputs.
        std::vector<FeedTaps> feeds;
    };

    [[nodiscard]] bool is_fixed() const { return head.arithmetic == wire::ARITHMETIC_FIXED; }

    /// The head and its tables, as the kernels read them. This leaves `words` empty.
    SharedWords take_tables();

    wire::Resampling head{};
    Words words; ///< Room for `head`, and then the tables that its axes point to.
    std::vector<JobTaps> taps;
    /// No axis has more than two taps. For a box, that holds of every other box too.
    bool has_two_taps = false;
    bool keeps_size = false;
    /// Its program is to serve every box, and so may depend on no size.
    bool is_of_a_box = false;
};

/// Gives jobs their sizes, their taps and their arithmetic. The arguments have been checked.
Resampling make_resampling(const Jobs& jobs, const FrameDesc& source, const FrameDesc& destination,
                           const ResizeOptions& options, bool is_of_a_box = false);

/// The arithmetic, and a line for each job.
std::string to_string(const Resampling& resampling);

} // namespace clframe::detail
