#include <clframe/move.hpp>

#include "cli/frame_command.hpp"

namespace cli {
namespace {

using namespace clframe;

class Flip : public CommandWith<FlipOptions> {
    [[nodiscard]] Outcome outcome_of(const Setup& setup) const override {
        Outcome outcome = FrameCommand::outcome_of(setup);
        outcome.made = flipped(setup.source, options());
        return outcome;
    }

    Events operate(const PipelineFrame& frame) override {
        return {flip(frame.stream, frame.source, frame.destination, options())};
    }
};

} // namespace

NamedCommand flip_command() {
    return {"flip", "The reflection alone", "  clframe flip in.y4m out.y4m\n",
            std::make_unique<Flip>()};
}

} // namespace cli
