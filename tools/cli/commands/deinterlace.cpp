#include <clframe/deinterlace.hpp>
#include <clframe/move.hpp>

#include "cli/frame_command.hpp"

#include <numeric>

namespace cli {
namespace {

using namespace clframe;

/// The pictures that each frame gives.
int parse_rate(std::string_view text) {
    if (text != "frame" && text != "field") {
        refuse_value(text, "frame or field");
    }
    return text == "frame" ? 1 : 2;
}

class Deinterlace : public CommandWith<DeinterlaceOptions> {
    void add_own_options(const OptionGroup& group) override {
        group.value("--rate", "R", results_, parse_rate,
                    "frame (default), or field for twice as many pictures");
        CommandWith::add_own_options(group);
        group.flag("--one-field", is_adaptive_, false,
                   "Make each picture from its own field alone");
    }

    /// Fields are rows of the stored picture, so it is turned afterwards.
    [[nodiscard]] FrameDesc source_for(const FrameDesc& input) const override { return input; }

    void adjust(const Setup& setup, Outcome& outcome) const override {
        outcome.made = deinterlaced(setup.source);
    }

    void prepare(const Setup& setup, media::VideoInfo& output) override {
        if (!options().first_field && setup.source.scan == Scan::interlaced) {
            throw std::runtime_error{
                "the input does not say which field comes first; give --first-field"};
        }
        has_fields_ = options().first_field || is_interlaced(setup.source.scan);
        if (!has_fields_) {
            setup.notify(
                "the input does not say that it is interlaced, so its frames stay as they are; "
                "if it is, give --first-field");
            results_ = 1;
        }
        output.names_scan = true;
        if (output.frame_rate && output.frame_rate->is_known()) {
            media::Ratio& rate = *output.frame_rate;
            const std::int64_t common = std::gcd(rate.denominator, results_);
            rate = {rate.numerator * results_ / common, rate.denominator / common};
        }
    }

    [[nodiscard]] PipelineOptions pipeline_options() const override {
        const int around = has_fields_ && is_adaptive_ ? 1 : 0;
        return {.earlier = around, .later = around, .results = results_};
    }

    Events operate(const PipelineFrame& frame) override {
        DeinterlaceOptions own = options();
        own.second_field = frame.result == 1;
        return {has_fields_ ? deinterlace(frame.stream, frame.source, frame.neighbors(),
                                          frame.destination, own)
                            : copy(frame.stream, frame.source, frame.destination)};
    }

    int results_ = 1;
    bool is_adaptive_ = true;
    bool has_fields_ = false;
};

} // namespace

NamedCommand deinterlace_command() {
    return {"deinterlace", "Make progressive pictures of interlaced video",
            "  clframe deinterlace in.y4m out.y4m --rate field\n", std::make_unique<Deinterlace>()};
}

} // namespace cli
