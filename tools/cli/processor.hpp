#pragma once

#include "cli/options.hpp"
#include "cli/side_input.hpp"

namespace cli {

/// The library calls that the options stand for.
class Processor {
public:
    /// Opens the side inputs; it needs no device yet.
    Processor(const Options& options, const VideoInfo& input,
              const clframe::FrameDesc& destination);

    /// Does one frame, and returns the event of each call.
    std::vector<clframe::Event> run(const clframe::Stream& stream, const clframe::Frame& source,
                                    const clframe::Frame& destination);

    /// Of a tensor's slots, in any one frame.
    [[nodiscard]] const std::vector<clframe::Placement>& placements() const { return placements_; }

private:
    void operate(const clframe::Stream& stream, const clframe::Frame& from,
                 const clframe::Frame& to);
    void transform(const clframe::Stream& stream, const clframe::Frame& from,
                   const clframe::Frame& to);
    void tensor(const clframe::Stream& stream, const clframe::Frame& from,
                const clframe::Frame& to);
    clframe::Frame next_mask(const clframe::Stream& stream);

    const Options& options_;
    clframe::Alpha alpha_;
    /// What the operation makes, if that must then be converted for the output.
    std::optional<clframe::FrameDesc> made_desc_;
    std::optional<clframe::Frame> made_;
    std::optional<SideInput> with_;
    std::optional<SideInput> mask_;
    std::optional<clframe::Frame> gray_mask_;
    std::vector<clframe::Event> events_;
    std::vector<clframe::Placement> placements_;
};

} // namespace cli
