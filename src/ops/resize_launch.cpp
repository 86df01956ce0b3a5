#include "ops/resize_launch.hpp"

#include "format/geometry.hpp"
#include "frame/placement.hpp"
#include "runtime/context_state.hpp"
#include "util/recent_cache.hpp"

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
    ShapeRequest request;

    friend bool operator==(const Call&, const Call&) = default;
};

bool samples_aligned(const Frame& frame) {
    return row_alignment(frame) >= to_size(sample_bytes(format_info(frame.desc().format).sample));
}

Alignment alignment_of(const Frame& source, const Frame& destination) {
    if (!samples_aligned(source) || !samples_aligned(destination)) {
        return Alignment::bytes;
    }
    return readable_in_blocks(source, 16) && row_alignment(destination) >= 4 ? Alignment::chunks
                                                                             : Alignment::samples;
}

/// Kernels take three planes whatever the format; the first stands in for those it lacks.
const FramePlane& plane_or_first(const Frame& frame, std::size_t index) {
    return Access::planes(frame)[index < plane_count(frame.desc()) ? index : 0];
}

wire::PlaneAddress address(const FramePlane& plane) {
    return {plane.layout.offset_bytes, plane.layout.picture_stride_bytes, plane.layout.pitch_bytes};
}

/// Launches a kernel whose parameters are FRAME_PARAMETERS and then `rest`.
template <typename... Rest>
void launch(Submission& submission, Kernel& kernel, const Grid& grid, const Frame& source,
            const Frame& destination, const Rest&... rest) {
    const auto from = [&](std::size_t i) -> const FramePlane& { return plane_or_first(source, i); };
    const auto to = [&](std::size_t i) -> const FramePlane& { return plane_or_first(destination, i); };
    const wire::Addresses addresses{{address(from(0)), address(from(1)), address(from(2))},
                                    {address(to(0)), address(to(1)), address(to(2))}};
    submission.launch(kernel, grid,
                      {*from(0).buffer, *from(1).buffer, *from(2).buffer, *to(0).buffer,
                       *to(1).buffer, *to(2).buffer, addresses, rest...});
}

} // namespace

std::shared_ptr<const ResizeLaunch> ResizeLaunch::obtain(const Stream& stream, const Frame& source,
                                                         const Frame& destination,
                                                         const ResizeOptions& options) {
    const Context& context = stream.context();
    const Call call{source.desc().with_count(1),
                    destination.desc().with_count(1),
                    options,
                    {stream.shape(), alignment_of(source, destination),
                     context.device().local_memory_bytes, context.device().max_work_group_size}};
    auto& cache = Access::state(context).attachment<RecentCache<Call, ResizeLaunch, cached_plans>>();
    return cache.obtain(call, [&] {
        return ResizeLaunch{context, plan_resize(call.source, call.destination, options),
                            call.request};
    });
}

ResizeLaunch::ResizeLaunch(const Context& context, ResizePlan plan, ShapeRequest request) {
    ProgramStore& programs = Access::state(context).programs;
    // A kernel's own limit is known only once it is built, and may be below the device's.
    do {
        choice_ = choose_kernel(plan, request);
        kernel_ = &programs.kernel(choice_.file, choice_.defines, choice_.kernel);
        down_kernel_ = choice_.shape == Shape::general
                           ? &programs.kernel(choice_.file, choice_.defines, "resize_general_down")
                           : kernel_;
        request.max_group_size = std::min(kernel_->max_group_size, down_kernel_->max_group_size);
    } while (request.max_group_size < choice_.group_size);

    head_ = plan.head;
    for (std::size_t job = 0; job < jobs(head_.layout).size(); ++job) {
        scratch_pitches_[job] = scratch_pitch(plan, job);
    }
    std::memcpy(plan.words.data(), &head_, sizeof head_);
    plan_ = constant_buffer(context, plan.words.data(), std::span{plan.words}.size_bytes());
}

int ResizeLaunch::scratch_pitch(const ResizePlan& plan, std::size_t job) {
    const wire::JobPlan& sizes = plan.head.jobs[job];
    int pitch = 1;
    for (std::size_t feed = 0; feed < feeds(plan.head.layout.jobs[job]).size(); ++feed) {
        const wire::Axis& axis = sizes.feeds[feed].across;
        pitch = std::max(pitch, plan.first(axis, sizes.width - 1) + axis.taps - plan.first(axis, 0));
    }
    return pitch;
}

void ResizeLaunch::enqueue(Submission& submission, const Frame& source,
                           const Frame& destination) const {
    const std::size_t pictures = to_size(source.desc().count);
    const std::size_t group = choice_.group_size;
    if (choice_.shape != Shape::general) {
        launch(submission, *kernel_, {{choice_.tiles, pictures, 1}, group}, source, destination,
               *plan_);
        return;
    }
    for (std::size_t job = 0; job < jobs(head_.layout).size(); ++job) {
        const std::size_t inputs = wire::inputs(head_.layout.jobs[job]).size();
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
                launch(submission, *down_kernel_, {{divide_up(pitch, group), rows, inputs}, group},
                       source, destination, *plan_, scratch, strip);
            }
            launch(submission, *kernel_,
                   {{divide_up(to_size(head_.jobs[job].width), group), rows, 1}, group}, source,
                   destination, *plan_, scratch, strip);
        }
    }
}

} // namespace clframe::detail
