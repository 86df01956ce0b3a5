#include <clframe/interop/cuda.hpp>

#include "format/geometry.hpp"
#include "format/rules.hpp"
#include "frame/placement.hpp"
#include "runtime/cuda_driver.hpp"
#include "runtime/queue/submission.hpp"
#include "util/text.hpp"

namespace clframe::cuda {
namespace {

using namespace detail;

void check_shared(const Frame& frame) {
    if (!is_shared(frame)) {
        refuse("the frame ", to_string(frame.desc()), " did not come from cuda::allocate");
    }
}

void check_surfaces(std::span<const Surface> surfaces, const FrameDesc& frame) {
    std::int64_t pictures = 0;
    for (const Surface& own : surfaces) {
        try {
            validate(own.desc);
            check_same_pictures(own.desc.with_count(1), frame.with_count(1), {"surface", "frame"});
            for (std::size_t index = 0; index < plane_count(own.desc); ++index) {
                const Plane& plane = own.planes[index];
                if (plane.data == nullptr) {
                    refuse("plane ", index, ": the pointer is null");
                }
                check_plane_spacing(own.desc, index, plane.pitch_bytes, plane.picture_stride_bytes);
            }
        } catch (const InvalidArgument& error) {
            refuse("surface ", &own - surfaces.data(), ": ", error.what());
        }
        pictures += own.desc.count;
    }
    if (pictures > frame.count) {
        refuse("the surfaces have ", pictures, " pictures, and the frame ", frame.count);
    }
}

/// One of CUDA's copies, which takes longer to enqueue than to do.
struct Piece {
    CudaRows ordinary;
    CudaRows shared;
    std::size_t row_bytes;
    std::size_t rows;

    /// Takes in `next` if its rows go on from these on both sides.
    bool absorb(const Piece& next) {
        const auto leads_to = [&](CudaRows own, CudaRows other) {
            return own.pitch_bytes == other.pitch_bytes &&
                   own.address + rows * own.pitch_bytes == other.address;
        };
        const bool follows = next.row_bytes == row_bytes && leads_to(ordinary, next.ordinary) &&
                             leads_to(shared, next.shared);
        rows += follows ? next.rows : 0;
        return follows;
    }
};

CudaRows rows_of(const Plane& plane, int picture) {
    return {reinterpret_cast<std::uintptr_t>(plane.data) +
                to_size(picture) * plane.picture_stride_bytes,
            plane.pitch_bytes};
}

void copy_surfaces(std::span<const Surface> surfaces, const Frame& frame, bool is_in,
                   CudaStream stream) {
    const Surface shared = surface(frame);
    check_surfaces(surfaces, shared.desc);
    const CudaDriver::Current cuda{CudaDriver::of(frame.context())};
    if (!stream) {
        cuda.synchronize({});
    }
    int next = 0;
    // A copy may not span two allocations, even if they lie side by side.
    for (const Surface& own : surfaces) {
        std::vector<Piece> pieces;
        for (int picture = 0; picture < own.desc.count; ++picture, ++next) {
            for (std::size_t index = 0; index < plane_count(own.desc); ++index) {
                const PlaneSize size = plane_size(own.desc, index);
                const Piece piece{rows_of(own.planes[index], picture),
                                  rows_of(shared.planes[index], next), size.row_bytes,
                                  to_size(size.rows)};
                if (pieces.empty() || !pieces.back().absorb(piece)) {
                    pieces.push_back(piece);
                }
            }
        }
        for (const Piece& piece : pieces) {
            cuda.copy(is_in ? piece.ordinary : piece.shared, is_in ? piece.shared : piece.ordinary,
                      piece.row_bytes, piece.rows, stream.value_or(nullptr));
        }
    }
}

std::vector<cl_mem> buffers_of(const Stream& stream, std::span<const Frame> frames) {
    std::vector<cl_mem> buffers;
    for (const Frame& frame : frames) {
        check_context(stream, frame, "frame");
        check_shared(frame);
        buffers.push_back(Access::planes(frame)[0].buffer->handle());
    }
    std::ranges::sort(buffers, std::less{});
    buffers.erase(std::unique(buffers.begin(), buffers.end()), buffers.end());
    return buffers;
}

void hand_over(const Stream& stream, const std::vector<cl_mem>& buffers, bool to_opencl) {
    if (!buffers.empty()) {
        const CudaDriver& driver = CudaDriver::of(stream.context());
        Submission submission{stream};
        submission.command(to_opencl ? "clEnqueueAcquireExternalMemObjectsKHR"
                                     : "clEnqueueReleaseExternalMemObjectsKHR",
                           [&](const cl::CommandQueue& queue, cl::Event* done) {
                               return driver.enqueue_hand_over(to_opencl, queue(), buffers,
                                                               &(*done)());
                           });
        submission.finish();
    }
}

} // namespace

int device_number(const Context& context) {
    return CudaDriver::of(context).device();
}

Frame allocate(const Context& context, const FrameDesc& desc) {
    validate(desc);
    return packed_frame(context, desc,
                        CudaDriver::of(context).allocate(context, desc.packed_bytes()));
}

Tensor allocate(const Context& context, const TensorDesc& desc) {
    return {allocate(context, desc.storage()), desc};
}

bool is_shared(const Frame& frame) noexcept {
    return Access::planes(frame)[0].buffer->cuda_address != 0;
}

Surface surface(const Frame& frame) {
    check_shared(frame);
    Surface made{frame.desc()};
    for (std::size_t index = 0; index < plane_count(made.desc); ++index) {
        const auto& [buffer, layout] = Access::planes(frame)[index];
        // NOLINTNEXTLINE(performance-no-int-to-ptr): CUDA's driver counts addresses in integers.
        made.planes[index] = {reinterpret_cast<void*>(buffer->cuda_address + layout.offset_bytes),
                              layout.pitch_bytes, layout.picture_stride_bytes};
    }
    return made;
}

void copy_in(std::span<const Surface> sources, const Frame& destination, CudaStream stream) {
    copy_surfaces(sources, destination, true, stream);
}

void copy_out(const Frame& source, std::span<const Surface> destinations, CudaStream stream) {
    copy_surfaces(destinations, source, false, stream);
}

void hand_to_opencl(const Stream& stream, std::span<const Frame> frames, CudaStream after) {
    const std::vector<cl_mem> buffers = buffers_of(stream, frames);
    CudaDriver::Current{CudaDriver::of(stream.context())}.synchronize(after);
    hand_over(stream, buffers, true);
}

void hand_to_cuda(const Stream& stream, std::span<const Frame> frames) {
    hand_over(stream, buffers_of(stream, frames), false);
    stream.finish();
}

} // namespace clframe::cuda
