#include "cli/processor.hpp"

#include <clframe/clframe.hpp>

#include <algorithm>
#include <utility>

namespace cli {
namespace {

using namespace clframe;

bool reads_whole_pixels(const std::string& expression) {
    return std::ranges::any_of(std::array{"a0", "a1", "a2", "a3"}, [&](const char* name) {
        return expression.find(name) != std::string::npos;
    });
}

/// An expression's values go straight into a format that the user named, or into gray when they are
/// made of whole pixels. Otherwise they are in the input's format.
Format transform_format(const Options& options, Format input, Format output) {
    const Component& from = format_info(input).components[1];
    const Component& to = format_info(output).components[1];
    const bool meant =
        options.format || (format_info(output).family == Family::gray &&
                           reads_whole_pixels(options.transform.function.expression()));
    return meant && from.cell_width == to.cell_width && from.cell_height == to.cell_height ? output
                                                                                           : input;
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
        mask_.emplace(options.mask, options.raw_pipes(), input.desc.with_format(Format::gray));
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
    }
}

void Processor::transform(const Stream& stream, const Frame& from, const Frame& to) {
    TransformOptions options = options_.transform;
    if (mask_) {
        options.mask = next_mask(stream);
        events_.push_back(clframe::transform(stream, from, to, {"a"}));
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
    if (mask.desc().format == Format::gray) {
        return mask;
    }
    if (!gray_mask_) {
        gray_mask_.emplace(stream.context(), mask.desc().with_format(Format::gray));
    }
    events_.push_back(convert(stream, mask, *gray_mask_));
    return *gray_mask_;
}

} // namespace cli
