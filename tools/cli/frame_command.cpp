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

bool loses_alpha(const Job& job, const VideoInfo& output) {
    return media::has_alpha(job.input.desc.format) && !media::has_alpha(output.desc.format);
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

Layout FrameCommand::lay_out(const Job& job) const {
    return {job.source, turned_aspect(job.input.desc, job.input.pixel_aspect)};
}

VideoInfo FrameCommand::describe(const Job& job, const Layout& layout, Format format) const {
    VideoInfo input = job.input;
    input.desc.scan = layout.made.scan;
    const FrameDesc shown = layout.made.upright();
    VideoInfo output =
        result_in_file(input, job.output_type, {format, shown.width, shown.height, tags_});
    output.names_scan |= tags_.scan.has_value();
    output.pixel_aspect = layout.pixel_aspect;
    output.jpeg_quality = quality_.value_or(output.jpeg_quality);
    return output;
}

VideoInfo FrameCommand::plan(const Job& job) {
    tags_.transfer = job.options.transfer;
    tags_.primaries = job.options.primaries;
    light_ = job.options.light;
    alpha_ = job.options.alpha;
    const Format input = job.input.desc.format;
    const Layout layout = lay_out(job);
    const Format wanted = output_format(job.output_type, input, format_);
    VideoInfo output = describe(job, layout, portable_format(job.output_type, wanted));
    if (loses_alpha(job, output) && is_picture(job.output_type) && background_ == Color{} &&
        alpha_ == Alpha::straight) {
        background_ = Color{255};
    }
    if (!converts()) {
        const Format format = result_format(input, wanted);
        FrameDesc made = layout.made.with_format(format);
        // Values that are written straight into another family are coded as the output's are.
        if (family(format) != family(input)) {
            made = made.with_tags(
                {output.desc.matrix, output.desc.effective_range(), output.desc.siting});
        }
        if (made != output.desc || light_.lut != nullptr) {
            result_.emplace(made);
        }
    }
    prepare(job, output);
    give_notices(job, output, wanted);
    return output;
}

void FrameCommand::give_notices(const Job& job, const VideoInfo& output, Format wanted) const {
    if (!format_) {
        if (loses_alpha(job, output) && background_ == Color{}) {
            notice_dropped_alpha(job);
        }
        notice_dropped_bits(job, output.desc);
    }
    const FileType type = job.output_type;
    if (output.desc.format != wanted) {
        job.notify(fmt::format("the output is {}, since FFmpeg cannot read {} in {}",
                               to_string(output.desc.format), to_string(wanted), type_name(type)));
    }
    if (type != FileType::y4m && type != FileType::png && type != FileType::jpeg) {
        notice_dropped_aspect(job, output.pixel_aspect,
                              is_picture(type) ? "resize it with --size -1xHEIGHT"
                                               : "y4m would keep their shape");
    }
    notice_dropped_color(job, output);
    notice_hidden_tags(job, output, tags_);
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
