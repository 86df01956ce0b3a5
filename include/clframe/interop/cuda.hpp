#pragma once

/// @file
/// Frames and tensors that CUDA addresses too, with no trip through the host. This needs NVIDIA's
/// driver on Linux, which is loaded at the first call. It needs no CUDA header or library.
///
///     const Frame surfaces = cuda::allocate(context, decoded.with_count(32));
///     const Tensor batch = cuda::allocate(context, TensorDesc{640, 640, 32});
///     const std::array shared{surfaces, batch.storage()};
///
///     cuda::copy_in(from_the_decoder, surfaces, my_stream);
///     cuda::hand_to_opencl(stream, shared, my_stream);
///     to_tensor(stream, surfaces, batch);
///     cuda::hand_to_cuda(stream, shared);
///     run_model(cuda::surface(batch.storage()).planes[0].data);
///
/// An allocation belongs to one side at a time, and to CUDA at first. A turn from one side to the
/// other and back is slow whatever the work, so hand over batches. Threads may make these calls at
/// the same time. They use the thread's CUDA context, or else the device's primary one.

#include <clframe/tensor.hpp>

struct CUstream_st;

namespace clframe::cuda {

/// A `cudaStream_t` or a `CUstream`. Empty stands for all the streams of the CUDA context.
using CudaStream = std::optional<CUstream_st*>;

struct Plane {
    void* data = nullptr; ///< CUDA's address of the top row.
    std::size_t pitch_bytes = 0;
    std::size_t picture_stride_bytes = 0; ///< From a picture to the next, when `count` > 1.
};

/// Pictures in CUDA's memory. A plain value, which does not own them.
struct Surface {
    FrameDesc desc{};
    std::array<Plane, max_planes> planes{};
};

/// CUDA's number for the context's device. Where the two cannot share memory, this and allocate()
/// throw DeviceNotFound, which names the cause.
[[nodiscard]] CLFRAME_API int device_number(const Context& context);

/// Tightly packed, and with unspecified contents. An allocation takes whole pages of 2 MiB.
[[nodiscard]] CLFRAME_API Frame allocate(const Context& context, const FrameDesc& desc);
[[nodiscard]] CLFRAME_API Tensor allocate(const Context& context, const TensorDesc& desc);

/// Shared frames that stand in for ordinary surfaces during one piece of work; see copy_in(). They
/// lie in one allocation, which the context keeps for the next piece unless it is large. One thread
/// at a time may use a Staging.
class CLFRAME_API Staging {
public:
    /// A frame for each of one or more descriptions, as allocate() would make it.
    Staging(const Context& context, std::span<const FrameDesc> descs);
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;
    ~Staging() = default;

    [[nodiscard]] const std::vector<Frame>& frames() const noexcept { return frames_; }

    /// Leaves the memory to the next Staging. Call it once the frames are CUDA's again and all work
    /// on them is done, and use them no more. Without it, the memory ends with the frames.
    void finish();

private:
    std::shared_ptr<const detail::Buffer> buffer_;
    std::vector<Frame> frames_;
};

/// Whether the frame came from allocate(), or is a view of one that did.
[[nodiscard]] CLFRAME_API bool is_shared(const Frame& frame) noexcept;

/// CUDA's addresses of such a frame. They are valid while any view of it lives.
[[nodiscard]] CLFRAME_API Surface surface(const Frame& frame);

/// Enqueues CUDA's copies of ordinary surfaces: each to the shared frame at its index, or in turn
/// to the pictures of one. The frames must be CUDA's. With no stream, this first waits for all of
/// them, and takes the default one.
CLFRAME_API void copy_in(std::span<const Surface> sources, std::span<const Frame> destinations,
                         CudaStream stream = {});
CLFRAME_API void copy_in(std::span<const Surface> sources, const Frame& destination,
                         CudaStream stream = {});

/// The same in the other direction.
CLFRAME_API void copy_out(std::span<const Frame> sources, std::span<const Surface> destinations,
                          CudaStream stream = {});
CLFRAME_API void copy_out(const Frame& source, std::span<const Surface> destinations,
                          CudaStream stream = {});

/// Waits for CUDA's work on `after`, and gives the frames' whole allocations to `stream`.
CLFRAME_API void hand_to_opencl(const Stream& stream, std::span<const Frame> frames,
                                CudaStream after = {});

/// Gives them back, and waits for the stream. CUDA may use them once this returns.
CLFRAME_API void hand_to_cuda(const Stream& stream, std::span<const Frame> frames);

} // namespace clframe::cuda
