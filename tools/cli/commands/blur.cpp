#include <clframe/blur.hpp>

#include "cli/frame_command.hpp"

namespace cli {
namespace {

using namespace clframe;

class Blur : public CommandWith<BlurOptions> {
    void check_own_usage() const override {
        if ((options().sigma == 0) == (options().box == 0)) {
            throw tools::UsageError{"give either --sigma, above 0, or --box"};
        }
    }

    Events operate(const PipelineFrame& frame) override {
        return {blur(frame.stream, frame.source, frame.destination, options())};
    }
};

} // namespace

NamedCommand blur_command() {
    return {"blur", "Blur with a Gaussian or a box", "  clframe blur in.y4m out.y4m --sigma 2.5\n",
            std::make_unique<Blur>()};
}

} // namespace cli
