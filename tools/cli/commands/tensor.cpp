#include "cli/geometry.hpp"
#include "cli/notices.hpp"
#include "common/numbers.hpp"

#include <cctype>
#include <cmath>

namespace cli {
namespace {

using namespace clframe;
using media::FileType;

double parse_pad(std::string_view text) {
    const std::optional<double> pad = tools::parse_number<double>(text);
    if (!pad || !(*pad >= 0 && *pad <= 255)) {
        refuse_value(text, "a number from 0 to 255");
    }
    return *pad;
}

SampleType parse_dtype(std::string_view text) {
    std::string name{text};
    std::ranges::transform(name, name.begin(),
                           [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    if (name != "f32" && name != "f16" && name != "u8") {
        throw InvalidArgument{"unknown type '" + std::string{text} + "'; choose from f32, f16, u8"};
    }
    return format_info(parse_format(name + "x1")).sample;
}

/// R,G,B, or one number for all three.
std::array<double, 3> parse_mean(std::string_view text) {
    const auto n =
        tools::parse_numbers<double>(text, text.find(',') == std::string_view::npos ? 1 : 3, ",");
    if (!n || !std::ranges::all_of(*n, [](double value) { return std::isfinite(value); })) {
        refuse_value(text, "three numbers R,G,B, or one for all");
    }
    return {n->front(), (*n)[n->size() / 2], n->back()};
}

std::array<double, 3> parse_deviation(std::string_view text) {
    const std::array<double, 3> deviations = parse_mean(text);
    if (std::ranges::min(deviations) <= 0) {
        throw InvalidArgument{'\'' + std::string{text} + "' has a value that is not above 0"};
    }
    return deviations;
}

class ToTensor : public Command {
    void add_options(const OptionGroup& group) override {
        add_size_option(group, size_);
        group.values("--crop", "X,Y,W,H", boxes_, parse_crop,
                     "A box of each frame, for a slot of its own; may repeat");
        add_filter_options(group, options_.filter, options_.antialias, options_.edge);
        group.value("--fit", "F", options_.fit, parse_fit, "stretch (default) or letterbox");
        group.value("--pad", "V", options_.pad, parse_pad,
                    "The letterbox's gray, from 0 (default) to 255");
        group.value("--mean", "R,G,B", options_.mean, parse_mean,
                    "Taken from the colours, which are 0 to 1");
        group.value("--std", "R,G,B", options_.std_dev, parse_deviation, "Divides them after that");
        group.value("--layout", "L", layout_, parse_tensor_layout, "nchw (default) or nhwc");
        group.value("--dtype", "T", sample_, parse_dtype,
                    "f32 (default), f16, or u8, which is not normalised");
        group.value("--order", "O", options_.order, parse_channel_order, "rgb (default) or bgr");
    }

    [[nodiscard]] FileType check_usage(const CommonOptions& options) const override {
        const auto differs = [&](const Rect& box) {
            return box.width != boxes_[0].width || box.height != boxes_[0].height;
        };
        if (!has_both_sides(size_) && std::ranges::any_of(boxes_, differs)) {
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

    media::VideoInfo plan(const Job& job) override {
        const FrameDesc& input = job.input.desc;
        if (boxes_.empty()) {
            boxes_.push_back(checked_crop(input));
        }
        // A model takes every pixel for square.
        const Size size = output_size(boxes_[0], size_, job.input.pixel_aspect);
        for (const Rect& box : boxes_) {
            const bool same_height =
                options_.fit == Fit::stretch
                    ? box.height == size.height
                    : std::min(size.width - box.width, size.height - box.height) == 0;
            const FrameDesc rgb{Format::rgb24, box.width, box.height};
            check_fields(job.input,
                         keeps_rows(input, checked_crop(input, box), rgb) && same_height);
        }
        const TensorDesc tensor{size.width, size.height, static_cast<int>(boxes_.size()), layout_,
                                sample_};
        media::VideoInfo output{.desc = tensor.storage(), .from_pictures = job.input.from_pictures};
        options_.light = job.options.light.options();
        const FrameDesc mapped = job.options.light.applied_to(input);
        options_.transfer = output.desc.transfer = mapped.transfer;
        options_.primaries = output.desc.primaries = mapped.primaries;
        give_notices(job);
        notice_unmapped_light(job, output);
        return output;
    }

    void give_notices(const Job& job) const {
        if (sample_ == SampleType::u8 && (options_.mean != TensorOptions{}.mean ||
                                          options_.std_dev != TensorOptions{}.std_dev)) {
            job.notify("u8 is not normalised, so --mean and --std have no effect");
        }
        if (!size_ || options_.fit == Fit::letterbox) {
            notice_dropped_aspect(job, "give --size -1xHEIGHT, with --fit stretch");
        }
        notice_guessed_matrix(job);
        notice_dropped_alpha(job, job.input.desc.format, Format::rgb24);
        notice_dropped_color(job, media::VideoInfo{});
    }

    Events run(const Stream& stream, const Frame& source, const Frame& destination) override {
        std::vector<TensorItem> items;
        items.reserve(boxes_.size());
        for (const Rect& box : boxes_) {
            items.push_back({source, box});
        }
        TensorCall call = to_tensor(stream, items, Tensor{destination}, options_);
        placements_ = std::move(call.placements);
        return {call.done};
    }

    [[nodiscard]] std::vector<Placement> placements() const override { return placements_; }

    std::optional<Size> size_;
    std::vector<Rect> boxes_;
    TensorOptions options_;
    TensorLayout layout_ = TensorLayout::nchw;
    SampleType sample_ = SampleType::f32;
    std::vector<Placement> placements_;
};

} // namespace

NamedCommand tensor_command() {
    return {"tensor", "Make a model's input: crop, resize, normalise and lay out",
            "  clframe tensor in.y4m out.npy --size 640x640 --fit letterbox --pad 114\n",
            std::make_unique<ToTensor>()};
}

} // namespace cli
