#include "cli/frame_command.hpp"

namespace cli {
namespace {

using namespace clframe;

class Resize : public ResamplingCommand {
    void add_own_options(const OptionGroup& group) override {
        ResamplingCommand::add_own_options(group);
        add_filter_options(group, options_.filter, options_.antialias, options_.edge);
    }

    Events operate(const PipelineFrame& frame) override {
        return {resize(frame.stream, frame.source, frame.destination, with_flags(options_))};
    }

    ResizeOptions options_;
};

} // namespace

NamedCommand resize_command() {
    return {"resize", "Resize with a choice of filters",
            "  ffmpeg -i clip.mp4 -f yuv4mpegpipe - | clframe resize - out.y4m --size 1280x720 "
            "--filter lanczos\n"
            "  clframe resize in.y4m out.y4m --crop 0,140,1920,800 --size -2x400 --timings\n"
            "  clframe resize in.y4m out.y4m --size 1280x720 --fit letterbox --background 0,0,64\n",
            std::make_unique<Resize>()};
}

} // namespace cli
