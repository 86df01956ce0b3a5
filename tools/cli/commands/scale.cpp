#include "cli/frame_command.hpp"

namespace cli {
namespace {

using namespace clframe;

class Scale : public ResamplingCommand {
    Events operate(const PipelineFrame& frame) override {
        return {scale(frame.stream, frame.source, frame.destination, with_flags(ScaleOptions{}))};
    }
};

} // namespace

NamedCommand scale_command() {
    return {"scale", "Resize with the quick 2x2 sampler, without antialiasing",
            "  clframe scale in.nv12 out.rgb --in-format nv12 --in-size 3840x2160 --size 640x360 "
            "--format rgb24\n",
            std::make_unique<Scale>()};
}

} // namespace cli
