#include "ops/resize_step.hpp"
#include "ops/transform_step.hpp"
#include "plan/convert_plan.hpp"

namespace clframe {
namespace {

using namespace detail;

TransformOptions shifting(int bits) {
    if (bits == 0) {
        return {};
    }
    // C leaves the left shift of a negative number undefined.
    return {bits > 0 ? "a * " + std::to_string(1 << bits) : "a >> " + std::to_string(-bits)};
}

Step plan_step(const Stream& stream, const Frame& source, const Frame& destination,
               const ConvertOptions& options) {
    check_convert(source.desc(), destination.desc(), options);
    if (const auto bits = bare_shift(source.desc(), destination.desc(), options.depth_rule)) {
        check_apart(source, destination);
        return transform_step(stream, source, nullptr, destination, shifting(*bits));
    }
    return resize_step(stream, source, destination,
                       {.filter = options.filter, .convert_color = true}, options.depth_rule);
}

} // namespace

Event convert(const Stream& stream, const Frame& source, const Frame& destination,
              const ConvertOptions& options) {
    return submit(stream, plan_step(stream, source, destination, options));
}

Event convert(const Stream& stream, std::span<const Frame> sources,
              std::span<const Frame> destinations, const ConvertOptions& options) {
    return submit_pairs(stream, sources, destinations, [&](const Frame& from, const Frame& to) {
        return plan_step(stream, from, to, options);
    });
}

Result convert(const Context& context, const ConstHostView& source, const FrameDesc& destination,
               const ConvertOptions& options) {
    check_convert(source.desc, destination, options);
    return run_blocking(context, source, destination,
                        [&](const Stream& stream, const Frame& from, const Frame& to) {
                            return convert(stream, from, to, options);
                        });
}

} // namespace clframe
