#include "ops/transform_step.hpp"
#include "util/text.hpp"

namespace clframe {
namespace {

using namespace detail;

Result transform_pictures(const Context& context, const ConstHostView& a, const ConstHostView* b,
                          const FrameDesc& destination, const TransformOptions& options) {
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
    std::vector<Step> steps;
    for (std::size_t i = 0; i < destinations.size(); ++i) {
        steps.push_back(transform_step(stream, a[i], &b[i], destinations[i], options));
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
