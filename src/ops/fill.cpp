#include <clframe/fill.hpp>

#include "ops/calls.hpp"
#include "ops/row_launch.hpp"
#include "plan/patterns.hpp"

namespace clframe {
namespace {

using namespace detail;

constexpr RowKernel kernel{"fill.cl", "fill_general", "fill_gpu", "fill_cpu"};

Step plan_step(const Stream& stream, const Frame& destination, const Color& color) {
    check_writable(stream, destination);

    const wire::Pattern pattern = plan_fill(destination.desc(), color);
    const RowShape shape = row_shape(stream, {&destination});
    const RowLaunch launch{row_kernel(stream.context(), kernel, shape), shape,
                           plane_parts(destination.desc()), destination.desc().count};
    const auto enqueue = [&, launch, pattern](Submission& submission) {
        launch.enqueue(submission, FrameArguments{destination}, pattern);
    };
    return {enqueue, &destination};
}

} // namespace

Event fill(const Stream& stream, const Frame& destination, const Color& color) {
    return submit(stream, plan_step(stream, destination, color));
}

Event fill(const Stream& stream, std::span<const Frame> destinations, const Color& color) {
    const std::vector<Operands> runs = join_spans(destinations, destinations);
    std::vector<Step> steps;
    steps.reserve(runs.size());
    for (const Operands& run : runs) {
        steps.push_back(plan_step(stream, run.destination, color));
    }
    return submit(stream, steps);
}

Result fill(const Context& context, const FrameDesc& destination, const Color& color) {
    validate(destination);
    (void)plan_fill(destination, color);
    const Stream stream{context};
    const Frame frame{context, destination};
    return downloaded(stream, frame, fill(stream, frame, color));
}

} // namespace clframe
