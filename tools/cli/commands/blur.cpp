#include <clframe/blur.hpp>

#include "cli/frame_command.hpp"

namespace cli {
namespace {

using namespace clframe;

class Blur : public FrameCommand {
    void add_own_options(const OptionGroup& group) override {
        group.value("--sigma", "S", options_.sigma, number_parser(0.0, BlurOptions::max_sigma),
                    "Of a Gaussian, in pixels");
        group.value("--box", "N", options_.box, number_parser(1, BlurOptions::max_box),
                    "The side of a box, in its place");
        group.value("--edge", "E", options_.edge, parse_edge,
                    "renormalize (default), mirror or clamp");
    }

    void check_own_usage() const override {
        if ((options_.sigma == 0) == (options_.box == 0)) {
            throw tools::UsageError{"give either --sigma, above 0, or --box"};
        }
    }

    Events operate(const PipelineFrame& frame) override {
        options_.alpha = alpha();
        return {blur(frame.stream, frame.source, frame.destination, options_)};
    }

    BlurOptions options_;
};

} // namespace

NamedCommand blur_command() {
    return {"blur", "Blur with a Gaussian or a box", "  clframe blur in.y4m out.y4m --sigma 2.5\n",
            std::make_unique<Blur>()};
}

} // namespace cli
