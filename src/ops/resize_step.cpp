#include "ops/resize_step.hpp"

#include "format/geometry.hpp"
#include "frame/placement.hpp"
#include "ops/frame_arguments.hpp"
#include "plan/resize_shape.hpp"
#include "runtime/context_state.hpp"
#include "util/recent_cache.hpp"

#include <algorithm>
#include <cstring>

namespace clframe::detail {
namespace {

constexpr std::size_t cached_plans = 64;
constexpr std::size_t strip_scratch_bytes = std::size_t{16} << 20U;
/// NVIDIA allows 65,535 work-groups along the second dimension.
constexpr std::size_t most_strip_rows = 32768;

struct Call {
    FrameDesc source;
    FrameDesc destination;
    ResizeOptions options;
    DepthRule depth_rule;
    ShapeRequest request;

    friend bool operator==(const Call&, const Call&) = default;
};

Alignment alignment_of(const Frame& source, const Frame& destination) {
    if (!samples_aligned(source) || !samples_aligned(destination)) {
        return Alignment::bytes;
    }
    return readable_in_blocks(source, 16) && row_alignment(destination) >= 4 ? Alignment::chunks
                                                                             : Alignment::samples;
}

/// The widest row that a job's first general pass writes, in words.
int scratch_pitch(const ResizePlan& plan, const wire::Job& job) {
    int pitch = 1;
    for (const wire::Feed& feed : feeds(plan.head, job)) {
        const wire::Axis& axis = feed.across;
        pitch = std::max(pitch, plan.first(axis, job.width - 1) + axis.taps - plan.first(axis, 0));
    }
    return pitch;
}

/// A plan that is on the device, with its kernels built. It serves any number of pictures.
class ResizeLaunch {
public:
    ResizeLaunch(const Context& context, ResizePlan plan, ShapeRequest request);

    void enqueue(Submission& submission, const Frame& source, const Frame& destination) const;

private:
    wire::Plan head_{};
    BufferPtr plan_;
    KernelChoice choice_;
    Kernel* kernel_ = nullptr;
    Kernel* down_kernel_ = nullptr; ///< The general shape's first pass.
    std::array<int, wire::MAX_JOBS> scratch_pitches_{};
};

ResizeLaunch::ResizeLaunch(const Context& context, ResizePlan plan, ShapeRequest request) {
    ProgramStore& programs = Access::state(context).programs;
    // A kernel's own limit is known only once it is built, and may be below the device's.
    do {
        choice_ = choose_kernel(plan, request);
        kernel_ = &programs.kernel(choice_.file, {choice_.defines}, choice_.kernel);
        down_kernel_ =
            choice_.shape == Shape::general
                ? &programs.kernel(choice_.file, {choice_.defines}, "resize_general_down")
                : kernel_;
        request.max_group_size = std::min(kernel_->max_group_size, down_kernel_->max_group_size);
    } while (request.max_group_size < choice_.group_size);

    head_ = plan.head;
    std::ranges::transform(jobs(head_), scratch_pitches_.begin(),
                           [&](const wire::Job& job) { return scratch_pitch(plan, job); });
    std::memcpy(plan.words.data(), &head_, sizeof head_);
    plan_ = constant_buffer(context, plan.words.data(), std::span{plan.words}.size_bytes());
}

void ResizeLaunch::enqueue(Submission& submission, const Frame& source,
                           const Frame& destination) const {
    const std::size_t pictures = to_size(source.desc().count);
    const std::size_t group = choice_.group_size;
    const FrameArguments from{source};
    const FrameArguments to{destination};
    if (choice_.shape != Shape::general) {
        submission.launch(*kernel_, {{choice_.tiles, pictures, 1}, group}, from, to, *plan_);
        return;
    }
    for (std::size_t job = 0; job < jobs(head_).size(); ++job) {
        const std::size_t inputs = to_size(recipe_of(head_, head_.jobs[job]).input_count);
        const std::size_t pitch = to_size(scratch_pitches_[job]);
        const std::size_t row_bytes = std::max(inputs, std::size_t{1}) * pitch * sizeof(cl_int);
        const std::size_t all_rows = pictures * to_size(head_.jobs[job].height);
        const std::size_t strip_rows =
            std::min({all_rows, most_strip_rows, strip_scratch_bytes / row_bytes});
        const Buffer& scratch = submission.scratch(strip_rows * row_bytes);
        for (std::size_t first = 0; first < all_rows; first += strip_rows) {
            const std::size_t rows = std::min(strip_rows, all_rows - first);
            const wire::Strip strip{static_cast<int>(job), static_cast<int>(first),
                                    scratch_pitches_[job]};
            if (inputs != 0) {
                submission.launch(*down_kernel_, {{divide_up(pitch, group), rows, inputs}, group},
                                  from, *plan_, scratch, strip);
            }
            submission.launch(*kernel_,
                              {{divide_up(to_size(head_.jobs[job].width), group), rows, 1}, group},
                              to, *plan_, scratch, strip);
        }
    }
}

} // namespace

Step resize_step(const Stream& stream, const Frame& source, const Frame& destination,
                 const ResizeOptions& options, DepthRule depth_rule) {
    check_kernel_access(stream, source, destination);
    check_counts(source.desc(), destination.desc());
    check_apart(source, destination);

    const Context& context = stream.context();
    const Call call{source.desc().with_count(1),
                    destination.desc().with_count(1),
                    options,
                    depth_rule,
                    {stream.shape(), alignment_of(source, destination),
                     context.device().local_memory_bytes, context.device().max_work_group_size}};
    auto& cache =
        Access::state(context).attachment<RecentCache<Call, ResizeLaunch, cached_plans>>();
    const auto launch = cache.obtain(call, [&] {
        return ResizeLaunch{
            context, plan_resize(call.source, call.destination, options, depth_rule), call.request};
    });
    return [&source, &destination, launch](Submission& submission) {
        launch->enqueue(submission, source, destination);
    };
}

} // namespace clframe::detail
