#include <clframe/invert.hpp>

#include "cli/frame_command.hpp"

namespace cli {
namespace {

using namespace clframe;

class Invert : public FrameCommand {
    Events operate(const PipelineFrame& frame) override {
        return {invert(frame.stream, frame.source, frame.destination)};
    }
};

} // namespace

NamedCommand invert_command() {
    return {"invert", "Flip every bit of every colour sample", "  clframe invert in.pgm out.pgm\n",
            std::make_unique<Invert>()};
}

} // namespace cli
