#include "ops/resize_kernels.hpp"

#include "frame/placement.hpp"
#include "runtime/context_state.hpp"

#include <algorithm>

namespace clframe::detail {
namespace {

/// NVIDIA allows 65,535 work-groups along the second dimension.
constexpr std::size_t most_strip_rows = 32768;

} // namespace

Alignment source_alignment(const Frame& source) {
    if (readable_in_blocks(source, 16)) {
        return Alignment::chunks;
    }
    if (!samples_aligned(source)) {
        return Alignment::bytes;
    }
    return readable_in_words(source) ? Alignment::words : Alignment::samples;
}

ShapeRequest shape_request(const Stream& stream, Alignment alignment) {
    const Device& device = stream.context().device();
    const bool too_long = Access::state(stream).cpu_shape_is_limited();
    return {too_long ? Shape::gpu : stream.shape(), alignment, device.local_memory_bytes,
            device.max_work_group_size};
}

GeneralSizes::GeneralSizes(const ResizePlan& plan)
    : border_rows{has_border(plan.head) ? to_size(plan.head.border.height) : 0} {
    for (const wire::Job& job : wire::jobs(plan.head)) {
        int pitch = 1;
        for (const wire::Feed& feed : feeds(plan.head, job)) {
            const wire::Axis& axis = feed.across;
            pitch =
                std::max(pitch, plan.first(axis, job.width - 1) + axis.taps - plan.first(axis, 0));
        }
        jobs.push_back({to_size(job.width), to_size(job.height),
                        to_size(recipe_of(plan.head, job).input_count), to_size(pitch)});
    }
}

ResizeKernels::ResizeKernels(const Context& context, ResizePlan& plan, ShapeRequest request) {
    const auto build = [&](std::string_view name) {
        Kernel& kernel =
            Access::state(context).programs.kernel(choice_.file, {choice_.defines}, name);
        request.max_group_size = std::min(request.max_group_size, kernel.max_group_size);
        return &kernel;
    };
    // A kernel's own limit is known only once it is built, and may be below the device's.
    do {
        choice_ = choose_kernel(plan, request);
        kernel_ = build(choice_.kernel);
        if (!is_tuned()) {
            down_kernel_ = build("resize_general_down");
            border_kernel_ = build("resize_general_border");
        }
    } while (request.max_group_size < choice_.group_size);
}

void ResizeKernels::enqueue_tiles(Submission& submission, const Pictures& pictures,
                                  const TablePlace& tables, std::size_t tiles) const {
    const auto launch = [&](const auto& last_argument) {
        submission.launch(*kernel_, {{tiles, pictures.count, 1}, choice_.group_size},
                          pictures.source, pictures.destination, *tables.buffer, last_argument);
    };
    if (choice_.stencil) {
        launch(*choice_.stencil);
    } else {
        launch(tables.at);
    }
}

void ResizeKernels::enqueue_general(Submission& submission, const Pictures& pictures,
                                    const TablePlace& plan, const GeneralSizes& sizes) const {
    const std::size_t group = choice_.group_size;
    if (sizes.border_rows != 0) {
        submission.launch(*border_kernel_, {{sizes.border_rows, pictures.count, 1}, group},
                          pictures.destination, *plan.buffer, plan.at);
    }
    for (std::size_t index = 0; index < sizes.jobs.size(); ++index) {
        const auto [width, height, inputs, pitch] = sizes.jobs[index];
        const std::size_t row_bytes = std::max(inputs, std::size_t{1}) * pitch * sizeof(cl_int);
        const std::size_t all_rows = pictures.count * height;
        const std::size_t strip_rows =
            std::min({all_rows, most_strip_rows, usual_scratch_bytes / row_bytes});
        const Buffer& scratch = submission.scratch(strip_rows * row_bytes);
        for (std::size_t first = 0; first < all_rows; first += strip_rows) {
            const std::size_t rows = std::min(strip_rows, all_rows - first);
            const wire::Strip strip{plan.at, static_cast<int>(index), static_cast<int>(first),
                                    static_cast<int>(pitch)};
            if (inputs != 0) {
                submission.launch(*down_kernel_, {{divide_up(pitch, group), rows, inputs}, group},
                                  pictures.source, *plan.buffer, scratch, strip);
            }
            submission.launch(*kernel_, {{divide_up(width, group), rows, 1}, group},
                              pictures.destination, *plan.buffer, scratch, strip);
        }
    }
}

} // namespace clframe::detail
