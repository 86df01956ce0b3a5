#include "cli/frame_command.hpp"

#include <clframe/convert.hpp>

#include "cli/geometry.hpp"
#include "cli/notices.hpp"
#include "common/numbers.hpp"

namespace cli {
namespace {

using namespace clframe;
using media::family;
using media::FileType;
using media::VideoInfo;
using tools::UsageError;

int parse_quality(std::string_view text) {
    const std::optional<int> quality = tools::parse_number<int>(text);
    if (!quality || *quality < 1 || *quality > 100) {
        refuse_value(text, "a whole number from 1 to 100");
    }
    return *quality;
}

bool same_codes(const FrameDesc& a, const FrameDesc& b) {
    return a.format == b.format && a.matrix == b.matrix &&
           a.effective_range() == b.effective_range() && a.siting == b.siting;
}

} // namespace

void FrameCommand::add_options(const OptionGroup& group) {
    add_own_options(group);
    const OptionGroup output = group.under("Output (like the input, where not given)");
    output.value("--format", "F", format_, parse_format, "As --in-format");
    tags_.add_options(output, "--");
    output.value("--quality", "Q", quality_, parse_quality, "Of a JPEG, from 1 to 100 (95)");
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
    check_fields(job.input, !layout.reorders_rows && keeps_rows(input, layout.read, output.desc));

    const std::optional<Format> format = result_format(input.format, wanted);
    // Values that are written straight into another family have none of the input's tags.
    const bool converts = !format || family(*format) == family(input.format);
    if (format) {
        FrameDesc result =
            converts ? input.resized(output.desc.width, output.desc.height) : output.desc;
        result.format = *format;
        result.transfer = input.transfer;
        result.primaries = input.primaries;
        result.peak_nits = input.peak_nits;
        const bool is_final = same_codes(result, output.desc) && !job.options.light.change_colors();
        result_desc_ = is_final ? std::nullopt : std::optional{result};
    }
    light_ = job.options.light.options();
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
        notice_dropped_alpha(job, job.input.desc.format, to);
        notice_dropped_bits(job, job.input.desc.format, to);
    }
}

Events FrameCommand::run(const Stream& stream, const Frame& source, const Frame& destination) {
    if (result_desc_ && !result_) {
        result_.emplace(stream.context(), *result_desc_);
    }
    Events events = operate(stream, source, result_.value_or(destination));
    if (result_) {
        events.push_back(convert(stream, *result_, destination, {.light = light_}));
    }
    return events;
}

void ResamplingCommand::add_own_options(const OptionGroup& group) {
    add_size_option(group, size_);
    group.value("--crop", "X,Y,W,H", crop_, parse_crop, "The part of the input to read");
}

void ResamplingCommand::check_own_usage() const {
    if (!size_ && !crop_ && !format_is_chosen()) {
        throw UsageError{"--size is required, unless --crop or --format is given"};
    }
}

Layout ResamplingCommand::lay_out(const Job& job) const {
    const Rect read = checked_crop(job.input.desc, crop_);
    // y4m says what shape its pixels have, and a raw file leaves that to its reader.
    const bool square = is_picture(job.output_type);
    const Size size = output_size(read, size_, square ? job.input.pixel_aspect : media::Ratio{});
    return {.read = read,
            .size = size,
            .pixel_aspect = stretched_aspect(job.input.pixel_aspect, read, size),
            .shape_is_chosen = has_both_sides(size_) || (size_ && square)};
}

void ResamplingCommand::prepare(const Job& job, const VideoInfo& output) {
    alpha_ = job.input.straight_alpha ? Alpha::straight : Alpha::independent;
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
