#include <clframe/convert.hpp>

#include "cli/frame_command.hpp"

namespace cli {
namespace {

using namespace clframe;

class Convert : public FrameCommand {
    void add_own_options(const OptionGroup& group) override {
        group.value("--filter", "F", options_.filter, parse_filter,
                    "For chroma: nearest, bilinear (default), bicubic, lanczos or area");
        group.value("--depth-rule", "R", options_.depth_rule, parse_depth_rule,
                    "scale (default), or shift for v << n and v >> n");
    }

    [[nodiscard]] bool converts() const override { return true; }

    Events operate(const PipelineFrame& frame) override {
        options_.light = light();
        options_.background = background();
        return {convert(frame.stream, frame.source, frame.destination, options_)};
    }

    ConvertOptions options_;
};

} // namespace

NamedCommand convert_command() {
    return {"convert", "Change the format, depth, matrix, range, siting, scan or light",
            "  clframe convert in.y4m out.p010 --format p010le --matrix bt2020\n"
            "  clframe convert hdr.y4m sdr.y4m --in-transfer pq --format yuv420p --dither\n",
            std::make_unique<Convert>()};
}

} // namespace cli
