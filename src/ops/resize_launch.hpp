#pragma once

#include "plan/resize_shape.hpp"
#include "runtime/submission.hpp"

namespace clframe::detail {

/// A plan that is on the device, with its kernels built. It serves any number of pictures.
class ResizeLaunch {
public:
    /// From the context's cache, if a like call was made lately. Throws InvalidArgument.
    static std::shared_ptr<const ResizeLaunch> obtain(const Stream& stream, const Frame& source,
                                                      const Frame& destination,
                                                      const ResizeOptions& options);

    void enqueue(Submission& submission, const Frame& source, const Frame& destination) const;

private:
    ResizeLaunch(const Context& context, ResizePlan plan, ShapeRequest request);

    wire::Plan head_{};
    BufferPtr plan_;
    KernelChoice choice_;
    Kernel* kernel_ = nullptr;
    Kernel* down_kernel_ = nullptr; ///< The general shape's first pass.
    std::array<int, wire::MAX_JOBS> scratch_pitches_{};
};

} // namespace clframe::detail
