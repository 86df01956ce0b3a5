#pragma once

#include <clframe/convert.hpp>

#include "plan/color/codes.hpp"
#include "plan/resample/resampling.hpp"

namespace clframe::detail {

/// Throws InvalidArgument for a call that breaks a rule. Ignores the frames' counts.
void check_resize(const FrameDesc& source, const FrameDesc& destination,
                  const ResizeOptions& options);

/// For checked arguments, between formats that a sampler and a store take as they are, and that
/// agree in their light. Of the options for light, it heeds only the dither.
Resampling resampling_of(const FrameDesc& source, const FrameDesc& destination,
                         const ResizeOptions& options, DepthRule depth_rule = DepthRule::scale);

/// Gives each job the samples of its border, from those of the destination's components.
void set_border(Resampling& resampling, const Jobs& jobs, const Samples& border);

/// Whether the source has to be deinterlaced for that destination.
inline bool drops_a_field(const FrameDesc& source, const FrameDesc& destination) {
    return is_interlaced(source.scan) && !is_interlaced(destination.scan);
}

/// Whether a first pass gives a frame of its own to the part of the source that is read.
bool expands_crop(const FrameDesc& source, const FrameDesc& destination,
                  const ResizeOptions& options);

/// A source on its way through several passes.
struct Progress {
    /// Adds the passes that go before a sampler. They deinterlace, make linear light, and bring
    /// alpha beside its colours, where the request needs that.
    Progress(const Geometry& geometry, const Request& asked, const Conditions& its_conditions);

    /// The stages of a pass from here to the destination, or to a frame with its tags.
    [[nodiscard]] Stages stages_to(const FrameDesc& made) const;

    /// Adds the passes that make `made` in the frame with that number, which is then the source.
    void advance(const FrameDesc& made, int number);

    FrameDesc desc;
    FrameDesc destination;
    Request request;                         ///< Of the resampling that is still to come.
    std::optional<wire::LightSteps> steps{}; ///< Those that are still to come.
    Conditions conditions;
    Plan plan{};
    int frame = source_frame;

private:
    void expand_crop(Format format, const std::optional<wire::LightSteps>& first_steps);
};

/// The framing with no more of its crop than its filter can reach.
Framing within_reach(const Framing& framing, const ResizeOptions& options);

/// For checked arguments, between any formats. A `blur` replaces the filter.
Plan plan_resize(const Geometry& geometry, const ResizeOptions& options,
                 const Conditions& conditions, const BlurOptions* blur = nullptr);

} // namespace clframe::detail
