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
    add_own_options(group);
    const OptionGroup output = group.under("Output (like the input, where not given)");
    output.value("--format", "F", format_, parse_format, "As --in-format");
    add_tag_options(output, "--", tags_);
    output.value("--quality", "Q", quality_, number_parser(1, 100),
                 "Of a JPEG, from 1 to 100 (95)");
    output.value("--background", "COLOR", background_, parse_color,
                 "A gray or R,G,B; shows beside the picture, and through it where alpha goes");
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

void ResamplingCommand::add_own_options(const OptionGroup& group) {
    add_size_option(group, size_);
    group.value("--crop", "X,Y,W,H", crop_, parse_crop, "The part of the input to read");
    group.value("--window", "X,Y,W,H", window_, parse_window,
                "The part to show; it may be fractional, and reach outside");
    add_fit_option(group, fit_);
}

void ResamplingCommand::check_own_usage() const {
    if (!size_ && !crop_ && !window_ && !format_is_chosen()) {
        throw UsageError{"--size is required, unless --crop, --window or --format is given"};
    }
}

Layout ResamplingCommand::lay_out(const Job& job) const {
    Layout layout = FrameCommand::lay_out(job);
    const Window shown = window_.value_or(window_of(checked_crop(job.source, crop_)));
    const bool fits = fit_ != Fit::stretch;
    // Most viewers of pictures take every pixel for square.
    const bool square = fits || is_picture(job.output_type);
    const Size size = output_size(shown, size_, square ? layout.pixel_aspect : media::Ratio{});
    layout.made = job.source.upright().resized(size.width, size.height);
    // Outside y4m, a size that the user chose is also the shape that they want to see.
    const bool is_chosen = job.output_type != FileType::y4m && size != output_size(shown, {}, {}) &&
                           (square || has_both_sides(size_));
    layout.pixel_aspect = (fits || is_chosen) && layout.pixel_aspect.is_known()
                              ? media::Ratio{1, 1}
                              : stretched_aspect(layout.pixel_aspect, shown, size);
    return layout;
}

void ResamplingCommand::prepare(const Job& job, VideoInfo& output) {
    stored_crop_ = stored(job.source, crop_);
    stored_window_ = stored(job.source, window_);
    pixel_aspect_ = fit_ != Fit::stretch ? as_number(job.input.pixel_aspect) : 1;
    const Size cell = media::chroma_cell(output.desc.format);
    const auto notice_odd = [&](const char* name, int asked, int side, int cell_side) {
        if (asked == -1 && cell_side > 1 && side % 2 != 0) {
            job.notify(std::string{"the "} + name + ' ' + std::to_string(side) +
                       " is odd, which x264 and other encoders refuse with subsampled chroma; "
                       "-2 in place of -1 makes it even");
        }
    };
    notice_odd("width", size_.value_or(Size{}).width, output.desc.width, cell.width);
    notice_odd("height", size_.value_or(Size{}).height, output.desc.height, cell.height);
}

} // namespace cli
