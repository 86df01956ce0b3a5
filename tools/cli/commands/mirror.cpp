#include <clframe/deinterlace.hpp>
#include <clframe/move.hpp>

#include "cli/frame_command.hpp"

namespace cli {
namespace {

using namespace clframe;

class Mirror : public CommandWith<MirrorOptions> {
    [[nodiscard]] FrameDesc source_for(const FrameDesc& input) const override {
        const FrameDesc source = FrameCommand::source_for(input);
        return options().axis == Axis::vertical ? deinterlaced(source) : source;
    }

    [[nodiscard]] Outcome outcome_of(const Setup& setup) const override {
        Outcome outcome = FrameCommand::outcome_of(setup);
        outcome.made = mirrored(setup.source, options());
        return outcome;
    }

    Events operate(const PipelineFrame& frame) override {
        return {mirror(frame.stream, frame.source, frame.destination, options())};
    }
};

} // namespace

NamedCommand mirror_command() {
    return {"mirror", "The picture followed by its reflection",
            "  clframe mirror in.png out.png --axis horizontal\n", std::make_unique<Mirror>()};
}

} // namespace cli
