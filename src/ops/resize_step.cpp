#include "ops/resize_step.hpp"

#include "format/geometry.hpp"
#include "frame/placement.hpp"
#include "ops/resize_kernels.hpp"
#include "runtime/context_state.hpp"
#include "util/recent_cache.hpp"

#include <algorithm>
#include <cstring>

namespace clframe::detail {
namespace {

constexpr std::size_t cached_plans = 64;

struct Call {
    FrameDesc source;
    FrameDesc destination;
    ResizeOptions options;
    DepthRule depth_rule;
    ShapeRequest request;

    friend bool operator==(const Call&, const Call&) = default;
};

Alignment alignment_of(const Frame& source, const Frame& destination) {
    const std::size_t rows = row_alignment(destination);
    const Alignment wide = rows >= 16 ? Alignment::chunks : Alignment::source_chunks;
    return std::min(source_alignment(source), !samples_aligned(destination)
                                                  ? Alignment::bytes
                                                  : (rows >= 4 ? wide : Alignment::words));
}

/// A plan that is on the device, with its kernels built. It serves any number of pictures.
class ResizeLaunch {
public:
    ResizeLaunch(const Context& context, ResizePlan plan, const ShapeRequest& request)
        : kernels_{context, plan, request}, general_{plan} {
        std::memcpy(plan.words.data(), &plan.head, sizeof plan.head);
        plan_ = constant_buffer(context, plan.words.data(), std::span{plan.words}.size_bytes());
    }

    void enqueue(Submission& submission, const Frame& source, const Frame& destination) const {
        const Pictures pictures{FrameArguments{source}, FrameArguments{destination},
                                to_size(source.desc().count)};
        if (kernels_.is_tuned()) {
            kernels_.enqueue_tiles(submission, pictures, {plan_.get(), 0}, kernels_.choice().tiles);
        } else {
            kernels_.enqueue_general(submission, pictures, {plan_.get(), 0}, general_);
        }
    }

private:
    ResizeKernels kernels_;
    GeneralSizes general_;
    BufferPtr plan_;
};

} // namespace

Step resize_step(const Stream& stream, const Frame& source, const Frame& destination,
                 const ResizeOptions& options, DepthRule depth_rule) {
    check_kernel_access(stream, source, destination);
    check_counts(source.desc(), destination.desc());
    check_apart(source, destination);

    const Context& context = stream.context();
    const Call call{source.desc().with_count(1), destination.desc().with_count(1), options,
                    depth_rule, shape_request(stream, alignment_of(source, destination))};
    auto& cache =
        Access::state(context).attachment<RecentCache<Call, ResizeLaunch, cached_plans>>();
    const auto launch = cache.obtain(call, [&] {
        return ResizeLaunch{
            context, plan_resize(call.source, call.destination, options, depth_rule), call.request};
    });
    const auto enqueue = [&source, &destination, launch](Submission& submission) {
        launch->enqueue(submission, source, destination);
    };
    return {enqueue, &destination, {&source}};
}

} // namespace clframe::detail
