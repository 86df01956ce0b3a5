#include "cli/frame_command.hpp"

#include <clframe/convert.hpp>
#include <clframe/overlay.hpp>

#include "cli/geometry.hpp"
#include "cli/notices.hpp"

namespace cli {
namespace {

using namespace clframe;
using media::family;
using media::FileType;
using media::VideoInfo;
using tools::UsageError;

bool same_codes(const FrameDesc& a, const FrameDesc& b) {
    return a.format == b.format && a.matrix == b.matrix &&
           a.effective_range() == b.effective_range() && a.siting == b.siting;
}

} // namespace

const Frame& Intermediate::before(const Frame& next) {
    if (desc && !frame) {
        frame.emplace(next.context(), *desc);
    }
    return frame ? *frame : next;
}

void FrameCommand::add_options(const OptionGroup& group) {
    add_own_options(group);
    const OptionGroup output = group.under("Output (like the input, where not given)");
    output.value("--format", "F", format_, parse_format, "As --in-format");
    tags_.add_options(output, "--");
    output.value("--quality", "Q", quality_, number_parser(1, 100),
                 "Of a JPEG, from 1 to 100 (95)");
    output.value("--background", "R,G,B", background_, parse_color,
                 "Shows beside the picture (black), and through it in a JPEG (white)");
}

Color FrameCommand::background() const {
    if (!background_) {
        return {};
    }
    const auto [red, green, blue] = *background_;
    return Color::rgb(red / 255, green / 255, blue / 255);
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

Layout FrameCommand::lay_out(const Job& job) const {
    const FrameDesc& input = job.input.desc;
    return {checked_crop(input), {input.width, input.height}, job.input.pixel_aspect};
}

std::optional<Format> FrameCommand::result_format(Format input, Format /*output*/) const {
    return input;
}

VideoInfo FrameCommand::describe(const Job& job, const Layout& layout, Format format) const {
    const FrameDesc& input = job.input.desc;
    VideoInfo output = job.input;
    output.desc = input.with_format(format).resized(layout.size.width, layout.size.height);
    if (family(format) != family(input.format)) {
        output.desc.matrix = media::usual_matrix(output.desc);
        output.desc.siting = Siting::left;
    }
    if (is_picture(job.output_type)) {
        output.desc.range.reset();
    }
    output.desc = tags_.applied_to(job.options.light.applied_to(output.desc));
    output.matrix_in_doubt =
        job.input.matrix_in_doubt && !tags_.matrix && output.desc.matrix == input.matrix;
    output.pixel_aspect = layout.pixel_aspect;
    output.color = job.options.light.metadata(job.input, output.desc, job.output_type);
    output.jpeg_quality = quality_.value_or(output.jpeg_quality);
    validate(output.desc);
    return output;
}

VideoInfo FrameCommand::plan(const Job& job) {
    const FrameDesc& input = job.input.desc;
    const Layout layout = lay_out(job);
    const Format wanted = output_format(job.output_type, input.format, format_);
    VideoInfo output = describe(job, layout, portable_format(job.output_type, wanted));
    if (layout.deinterlaces) {
        output.interlacing = 'p';
    } else {
        check_fields(job.input,
                     !layout.reorders_rows && keeps_rows(input, layout.read, output.desc));
    }

    const std::optional<Format> format = result_format(input.format, wanted);
    if (job.output_type == FileType::jpeg && media::has_alpha(format.value_or(input.format))) {
        transparent_.desc =
            output.desc.with_format(media::has_color(wanted) ? Format::rgba : Format::ya8);
    }
    // Values that are written straight into another family have none of the input's tags.
    const bool converts = !format || family(*format) == family(input.format);
    if (format) {
        FrameDesc result =
            converts ? input.resized(output.desc.width, output.desc.height) : output.desc;
        result.format = *format;
        result.transfer = input.transfer;
        result.primaries = input.primaries;
        result.peak_nits = input.peak_nits;
        const bool is_final = same_codes(result, transparent_.desc.value_or(output.desc)) &&
                              !job.options.light.change_colors();
        result_.desc = is_final ? std::nullopt : std::optional{result};
    }
    light_ = job.options.light.options();
    alpha_ = job.input.straight_alpha ? Alpha::straight : Alpha::independent;
    prepare(job, output);

    if (converts) {
        notice_conversion(job, output);
    }
    if (output.desc.format != wanted) {
        job.notify("the output is " + std::string{to_string(output.desc.format)} +
                   ", since FFmpeg cannot read " + std::string{to_string(wanted)} + " in " +
                   type_name(job.output_type));
    }
    if (job.output_type != FileType::y4m && !layout.shape_is_chosen) {
        notice_dropped_aspect(job, is_picture(job.output_type) ? "resize it with --size -1xHEIGHT"
                                                               : "y4m would keep their shape");
    }
    notice_dropped_color(job, output);
    notice_unmapped_light(job, output);
    notice_hidden_tags(job, output, tags_);
    return output;
}

void FrameCommand::notice_conversion(const Job& job, const VideoInfo& output) const {
    const Format to = output.desc.format;
    if (family(to) == Family::rgb || job.options.light.change_colors() ||
        matrix_needs_saying(output) ||
        (media::is_yuv(to) && output.desc.matrix != job.input.desc.matrix)) {
        notice_guessed_matrix(job);
    }
    if (!format_) {
        notice_dropped_alpha(job, job.input.desc.format,
                             transparent_.desc.value_or(output.desc).format);
        notice_dropped_bits(job, job.input.desc.format, to);
    }
}

Events FrameCommand::run(const PipelineFrame& frame) {
    const Frame& finished = transparent_.before(frame.destination);
    PipelineFrame own = frame;
    own.destination = result_.before(finished);
    Events events = operate(own);
    if (result_.frame) {
        events.push_back(convert(frame.stream, *result_.frame, finished, {.light = light_}));
    }
    if (transparent_.frame) {
        events.push_back(fill(frame.stream, frame.destination,
                              background_ ? background() : Color::rgb(1, 1, 1)));
        events.push_back(overlay(frame.stream, frame.destination, {finished}));
    }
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
    const Rect read = checked_crop(job.input.desc, crop_);
    const Window shown = window_.value_or(window_of(read));
    const media::Ratio aspect = job.input.pixel_aspect;
    const bool fits = fit_ != Fit::stretch;
    // y4m says what shape its pixels have, and a raw file leaves that to its reader.
    const bool square = fits || is_picture(job.output_type);
    const Size size = output_size(shown, size_, square ? aspect : media::Ratio{});
    const bool stays = size == Size{read.width, read.height} && as_number(aspect) == 1;
    return {.read = read,
            .size = size,
            .pixel_aspect = fits && aspect.is_known() ? media::Ratio{1, 1}
                                                      : stretched_aspect(aspect, shown, size),
            .reorders_rows = shown.y != read.y || shown.height != read.height || (fits && !stays),
            .shape_is_chosen = fits || has_both_sides(size_) || (size_ && square)};
}

void ResamplingCommand::prepare(const Job& job, VideoInfo& output) {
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
