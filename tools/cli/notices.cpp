#include "cli/notices.hpp"

#include <fmt/format.h>

namespace cli {
namespace {

using namespace clframe;
using media::FileType;

/// Other programs read none of XCLF.
void notice_y4m_tags(const Setup& setup, const FrameDesc& output) {
    const TagNumbers numbers = output.tag_numbers();
    const Matrix assumed = media::untagged(output).matrix;
    if (is_hdr(output.transfer) || output.primaries == Primaries::p3 ||
        output.primaries == Primaries::bt2020) {
        setup.notify(fmt::format(
            "the output is {} with {} primaries, which other programs will not assume; tell "
            "FFmpeg with -vf setparams=colorspace={}:color_trc={}:"
            "color_primaries={}, or convert it with --transfer bt709",
            is_hdr(output.transfer) ? to_string(output.transfer) : "SDR",
            to_string(output.primaries), numbers.matrix, numbers.transfer, numbers.primaries));
    } else if (media::is_yuv(output.format) && output.matrix != assumed) {
        setup.notify(fmt::format(
            "the output is {}, which other programs will not assume at {}x{}; tell FFmpeg with -vf "
            "setparams=colorspace={}, or convert it with --matrix {}",
            to_string(output.matrix), output.width, output.height, numbers.matrix,
            to_string(assumed)));
    }
}

/// A user who has named a tag knows of it.
void notice_raw_tags(const Setup& setup, const FrameDesc& output, const Tags& asked) {
    const Tags& given = setup.options.in_tags;
    const Transfer transfer = is_hdr(output.transfer) ? output.transfer : Transfer::unspecified;
    const FrameDesc usual =
        completed(output.format, output.width, output.height, {}, {.transfer = transfer});
    std::string options;
    const auto add = [&]<typename Tag>(const char* name, std::optional<Tag> Tags::*tag, Tag value,
                                       Tag assumed) {
        if (value != assumed && asked.*tag != value && given.*tag != value) {
            options += fmt::format(" --in-{} {}", name, to_string(value));
        }
    };
    if (media::is_yuv(output.format)) {
        add("matrix", &Tags::matrix, output.matrix, usual.matrix);
    }
    add("range", &Tags::range, output.effective_range(), usual.effective_range());
    add("transfer", &Tags::transfer, transfer, Transfer::unspecified);
    add("scan", &Tags::scan, output.scan, usual.scan);
    if (!options.empty()) {
        setup.notify("raw frames hold no tags, and these are not the usual ones; read them with" +
                     options);
    }
}

/// Only what the user asks for can give a JPEG or a PNM other light than its readers assume.
void notice_picture_tags(const Setup& setup, const FrameDesc& output) {
    if (output != result_of(output, {.medium = Medium::plain_picture})) {
        setup.notify(fmt::format(
            "{} cannot name the output's light or range, so it will be shown as sRGB; PNG can",
            type_name(setup.output_type)));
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

void notice_unused_peak(const Setup& setup) {
    const Transfer transfer = setup.input.desc.transfer;
    if (setup.options.in_tags.peak_nits && transfer != Transfer::pq &&
        transfer != Transfer::linear) {
        setup.notify(
            "--peak has no effect, since the input is not PQ; if it is, give --in-transfer pq");
    }
}

void notice_hidden_tags(const Setup& setup, const media::VideoInfo& output, const Tags& asked) {
    if (setup.output_type == FileType::raw) {
        notice_raw_tags(setup, output.desc, asked);
    } else if (setup.output_type == FileType::y4m) {
        notice_y4m_tags(setup, output.desc);
    } else if (setup.output_type != FileType::png && output.color.profile.empty()) {
        notice_picture_tags(setup, output.desc);
    }
}

void notice_dropped_alpha(const Setup& setup) {
    if (setup.options.alpha == Alpha::straight) {
        setup.notify("the input's alpha is dropped, so colours that it hid will show; --background "
                     "shows a colour in their place");
    }
}

void notice_dropped_bits(const Setup& setup, const FrameDesc& output) {
    const FrameDesc& input = setup.input.desc;
    if (media::depth_bits(output.format) < media::depth_bits(input.format) &&
        output.transfer == input.transfer) {
        setup.notify(fmt::format("the input's {} bits are rounded to {}, the most that {} holds",
                                 media::depth_bits(input.format), media::depth_bits(output.format),
                                 type_name(setup.output_type)));
    }
}

void notice_dropped_color(const Setup& setup, const media::VideoInfo& output) {
    const std::string unknown = unknown_light(setup.input.color);
    const bool is_named = setup.options.in_tags.transfer && setup.options.in_tags.primaries;
    if (!unknown.empty() && unknown_light(output.color) != unknown && !is_named) {
        setup.notify(
            fmt::format("clframe cannot convert from the input's colour metadata ({}), and "
                        "this output does not hold it, so colours may look different",
                        unknown));
    }
    const FrameDesc& input = setup.input.desc;
    const TagNumbers numbers = input.tag_numbers();
    const bool lacks_transfer =
        input.transfer == Transfer::unspecified && numbers.transfer != TagNumbers::unspecified;
    const bool lacks_primaries =
        input.primaries == Primaries::unspecified && numbers.primaries != TagNumbers::unspecified;
    const bool is_held = setup.output_type == FileType::png || setup.output_type == FileType::y4m ||
                         !output.color.profile.empty();
    if ((lacks_transfer || lacks_primaries) && !is_held) {
        setup.notify(fmt::format("clframe cannot convert from the input's {}, number {} of H.273, "
                                 "which this output does not hold, so colours may look different",
                                 lacks_transfer ? "transfer" : "primaries",
                                 lacks_transfer ? numbers.transfer : numbers.primaries));
    }
}

void notice_dropped_aspect(const Setup& setup, media::Ratio pixel_aspect, std::string_view remedy) {
    // A difference below this part of a side cannot be seen.
    constexpr std::int64_t visible = 100;
    const auto [across, down] = pixel_aspect;
    if (pixel_aspect.is_known() && std::abs(across - down) * visible > down) {
        setup.notify(fmt::format(
            "the pixels are {}, which the output cannot say, so the picture looks stretched; {}",
            to_string(pixel_aspect), remedy));
    }
}

} // namespace cli
