// The commands that are one call of the library, with the flags of its table of options.

#include <clframe/invert.hpp>

#include "cli/frame_command.hpp"

namespace cli {

namespace {

using namespace clframe;

template <typename Options,
          Event (*call)(const Stream&, const Frame&, const Frame&, const Options&)>
class Plain : public CommandWith<Options> {
    Events operate(const PipelineFrame& frame) final {
        return {call(frame.stream, frame.source, frame.destination, this->options())};
    }
};

class Convert : public Plain<ConvertOptions, convert> {
    [[nodiscard]] bool converts() const override { return true; }
};

class Blur : public Plain<BlurOptions, blur> {
    void check_own_usage() const override {
        if ((options().sigma == 0) == (options().box == 0)) {
            throw tools::UsageError{"give either --sigma, above 0, or --box"};
        }
    }
};

class Invert : public FrameCommand {
    Events operate(const PipelineFrame& frame) override {
        return {invert(frame.stream, frame.source, frame.destination)};
    }
};

class Flip : public Plain<FlipOptions, flip> {
    void adjust(const Setup& setup, Outcome& outcome) const override {
        outcome.made = flipped(setup.source, options());
    }
};

class Mirror : public Plain<MirrorOptions, mirror> {
    [[nodiscard]] FrameDesc source_for(const FrameDesc& input) const override {
        const FrameDesc source = FrameCommand::source_for(input);
        return options().axis == Axis::vertical ? deinterlaced(source) : source;
    }

    void adjust(const Setup& setup, Outcome& outcome) const override {
        outcome.made = mirrored(setup.source, options());
    }
};

class Rotate : public Plain<RotateOptions, rotate> {
    void check_own_usage() const override {
        if (options().angle % 90 != 0) {
            throw tools::UsageError{
                fmt::format("--angle: '{}' is not a multiple of 90", options().angle)};
        }
    }

    [[nodiscard]] FrameDesc source_for(const FrameDesc& input) const override {
        const FrameDesc source = FrameCommand::source_for(input);
        return options().angle % 180 != 0 ? deinterlaced(source) : source;
    }

    void adjust(const Setup& setup, Outcome& outcome) const override {
        outcome.made = rotated(setup.source, options());
        if (options().angle % 180 != 0) {
            std::swap(outcome.pixel_aspect.numerator, outcome.pixel_aspect.denominator);
        }
    }
};

} // namespace

NamedCommand convert_command() {
    return {"convert", "Change the format, depth, matrix, range, siting, scan or light",
            "  clframe convert in.y4m out.p010 --format p010le --matrix bt2020\n"
            "  clframe convert hdr.y4m sdr.y4m --in-transfer pq --format yuv420p --dither\n",
            std::make_unique<Convert>()};
}

NamedCommand blur_command() {
    return {"blur", "Blur with a Gaussian or a box", "  clframe blur in.y4m out.y4m --sigma 2.5\n",
            std::make_unique<Blur>()};
}

NamedCommand invert_command() {
    return {"invert", "Flip every bit of every colour sample", "  clframe invert in.pgm out.pgm\n",
            std::make_unique<Invert>()};
}

NamedCommand mirror_command() {
    return {"mirror", "The picture followed by its reflection",
            "  clframe mirror in.png out.png --axis horizontal\n", std::make_unique<Mirror>()};
}

NamedCommand flip_command() {
    return {"flip", "The reflection alone", "  clframe flip in.y4m out.y4m\n",
            std::make_unique<Flip>()};
}

NamedCommand rotate_command() {
    return {"rotate", "Turn clockwise", "  clframe rotate in.jpg out.png --angle 270\n",
            std::make_unique<Rotate>()};
}

} // namespace cli
