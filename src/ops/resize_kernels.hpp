#pragma once

// Building and launching the kernels that resample, for resize, convert and to_tensor.

#include "ops/frame_arguments.hpp"
#include "plan/resize_shape.hpp"

namespace clframe::detail {

/// The best that a source allows.
Alignment source_alignment(const Frame& source);

ShapeRequest shape_request(const Stream& stream, Alignment alignment);

struct Pictures {
    FrameArguments source;
    FrameArguments destination;
    std::size_t count;
};

/// What the general shape's launches need to know of a plan.
struct GeneralSizes {
    explicit GeneralSizes(const ResizePlan& plan);

    struct Job {
        std::size_t width;
        std::size_t height;
        std::size_t inputs;
        std::size_t scratch_pitch; ///< The widest row that the first pass writes, in words.
    };

    std::vector<Job> jobs;
    std::size_t border_rows;
};

class ResizeKernels {
public:
    /// Builds those of choose_kernel(), which cuts the plan's tiles.
    ResizeKernels(const Context& context, ResizePlan& plan, ShapeRequest request);

    [[nodiscard]] const KernelChoice& choice() const { return choice_; }
    [[nodiscard]] bool is_tuned() const { return choice_.shape != Shape::general; }

    void enqueue_tiles(Submission& submission, const Pictures& pictures, const TablePlace& tables,
                       std::size_t tiles) const;
    void enqueue_general(Submission& submission, const Pictures& pictures, const TablePlace& plan,
                         const GeneralSizes& sizes) const;

private:
    KernelChoice choice_;
    Kernel* kernel_ = nullptr;
    Kernel* down_kernel_ = nullptr; ///< The general shape's first pass.
    Kernel* border_kernel_ = nullptr;
};

} // namespace clframe::detail
