#pragma once

#include <clframe/pipeline.hpp>

#include "media/video.hpp"

#include <functional>

namespace cli {

/// The device's time on one step, over all frames; empty if it could not be timed.
using Total = std::optional<std::chrono::nanoseconds>;

struct Totals {
    std::uint64_t frames = 0;
    std::string kernel;
    Total upload{0};
    Total kernels{0};
    Total download{0};
};

struct FrameJob {
    clframe::Context context;
    clframe::FrameDesc source;
    clframe::FrameDesc destination;
    media::InputFile& input;            ///< The reader's.
    clframe::PipelineOptions options{}; ///< Its depth is not used.
    /// Returns the event of each call that it makes.
    std::function<std::vector<clframe::Event>(const clframe::PipelineFrame&)> operation{};
    std::function<void(std::uint64_t frames)> on_progress{};
};

/// Takes every frame through the device, reading and writing others meanwhile.
Totals run_frames(const FrameJob& setup, media::Reader& reader, media::Writer& writer);

} // namespace cli
