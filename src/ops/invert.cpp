#include <clframe/invert.hpp>

#include "ops/calls.hpp"
#include "ops/row_launch.hpp"
#include "plan/patterns.hpp"

namespace clframe {
namespace {

using namespace detail;

constexpr RowKernel kernel{"invert.cl", "invert_general", "invert_gpu", "invert_cpu"};

Step plan_step(const Stream& stream, const Frame& source, const Frame& destination) {
    check_kernel_access(stream, source, destination);
    check_same_pictures(source.desc(), destination.desc());
    check_apart_or_same(source, destination);

    const Inversion bits = plan_invert(source.desc());
    const RowShape shape = row_shape(stream, {&source, &destination});
    const RowLaunch launch{row_kernel(stream.context(), kernel, shape), shape,
                           plane_parts(source.desc()), source.desc().count};
    const auto enqueue = [&, launch, bits](Submission& submission) {
        launch.enqueue(submission, FrameArguments{source}, FrameArguments{destination}, bits.keep,
                       bits.flip);
    };
    return {enqueue, &destination, {&source}};
}

} // namespace

Event invert(const Stream& stream, const Frame& source, const Frame& destination) {
    return submit(stream, plan_step(stream, source, destination));
}

Event invert(const Stream& stream, std::span<const Frame> sources,
             std::span<const Frame> destinations) {
    return submit_pairs(stream, sources, destinations, [&](const Frame& from, const Frame& to) {
        return plan_step(stream, from, to);
    });
}

Result invert(const Context& context, const ConstHostView& source) {
    check_host_view(source);
    (void)plan_invert(source.desc);
    const Stream stream{context};
    const Frame frame = uploaded(stream, source);
    return downloaded(stream, frame, invert(stream, frame));
}

} // namespace clframe
