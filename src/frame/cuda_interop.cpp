#include <clframe/interop/cuda.hpp>

#include "format/geometry.hpp"
#include "format/rules.hpp"
#include "frame/placement.hpp"
#include "runtime/context_state.hpp"
#include "runtime/cuda_driver.hpp"
#include "runtime/queue/submission.hpp"
#include "util/integers.hpp"
#include "util/text.hpp"
#include <clframe/staging.hpp>

namespace clframe::cuda {
namespace {

using namespace detail;

/// What the latest Staging of a context has left.
struct KeptMemory {
    std::mutex mutex;
    BufferPtr buffer;

    static BufferPtr exchange(const Context& context, BufferPtr next) {
        auto& kept = Access::state(context).attachment<KeptMemory>();
        const std::lock_guard lock{kept.mutex};
        return std::exchange(kept.buffer, std::move(next));
    }
};

void check_shared(const Frame& frame) {
    if (!is_shared(frame)) {
        refuse("the frame ", to_string(frame.desc()), " did not come from cuda::allocate");
    }
}

void check_surface(const Surface& own, const FrameDesc& frame) {
    validate(own.desc);
    check_same_pictures(own.desc, frame, {"surface", "frame"});
    for (std::size_t index = 0; index < plane_count(own.desc); ++index) {
        const Plane& plane = own.planes[index];
        if (plane.data == nullptr) {
            refuse("plane ", index, ": the pointer is null");
        }
        check_plane_spacing(own.desc, index, plane.pitch_bytes, plane.picture_stride_bytes);
    }
}

/// Takes in `next` if its rows go on from the copy's on both sides.
bool absorb(CudaCopy& copy, const CudaCopy& next) {
    const auto leads_to = [&](CudaRows own, CudaRows other) {
        return own.pitch_bytes == other.pitch_bytes &&
               own.address + copy.rows * own.pitch_bytes == other.address;
    };
    const bool follows = next.row_bytes == copy.row_bytes && leads_to(copy.from, next.from) &&
                         leads_to(copy.to, next.to);
    copy.rows += follows ? next.rows : 0;
    return follows;
}

CudaRows rows_of(const Plane& plane, int picture) {
    return {reinterpret_cast<std::uintptr_t>(plane.data) +
                to_size(picture) * plane.picture_stride_bytes,
            plane.pitch_bytes};
}

/// A copy may not span two surfaces, even if they lie side by side.
void add_copies(std::vector<CudaCopy>& copies, const Surface& from, const Surface& to) {
    const std::size_t first = copies.size();
    for (int picture = 0; picture < from.desc.count; ++picture) {
        for (std::size_t index = 0; index < plane_count(from.desc); ++index) {
            const PlaneSize size = plane_size(from.desc, index);
            const CudaCopy copy{rows_of(from.planes[index], picture),
                                rows_of(to.planes[index], picture), size.row_bytes,
                                to_size(size.rows)};
            if (copies.size() == first || !absorb(copies.back(), copy)) {
                copies.push_back(copy);
            }
        }
    }
}

void copy_surfaces(std::span<const Surface> surfaces, std::span<const Frame> frames, bool is_in,
                   CudaStream stream) {
    if (surfaces.size() != frames.size()) {
        refuse("there are ", surfaces.size(), " surface(s) and ", frames.size(), " frame(s)");
    }
    std::vector<CudaCopy> copies;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        try {
            const Surface shared = surface(frames[i]);
            check_surface(surfaces[i], shared.desc);
            add_copies(copies, is_in ? surfaces[i] : shared, is_in ? shared : surfaces[i]);
        } catch (const InvalidArgument& error) {
            refuse("surface ", i, ": ", error.what());
        }
    }
    if (!frames.empty()) {
        const CudaDriver::Current cuda{CudaDriver::of(frames[0].context())};
        if (!stream) {
            cuda.synchronize({});
        }
        cuda.copy(copies, stream.value_or(nullptr));
    }
}

/// A view for each surface, in turn.
std::vector<Frame> parts_of(const Frame& frame, std::span<const Surface> surfaces) {
    std::vector<Frame> parts;
    parts.reserve(surfaces.size());
    int first = 0;
    for (const Surface& own : surfaces) {
        first += parts.emplace_back(frame.pictures(first, own.desc.count)).desc().count;
    }
    return parts;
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

Staging::Staging(const Context& context, std::span<const FrameDesc> descs) {
    if (descs.empty()) {
        refuse("descs is empty, and a staging needs at least one");
    }
    constexpr std::size_t alignment_bytes = 256; // That of cudaMalloc.
    std::vector<std::size_t> offsets{0};
    for (const FrameDesc& desc : descs) {
        validate(desc);
        offsets.push_back(offsets.back() + round_up(desc.packed_bytes(), alignment_bytes));
    }
    buffer_ = KeptMemory::exchange(context, nullptr);
    if (!buffer_ || buffer_->size_bytes < offsets.back()) {
        buffer_.reset();
        buffer_ = CudaDriver::of(context).allocate(context, offsets.back());
    }
    for (const FrameDesc& desc : descs) {
        frames_.push_back(packed_frame(context, desc, buffer_, offsets[frames_.size()]));
    }
}

void Staging::finish() {
    if (buffer_ && buffer_->size_bytes <= clframe::Staging::most_kept_bytes) {
        KeptMemory::exchange(frames_[0].context(), std::move(buffer_));
    }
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

void copy_in(std::span<const Surface> sources, std::span<const Frame> destinations,
             CudaStream stream) {
    copy_surfaces(sources, destinations, true, stream);
}

void copy_in(std::span<const Surface> sources, const Frame& destination, CudaStream stream) {
    copy_in(sources, parts_of(destination, sources), stream);
}

void copy_out(std::span<const Frame> sources, std::span<const Surface> destinations,
              CudaStream stream) {
    copy_surfaces(destinations, sources, false, stream);
}

void copy_out(const Frame& source, std::span<const Surface> destinations, CudaStream stream) {
    copy_out(parts_of(source, destinations), destinations, stream);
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
