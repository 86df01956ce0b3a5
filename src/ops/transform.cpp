#include "ops/transform_step.hpp"
#include "util/text.hpp"

namespace clframe {
namespace {

using namespace detail;

/// Each pair reads the mask, so in a span not even its own destination may be it.
void check_span_mask(std::span<const Frame> destinations, const TransformOptions& options) {
    for (const Frame& destination : destinations) {
        if (options.mask && destinations.size() > 1 && overlap(*options.mask, destination)) {
            refuse("the mask overlaps a destination of the span");
        }
    }
}

Result transform_pictures(const Context& context, const ConstHostView& a, const ConstHostView* b,
                          const FrameDesc& destination, const TransformOptions& options) {
    check_same_size(a.desc, destination, "source", false);
    if (b != nullptr) {
        check_host_view(*b);
        check_same_size(b->desc, destination, "second source", true);
    }
    const int channels = format_info(a.desc.format).component_count;
    if (options.mask && channels != 1 &&
        channels < format_info(destination.format).component_count) {
        refuse("masked-out samples would get the source's values, but ", to_string(a.desc.format),
               " has fewer channels than ", to_string(destination.format));
    }
    return run_blocking(
        context, a, destination, [&](const Stream& stream, const Frame& from, const Frame& to) {
            const auto second = b != nullptr ? std::optional{uploaded(stream, *b)} : std::nullopt;
            std::vector steps{
                transform_step(stream, from, second ? &*second : nullptr, to, options)};
            if (options.mask) {
                steps.insert(steps.begin(), transform_step(stream, from, nullptr, to, {}));
            }
            return submit(stream, steps);
        });
}

} // namespace

Event transform(const Stream& stream, const Frame& a, const Frame& destination,
                const TransformOptions& options) {
    return submit(stream, transform_step(stream, a, nullptr, destination, options));
}

Event transform(const Stream& stream, const Frame& a, const Frame& b, const Frame& destination,
                const TransformOptions& options) {
    return submit(stream, transform_step(stream, a, &b, destination, options));
}

Event transform(const Stream& stream, std::span<const Frame> a, std::span<const Frame> destinations,
                const TransformOptions& options) {
    check_span_mask(destinations, options);
    return submit_pairs(stream, a, destinations, [&](const Frame& from, const Frame& to) {
        return transform_step(stream, from, nullptr, to, options);
    });
}

Event transform(const Stream& stream, std::span<const Frame> a, std::span<const Frame> b,
                std::span<const Frame> destinations, const TransformOptions& options) {
    if (a.size() != destinations.size() || b.size() != destinations.size()) {
        refuse("there are ", a.size(), " source(s), ", b.size(), " second source(s) and ",
               destinations.size(), " destination(s)");
    }
    check_span_mask(destinations, options);
    const std::vector<Operands> launches = join_spans(a, destinations, b);
    check_independent(launches);
    std::vector<Step> steps;
    steps.reserve(launches.size());
    for (const auto& [source, destination, second] : launches) {
        steps.push_back(
            transform_step(stream, source, second ? &*second : nullptr, destination, options));
    }
    return submit(stream, steps);
}

Result transform(const Context& context, const ConstHostView& a, const FrameDesc& destination,
                 const TransformOptions& options) {
    return transform_pictures(context, a, nullptr, destination, options);
}

Result transform(const Context& context, const ConstHostView& a, const ConstHostView& b,
                 const FrameDesc& destination, const TransformOptions& options) {
    return transform_pictures(context, a, &b, destination, options);
}

} // namespace clframe
