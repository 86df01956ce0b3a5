#include "cli/geometry.hpp"
#include "cli/notices.hpp"
#include "cli/table_flags.hpp"

#include <cctype>

namespace cli {
namespace {

using namespace clframe;
using media::FileType;

SampleType parse_dtype(std::string_view text) {
    std::string name{text};
    std::ranges::transform(name, name.begin(),
                           [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    if (name != "f32" && name != "f16" && name != "u8" && name != "s8") {
        throw InvalidArgument{"unknown type '" + std::string{text} +
                              "'; choose from f32, f16, u8, s8"};
    }
    return format_info(parse_format(name + "x1")).sample;
}

int parse_channels(std::string_view text) {
    if (text != "1" && text != "3" && text != "4") {
        refuse_value(text, "1, 3 or 4");
    }
    return text[0] - '0';
}

/// What goes into one slot: a crop, or else a window.
struct Part {
    Window shown;
    std::optional<Rect> crop{};
};

Part part_of(const Rect& crop) {
    return {window_of(crop), crop};
}

/// The report counts the same pixels as --crop does.
Placement from_upright(const Placement& placement, const FrameDesc& source) {
    if (!placement.matrix) {
        return placement;
    }
    const std::array<double, 9> rows = to_stored(source).then(*placement.matrix).values;
    return {placement.content, rows[0], rows[4], rows[2], rows[5]};
}

class ToTensor : public Command {
    void add_options(const OptionGroup& group) override {
        add_size_option(group, size_);
        group.values(
            "--crop", "X,Y,W,H", crops_,
            [](std::string_view text) { return part_of(parse_crop(text)); },
            "A box of each frame, for a slot of its own; may repeat");
        group.values(
            "--window", "X,Y,W,H", windows_,
            [](std::string_view text) { return Part{parse_window(text)}; },
            "The same, after the crops; it may be fractional, and reach outside");
        add_flags(group, options_);
        group.value("--layout", "L", tensor_.layout, parse_tensor_layout, "nchw (default) or nhwc");
        group.value("--channels", "N", tensor_.channels, parse_channels,
                    "3 (default), 1 for gray, or 4 with alpha");
        group.value("--dtype", "T", tensor_.sample, parse_dtype,
                    "f32 (default) or f16; or u8 or s8, which only --quantize normalises");
    }

    [[nodiscard]] std::vector<Part> parts() const {
        std::vector<Part> all = crops_;
        all.insert(all.end(), windows_.begin(), windows_.end());
        return all;
    }

    [[nodiscard]] bool holds_integers() const { return sample_bytes(tensor_.sample) == 1; }

    [[nodiscard]] FileType check_usage(const CommonOptions& options) const override {
        const std::vector<Part> all = parts();
        const auto differs = [&](const Part& part) {
            return part.shown.width != all[0].shown.width ||
                   part.shown.height != all[0].shown.height;
        };
        if (std::ranges::min(options_.std_dev) <= 0) {
            throw tools::UsageError{"--std has a value that is not above 0"};
        }
        if (options_.quantization && !holds_integers()) {
            throw tools::UsageError{"--quantize is for --dtype u8 or s8"};
        }
        if (!has_both_sides(size_) && std::ranges::any_of(all, differs)) {
            throw tools::UsageError{"crops of different sizes need a --size with both sides"};
        }
        const FileType type = options.output == "-" && !options.raw_pipes()
                                  ? FileType::npy
                                  : media::file_type(options.output, options.raw_pipes());
        if (type != FileType::raw && type != FileType::npy) {
            throw tools::UsageError{options.output +
                                    ": a tensor goes into a .npy file, or a raw one"};
        }
        return type;
    }

    media::VideoInfo plan(const Setup& setup) override {
        if (parts().empty()) {
            crops_.push_back(part_of(checked_crop(setup.source)));
        }
        for (const Part& part : crops_) {
            checked_crop(setup.source, part.crop);
        }
        // A model takes every pixel for square.
        const media::Ratio aspect = turned_aspect(setup.source, setup.input.pixel_aspect);
        const Size size = output_size(parts()[0].shown, size_, aspect);
        pixel_aspect_ = options_.fit != Fit::stretch ? as_number(setup.input.pixel_aspect) : 1;
        tensor_.width = size.width;
        tensor_.height = size.height;
        tensor_.count = static_cast<int>(parts().size());
        options_.alpha = setup.options.alpha;
        options_.light = setup.options.light;
        options_.transfer = setup.options.transfer.value_or(Transfer::unspecified);
        options_.primaries = setup.options.primaries.value_or(Primaries::unspecified);

        if (!size_ && options_.fit == Fit::stretch) {
            notice_dropped_aspect(setup, aspect, "give --size -1xHEIGHT");
        }
        if (media::has_alpha(setup.source.format) && tensor_.channels != 4 &&
            options_.background == Color{}) {
            notice_dropped_alpha(setup);
        }
        notice_dropped_color(setup, {});
        return {.desc = tensor_.storage(),
                .from_pictures = setup.input.from_pictures,
                .tensor_channels = tensor_.channels,
                .has_channels_last = tensor_.layout == TensorLayout::nhwc};
    }

    Events run(const PipelineFrame& frame) override {
        const FrameDesc& source = frame.source.desc();
        std::vector<TensorItem> items;
        for (const auto& [shown, crop] : parts()) {
            items.push_back({frame.source,
                             stored(source, crop),
                             crop ? std::nullopt : stored(source, shown),
                             {},
                             pixel_aspect_});
        }
        const TensorCall call =
            to_tensor(frame.stream, items, Tensor{frame.destination, tensor_}, options_);
        placements_.clear();
        for (const Placement& placement : call.placements) {
            placements_.push_back(from_upright(placement, source));
        }
        return {call.done};
    }

    [[nodiscard]] std::vector<Placement> placements() const override { return placements_; }

    std::optional<Size> size_;
    std::vector<Part> crops_;
    std::vector<Part> windows_;
    double pixel_aspect_ = 1;
    TensorOptions options_;
    TensorDesc tensor_;
    std::vector<Placement> placements_;
};

} // namespace

NamedCommand tensor_command() {
    return {"tensor", "Make a model's input: crop, resize, normalise and lay out",
            "  clframe tensor in.y4m out.npy --size 640x640 --fit letterbox --pad 114\n",
            std::make_unique<ToTensor>()};
}

} // namespace cli
