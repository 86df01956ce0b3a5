#include "cli/notices.hpp"

#include <fmt/format.h>

namespace cli {
namespace {

using namespace clframe;
using media::FileType;

std::string_view ffmpeg_name(Matrix matrix) {
    if (matrix == Matrix::bt709) {
        return "bt709";
    }
    return matrix == Matrix::bt601 ? "smpte170m" : "bt2020nc";
}

void notice_recorded_matrix(const Job& job, const FrameDesc& output) {
    const Matrix assumed = untagged_matrix(output.height);
    job.notify(fmt::format(
        "the output is {}, which other programs will not assume at {}x{}; tell FFmpeg with -vf "
        "setparams=colorspace={}{}",
        to_string(output.matrix), output.width, output.height, ffmpeg_name(output.matrix),
        output.matrix == assumed
            ? ""
            : fmt::format(", or convert it with --matrix {}", to_string(assumed))));
}

/// A user who has named a tag knows of it.
void notice_raw_tags(const Job& job, const media::VideoInfo& output, const Tags& asked) {
    const FrameDesc& desc = output.desc;
    const Tags& given = job.options.in_tags;
    std::string options;
    const bool matrix_is_usual =
        is_hdr(desc.transfer) ? desc.matrix == Matrix::bt2020 : !matrix_needs_saying(output);
    if (media::is_yuv(desc.format) && !matrix_is_usual && !asked.matrix &&
        given.matrix != desc.matrix) {
        options += fmt::format(" --in-matrix {}", to_string(desc.matrix));
    }
    if (desc.effective_range() != FrameDesc{desc.format}.effective_range() && !asked.range &&
        !given.range) {
        options += fmt::format(" --in-range {}", to_string(desc.effective_range()));
    }
    if (is_hdr(desc.transfer) && !job.options.light.names_transfer()) {
        options += fmt::format(" --in-transfer {}", to_string(desc.transfer));
    }
    if (!options.empty()) {
        job.notify("raw frames hold no tags, and these are not the usual ones; read them with" +
                   options);
    }
}

} // namespace

void NoticePrinter::print(std::string text) {
    // A file's name may hold anything.
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' '; }, '?');
    const std::lock_guard lock{mutex_};
    if (printed_.insert(text).second) {
        (void)std::fprintf(stderr, "clframe: %s\n", text.c_str());
    }
}

void notice_guessed_matrix(const Job& job) {
    const FrameDesc& input = job.input.desc;
    if (job.input.matrix_in_doubt) {
        job.notify(fmt::format("the input names no matrix, and players disagree at {}x{}; it is "
                               "taken as {}, so give --in-matrix bt709 if it is HD video",
                               input.width, input.height, to_string(input.matrix)));
    }
}

void notice_hidden_tags(const Job& job, const media::VideoInfo& output, const Tags& asked) {
    if (job.output_type == FileType::raw) {
        notice_raw_tags(job, output, asked);
    } else if (job.output_type == FileType::y4m && is_hdr(output.desc.transfer)) {
        const TagNumbers numbers = output.desc.tag_numbers();
        job.notify(fmt::format("the output is HDR ({}), which other programs will not assume; tell "
                               "FFmpeg with -vf setparams=colorspace={}:color_trc={}:"
                               "color_primaries={}, or map it with --transfer bt709",
                               to_string(output.desc.transfer), ffmpeg_name(output.desc.matrix),
                               numbers.transfer, numbers.primaries));
    } else if (matrix_needs_saying(output)) {
        notice_recorded_matrix(job, output.desc);
    }
}

void notice_dropped_alpha(const Job& job, Format from, Format to) {
    if (media::has_alpha(from) && !media::has_alpha(to)) {
        job.notify("the input's alpha is dropped, so colours that it hid will show");
    }
}

void notice_dropped_bits(const Job& job, Format from, Format to) {
    if (media::depth_bits(to) < media::depth_bits(from)) {
        job.notify(fmt::format("the input's {} bits are rounded to {}, the most that {} holds",
                               media::depth_bits(from), media::depth_bits(to),
                               type_name(job.output_type)));
    }
}

void notice_dropped_color(const Job& job, const media::VideoInfo& output) {
    media::ColorMetadata kept = output.color;
    // y4m holds what cICP says, and HDR has a notice of its own.
    if (job.input.color.chunks.contains("cICP") &&
        (job.output_type == FileType::y4m || is_hdr(job.input.desc.transfer))) {
        kept.chunks["cICP"] = job.input.color.chunks.at("cICP");
    }
    const std::string lost = visible_loss(job.input.color, kept);
    if (!lost.empty() && !job.options.light.options().map) {
        job.notify(fmt::format("the input's colour metadata ({}) cannot go into this output and is "
                               "dropped, so colours may look different",
                               lost));
    }
}

void notice_unmapped_light(const Job& job, const media::VideoInfo& output) {
    const FrameDesc& desc = output.desc;
    const bool keeps_chunk = job.output_type == FileType::png && job.input.from_pictures &&
                             output.color == job.input.color;
    if (is_hdr(desc.transfer) && !job.options.light.change_colors() && !keeps_chunk &&
        job.output_type != FileType::y4m && job.output_type != FileType::raw) {
        job.notify(fmt::format("the input is HDR ({}), and looks washed out where this {} is taken "
                               "for SDR; map it with --transfer srgb",
                               to_string(desc.transfer), type_name(job.output_type)));
    } else if (job.options.light.options().map && is_picture(job.output_type) &&
               job.output_type != FileType::png &&
               (is_hdr(desc.transfer) || desc.transfer == Transfer::linear ||
                desc.primaries != Primaries::bt709)) {
        job.notify(fmt::format("the output is {} with {} primaries, but will be shown as sRGB, "
                               "since {} holds no such tags; PNG does",
                               to_string(desc.transfer), to_string(desc.primaries),
                               type_name(job.output_type)));
    }
}

void notice_dropped_aspect(const Job& job, std::string_view remedy) {
    // A difference below this part of a side cannot be seen.
    constexpr std::int64_t visible = 100;
    const media::Ratio aspect = job.input.pixel_aspect;
    if (aspect.is_known() &&
        std::abs(aspect.numerator - aspect.denominator) * visible > aspect.denominator) {
        job.notify(fmt::format("the input's pixels are {} and the output's are square, so the "
                               "picture looks stretched; {}",
                               to_string(aspect), remedy));
    }
}

} // namespace cli
