#pragma once

#include <clframe/tensor.hpp>

#include "cli/run_frames.hpp"

namespace cli {

using Clock = std::chrono::steady_clock;

struct Summary {
    clframe::Device device;
    clframe::FrameDesc source;
    clframe::FrameDesc destination;
    clframe::Counters counters;
    Totals totals;
    std::chrono::nanoseconds wall;
    std::vector<clframe::Placement> placements;
};

std::string timings_table(const Summary& summary);
std::string json_report(const Summary& summary);

/// A line on standard error that is rewritten as frames go by, if that is a terminal.
class ProgressLine {
public:
    ProgressLine(std::optional<std::uint64_t> frame_count, bool quiet);
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    /// Clears the line.
    ~ProgressLine();

    void update(std::uint64_t frames);

private:
    std::optional<std::uint64_t> frame_count_;
    bool enabled_;
    Clock::time_point first_frame_;
    Clock::time_point next_update_;
    std::size_t shown_length_ = 0;
};

} // namespace cli
