#include "cli/processor.hpp"

#include <clframe/clframe.hpp>

#include <algorithm>
#include <cctype>
#include <iterator>
#include <sstream>
#include <utility>

namespace cli {
namespace {

using namespace clframe;

bool reads_whole_pixels(const std::string& expression) {
    std::string words = expression;
    std::ranges::replace_if(
        words, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
    std::istringstream stream{words};
    return std::any_of(std::istream_iterator<std::string>{stream}, {}, [](const std::string& word) {
        return word.size() == 2 && (word[0] == 'a' || word[0] == 'b') && word[1] >= '0' &&
               word[1] <= '3';
    });
}

/// An expression's values go straight into the output's format where that is plainly what they are
/// for. Otherwise they are in the input's, and are converted.
Format transform_format(const Options& options, Format input, Format output) {
    const FormatInfo& from = format_info(input);
    const FormatInfo& to = format_info(output);
    const bool same_channels = from.family == to.family || from.family == Family::array ||
                               to.family == Family::array ||
                               (from.family == Family::gray && to.family == Family::rgb);
    const bool whole = reads_whole_pixels(options.transform.function.expression());
    const bool meant = options.format ? same_channels || whole : whole && to.family == Family::gray;
    const bool same_cells = from.components[1].cell_width == to.components[1].cell_width &&
                            from.components[1].cell_height == to.components[1].cell_height;
    return meant && same_cells ? output : input;
}

/// Gives masked-out samples the input's values, or its colours where the channels differ.
Event keep_input(const Stream& stream, const Frame& from, const Frame& to) {
    const FormatInfo& source = format_info(from.desc().format);
    const FormatInfo& destination = format_info(to.desc().format);
    const bool arrays = source.family == Family::array || destination.family == Family::array;
    if (!arrays && source.component_count != destination.component_count) {
        return convert(stream, from, to);
    }
    if (source.component_count != 1 && source.component_count < destination.component_count) {
        throw InvalidArgument{
            "--mask keeps the input's values, but the input has fewer channels than the output"};
    }
    return transform(stream, from, to, {"a"});
}

std::optional<FrameDesc> needs_conversion_from(const Options& options, const FrameDesc& source,
                                               const FrameDesc& destination) {
    if (is_resampling(options.operation) || options.operation == Operation::convert) {
        return std::nullopt;
    }
    FrameDesc made = source.resized(destination.width, destination.height);
    if (options.operation == Operation::transform) {
        made.format = transform_format(options, source.format, destination.format);
    }
    if (format_info(made.format).family != format_info(source.format).family) {
        return std::nullopt;
    }
    const bool same = made.format == destination.format && made.matrix == destination.matrix &&
                      made.effective_range() == destination.effective_range() &&
                      made.siting == destination.siting;
    return same ? std::nullopt : std::optional{made};
}

} // namespace

Processor::Processor(const Options& options, const VideoInfo& input, const FrameDesc& destination)
    : options_{options}, alpha_{input.straight_alpha ? Alpha::straight : Alpha::independent},
      made_desc_{needs_conversion_from(options, input.desc, destination)} {
    if (!options.with.empty()) {
        with_.emplace(options.with, options.raw_pipes(), input.desc);
    }
    if (!options.mask.empty()) {
        mask_.emplace(
            options.mask, options.raw_pipes(),
            FrameDesc{Format::gray, input.desc.width, input.desc.height, 1, input.desc.matrix});
    }
}

std::vector<Event> Processor::run(const Stream& stream, const Frame& source,
                                  const Frame& destination) {
    if (made_desc_ && !made_) {
        made_.emplace(stream.context(), *made_desc_);
    }
    operate(stream, source, made_.value_or(destination));
    if (made_) {
        events_.push_back(convert(stream, *made_, destination));
    }
    return std::exchange(events_, {});
}

void Processor::operate(const Stream& stream, const Frame& from, const Frame& to) {
    ResizeOptions resizing{options_.filter.value_or(Filter::bicubic), options_.antialias,
                           options_.edge, options_.crop};
    resizing.convert_color = true;
    resizing.alpha = alpha_;
    switch (options_.operation) {
    case Operation::mirror:
        return events_.push_back(mirror(stream, from, to, {options_.axis}));
    case Operation::flip:
        return events_.push_back(flip(stream, from, to, {options_.axis}));
    case Operation::rotate:
        return events_.push_back(rotate(stream, from, to, {options_.angle}));
    case Operation::invert:
        return events_.push_back(invert(stream, from, to));
    case Operation::scale:
        return events_.push_back(scale(stream, from, to, {options_.crop, true, alpha_}));
    case Operation::resize:
        return events_.push_back(resize(stream, from, to, resizing));
    case Operation::convert:
        return events_.push_back(convert(
            stream, from, to, {options_.filter.value_or(Filter::bilinear), options_.depth_rule}));
    case Operation::transform:
        return transform(stream, from, to);
    case Operation::tensor:
        return tensor(stream, from, to);
    }
}

void Processor::tensor(const Stream& stream, const Frame& from, const Frame& to) {
    TensorOptions options = options_.tensor;
    options.filter = options_.filter.value_or(options.filter);
    options.antialias = options_.antialias;
    options.edge = options_.edge;
    std::vector<TensorItem> items(std::max<std::size_t>(options_.boxes.size(), 1), {from});
    for (std::size_t i = 0; i < options_.boxes.size(); ++i) {
        items[i].box = options_.boxes[i];
    }
    TensorCall call = to_tensor(stream, items, Tensor{to}, options);
    events_.push_back(std::move(call.done));
    placements_ = std::move(call.placements);
}

void Processor::transform(const Stream& stream, const Frame& from, const Frame& to) {
    TransformOptions options = options_.transform;
    if (mask_) {
        options.mask = next_mask(stream);
        events_.push_back(keep_input(stream, from, to));
    }
    try {
        events_.push_back(with_ ? clframe::transform(stream, from, with_->next(stream), to, options)
                                : clframe::transform(stream, from, to, options));
    } catch (const BuildError& error) {
        // The fault is the expression's, not the driver's.
        throw InvalidArgument{error.what()};
    }
}

Frame Processor::next_mask(const Stream& stream) {
    const Frame& mask = mask_->next(stream);
    if (mask.desc().format == Format::gray && mask.desc().effective_range() == Range::full) {
        return mask;
    }
    if (!gray_mask_) {
        gray_mask_.emplace(stream.context(),
                           FrameDesc{Format::gray, mask.desc().width, mask.desc().height});
    }
    events_.push_back(convert(stream, mask, *gray_mask_));
    return *gray_mask_;
}

} // namespace cli
