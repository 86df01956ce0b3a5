#include "cli/frame_command.hpp"

#include "cli/geometry.hpp"
#include "cli/notices.hpp"

namespace cli {
namespace {

using namespace clframe;
using media::family;
using media::FileType;
using media::VideoInfo;
using tools::UsageError;

bool loses_alpha(const Setup& setup, const VideoInfo& output) {
    return media::has_alpha(setup.input.desc.format) && !media::has_alpha(output.desc.format);
}

} // namespace

void FrameCommand::add_options(const OptionGroup& group) {
    const OptionGroup output = group.under("Output (like the input, where not given)");
    output.value("--format", "F", format_, parse_format, "As --in-format");
    // Every output is upright.
    add_flags(output, tags_, "", "orientation");
    output.value("--quality", "Q", quality_, number_parser(1, 100),
                 "Of a JPEG, from 1 to 100 (95)");
    output.value("--background", "COLOR", background_, parse_color,
                 "A gray or R,G,B; shows beside the picture, and through it where alpha goes");
    add_own_options(group);
}

FileType FrameCommand::check_usage(const CommonOptions& options) const {
    check_own_usage();
    media::refuse_foreign_output(options.output);
    const FileType type = media::file_type(options.output, options.raw_pipes());
    if (type == FileType::npy) {
        throw UsageError{options.output + ": only the operation tensor writes .npy files"};
    }
    if (quality_ && type != FileType::jpeg) {
        throw UsageError{"--quality is for JPEG, and the output is " + type_name(type)};
    }
    return type;
}

FrameDesc FrameCommand::source_for(const FrameDesc& input) const {
    if (converts() || input.orientation == Orientation::upright) {
        return input;
    }
    return input.upright().with_tags({.scan = result_of(input).scan});
}

VideoInfo FrameCommand::describe(const Setup& setup, const Outcome& outcome, Format format) const {
    VideoInfo input = setup.input;
    input.desc.scan = outcome.made.scan;
    const FrameDesc shown = outcome.made.upright();
    VideoInfo output =
        result_in_file(input, setup.output_type, {format, shown.width, shown.height, tags_});
    output.names_scan |= tags_.scan.has_value();
    output.pixel_aspect = outcome.pixel_aspect;
    output.jpeg_quality = quality_.value_or(output.jpeg_quality);
    return output;
}

VideoInfo FrameCommand::plan(const Setup& setup) {
    tags_.transfer = setup.options.transfer;
    tags_.primaries = setup.options.primaries;
    light_ = setup.options.light;
    alpha_ = setup.options.alpha;
    const Format input = setup.input.desc.format;
    Outcome outcome{setup.source, turned_aspect(setup.input.desc, setup.input.pixel_aspect)};
    adjust(setup, outcome);
    const Format wanted = output_format(setup.output_type, input, format_);
    VideoInfo output = describe(setup, outcome, portable_format(setup.output_type, wanted));
    if (loses_alpha(setup, output) && is_picture(setup.output_type) && background_ == Color{} &&
        alpha_ == Alpha::straight) {
        background_ = Color{255};
    }
    if (!converts()) {
        const Format format = result_format(input, wanted);
        FrameDesc made = outcome.made.with_format(format);
        // Values that are written straight into another family are coded as the output's are.
        if (family(format) != family(input)) {
            made = made.with_tags(
                {output.desc.matrix, output.desc.effective_range(), output.desc.siting});
        }
        if (made != output.desc || light_.lut != nullptr) {
            result_.emplace(made);
        }
    }
    prepare(setup, output);
    give_notices(setup, output, wanted);
    return output;
}

void FrameCommand::give_notices(const Setup& setup, const VideoInfo& output, Format wanted) const {
    if (!format_) {
        if (loses_alpha(setup, output) && background_ == Color{}) {
            notice_dropped_alpha(setup);
        }
        notice_dropped_bits(setup, output.desc);
    }
    const FileType type = setup.output_type;
    if (output.desc.format != wanted) {
        setup.notify(fmt::format("the output is {}, since FFmpeg cannot read {} in {}",
                                 to_string(output.desc.format), to_string(wanted),
                                 type_name(type)));
    }
    if (type != FileType::y4m && type != FileType::png && type != FileType::jpeg) {
        notice_dropped_aspect(setup, output.pixel_aspect,
                              is_picture(type) ? "resize it with --size -1xHEIGHT"
                                               : "y4m would keep their shape");
    }
    notice_dropped_color(setup, output);
    notice_hidden_tags(setup, output, tags_);
}

Events FrameCommand::run(const PipelineFrame& frame) {
    if (!result_) {
        return operate(frame);
    }
    PipelineFrame own = frame;
    own.destination = result_->frame(frame.stream.context());
    Events events = operate(own);
    events.push_back(convert(frame.stream, own.destination, frame.destination,
                             {.light = light_, .background = background_}));
    return events;
}

} // namespace cli
