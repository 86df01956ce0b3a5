#include <clframe/deinterlace.hpp>
#include <clframe/move.hpp>

#include "cli/frame_command.hpp"

namespace cli {
namespace {

using namespace clframe;

int parse_angle(std::string_view text) {
    const std::optional<int> angle = tools::parse_number<int>(text);
    if (!angle || *angle % 90 != 0) {
        refuse_value(text, "a multiple of 90");
    }
    return *angle;
}

class Rotate : public FrameCommand {
    void add_own_options(const OptionGroup& group) override {
        group.value("--angle", "N", options_.angle, parse_angle,
                    "90 (default), 180 or 270, clockwise");
    }

    [[nodiscard]] FrameDesc source_for(const FrameDesc& input) const override {
        const FrameDesc source = FrameCommand::source_for(input);
        return options_.angle % 180 != 0 ? deinterlaced(source) : source;
    }

    [[nodiscard]] Layout lay_out(const Job& job) const override {
        Layout layout = FrameCommand::lay_out(job);
        layout.made = rotated(job.source, options_);
        if (options_.angle % 180 != 0) {
            std::swap(layout.pixel_aspect.numerator, layout.pixel_aspect.denominator);
        }
        return layout;
    }

    Events operate(const PipelineFrame& frame) override {
        return {rotate(frame.stream, frame.source, frame.destination, options_)};
    }

    RotateOptions options_;
};

} // namespace

NamedCommand rotate_command() {
    return {"rotate", "Turn clockwise", "  clframe rotate in.jpg out.png --angle 270\n",
            std::make_unique<Rotate>()};
}

} // namespace cli
