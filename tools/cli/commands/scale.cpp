#include "cli/frame_command.hpp"

namespace cli {
namespace {

using namespace clframe;

class Scale : public ResamplingCommand {
    Events operate(const Stream& stream, const Frame& from, const Frame& to) override {
        return {scale(stream, from, to,
                      {.crop = crop(), .convert_color = true, .alpha = alpha(), .light = light()})};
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
