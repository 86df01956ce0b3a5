#include <clframe/move.hpp>

#include "cli/frame_command.hpp"

namespace cli {
namespace {

using namespace clframe;

class Flip : public CommandWith<FlipOptions> {
    [[nodiscard]] Layout lay_out(const Job& job) const override {
        Layout layout = FrameCommand::lay_out(job);
        layout.made = flipped(job.source, options());
        return layout;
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
