#include <clframe/deinterlace.hpp>
#include <clframe/move.hpp>

#include "cli/frame_command.hpp"

namespace cli {
namespace {

using namespace clframe;

class Rotate : public CommandWith<RotateOptions> {
    void check_own_usage() const override {
        if (options().angle % 90 != 0) {
            throw tools::UsageError{
                fmt::format("--angle: '{}' is not a multiple of 90", options().angle)};
        }
    }

    [[nodiscard]] FrameDesc source_for(const FrameDesc& input) const override {
        const FrameDesc source = FrameCommand::source_for(input);
        return options().angle % 180 != 0 ? deinterlaced(source) : source;
    }

    [[nodiscard]] Outcome outcome_of(const Setup& setup) const override {
        Outcome outcome = FrameCommand::outcome_of(setup);
        outcome.made = rotated(setup.source, options());
        if (options().angle % 180 != 0) {
            std::swap(outcome.pixel_aspect.numerator, outcome.pixel_aspect.denominator);
        }
        return outcome;
    }

    Events operate(const PipelineFrame& frame) override {
        return {rotate(frame.stream, frame.source, frame.destination, options())};
    }
};

} // namespace

NamedCommand rotate_command() {
    return {"rotate", "Turn clockwise", "  clframe rotate in.jpg out.png --angle 270\n",
            std::make_unique<Rotate>()};
}

} // namespace cli
