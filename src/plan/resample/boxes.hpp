#pragma once

// The host's side of cl/wire/boxes.h. A box takes a few divisions here, and no table.

#include "plan/resample/resampling.hpp"

namespace clframe::detail {

struct Box {
    wire::Box wire{};
    int table_words = 0; ///< The size of the tables that the device writes for this box.
    int canvas_width = 0;
    int canvas_height = 0;
};

/// Makes the boxes of frames like `source`, for canvases of one size that are not subsampled.
class BoxMaker {
public:
    BoxMaker(const FrameDesc& source, const FrameDesc& canvas, const Sampler& sampler);

    /// Empty for the rare box that only the host can plan: one that is lopsided, or that needs
    /// compensated sums.
    [[nodiscard]] std::optional<Box> box(const Framing& framing) const;

private:
    Sampler sampler_;
    int canvas_width_;
    int canvas_height_;
    int most_taps_;
    std::size_t axis_count_;
    std::array<Sampling, wire::BOX_AXES> samplings_{};
};

/// The model for such boxes, which has yet to be given its border.
Resampling box_model(const Jobs& jobs, const FrameDesc& source, const FrameDesc& canvas,
                     const Sampler& sampler, const Conditions& conditions);

/// Gives a box its tiles. Returns false if none fit.
bool cut_tiles(Box& box, const BoxTiling& tiling);

} // namespace clframe::detail
