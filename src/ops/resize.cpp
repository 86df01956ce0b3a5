#include <clframe/resize.hpp>

#include "ops/resize_step.hpp"
#include "plan/resize_plan.hpp"

namespace clframe {
namespace {

using namespace detail;

ResizeOptions as_resize(const ScaleOptions& options) {
    return {.filter = Filter::bilinear,
            .antialias = false,
            .crop = options.crop,
            .convert_color = options.convert_color,
            .alpha = options.alpha};
}

} // namespace

Event resize(const Stream& stream, const Frame& source, const Frame& destination,
             const ResizeOptions& options) {
    return submit(stream, resize_step(stream, source, destination, options));
}

Event resize(const Stream& stream, std::span<const Frame> sources,
             std::span<const Frame> destinations, const ResizeOptions& options) {
    return submit_pairs(stream, sources, destinations, [&](const Frame& from, const Frame& to) {
        return resize_step(stream, from, to, options);
    });
}

Result resize(const Context& context, const ConstHostView& source, const FrameDesc& destination,
              const ResizeOptions& options) {
    check_resize(source.desc, destination, options);
    check_counts(source.desc, destination);
    return run_blocking(context, source, destination,
                        [&](const Stream& stream, const Frame& input, const Frame& output) {
                            return resize(stream, input, output, options);
                        });
}

Event scale(const Stream& stream, const Frame& source, const Frame& destination,
            const ScaleOptions& options) {
    return resize(stream, source, destination, as_resize(options));
}

Event scale(const Stream& stream, std::span<const Frame> sources,
            std::span<const Frame> destinations, const ScaleOptions& options) {
    return resize(stream, sources, destinations, as_resize(options));
}

Result scale(const Context& context, const ConstHostView& source, const FrameDesc& destination,
             const ScaleOptions& options) {
    return resize(context, source, destination, as_resize(options));
}

} // namespace clframe
