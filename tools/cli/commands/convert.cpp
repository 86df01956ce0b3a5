#include <clframe/convert.hpp>

#include "cli/frame_command.hpp"

namespace cli {
namespace {

using namespace clframe;

class Convert : public CommandWith<ConvertOptions> {
    [[nodiscard]] bool converts() const override { return true; }

    Events operate(const PipelineFrame& frame) override {
        return {convert(frame.stream, frame.source, frame.destination, options())};
    }
};

} // namespace

NamedCommand convert_command() {
    return {"convert", "Change the format, depth, matrix, range, siting, scan or light",
            "  clframe convert in.y4m out.p010 --format p010le --matrix bt2020\n"
            "  clframe convert hdr.y4m sdr.y4m --in-transfer pq --format yuv420p --dither\n",
            std::make_unique<Convert>()};
}

} // namespace cli
