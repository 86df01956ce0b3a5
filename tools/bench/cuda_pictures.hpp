#pragma once

// CUDA memory and calls, for the NPP peer.

#include <clframe/host_frame.hpp>

#include <cuda_runtime_api.h>
#include <nppdefs.h>

#include <fmt/format.h>

#include <stdexcept>
#include <vector>

namespace bench {

inline void check(cudaError_t status) {
    if (status != cudaSuccess) {
        throw std::runtime_error{fmt::format("CUDA: {}", cudaGetErrorString(status))};
    }
}

inline void check(NppStatus status) {
    if (status < NPP_SUCCESS) {
        throw std::runtime_error{fmt::format("NPP: status {}", static_cast<int>(status))};
    }
}

inline std::shared_ptr<void> cuda_memory(std::size_t bytes) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes));
    check(cudaMemset(memory, 0, bytes));
    return {memory, cudaFree};
}

/// For the default stream of the first device.
inline NppStreamContext npp_context() {
    const auto attribute = [](cudaDeviceAttr name) {
        int value = 0;
        check(cudaDeviceGetAttribute(&value, name, 0));
        return value;
    };
    return {nullptr,
            0,
            attribute(cudaDevAttrMultiProcessorCount),
            attribute(cudaDevAttrMaxThreadsPerMultiProcessor),
            attribute(cudaDevAttrMaxThreadsPerBlock),
            static_cast<std::size_t>(attribute(cudaDevAttrMaxSharedMemoryPerBlock)),
            attribute(cudaDevAttrComputeCapabilityMajor),
            attribute(cudaDevAttrComputeCapabilityMinor),
            0,
            0};
}

/// Each plane of all pictures is one tall image with no padding, so that a function that knows
/// nothing of batches can do many pictures in one call.
class CudaPictures {
public:
    CudaPictures(const clframe::FrameDesc& desc, int pictures) : desc_{desc}, pictures_{pictures} {
        for (int plane = 0; plane < planes(); ++plane) {
            memory_.push_back(cuda_memory(plane_bytes(plane) * static_cast<std::size_t>(pictures)));
        }
    }

    [[nodiscard]] int planes() const { return format_info(desc_.format).plane_count; }
    [[nodiscard]] int pictures() const { return pictures_; }
    [[nodiscard]] int pitch(int plane) const {
        return static_cast<int>(desc_.plane_size(plane).row_bytes);
    }

    /// In pixels of `pixel_bytes`, for `count` pictures.
    [[nodiscard]] NppiSize size(int plane, int pixel_bytes, int count = 1) const {
        return {pitch(plane) / pixel_bytes, desc_.plane_size(plane).rows * count};
    }

    template <typename Sample = Npp8u>
    [[nodiscard]] Sample* at(int plane, int picture) const {
        return static_cast<Sample*>(memory_.at(static_cast<std::size_t>(plane)).get()) +
               plane_bytes(plane) / sizeof(Sample) * static_cast<std::size_t>(picture);
    }

    void write(int picture, const clframe::HostView& view) const {
        for (int plane = 0; plane < planes(); ++plane) {
            check(cudaMemcpy(at(plane, picture),
                             view.planes.at(static_cast<std::size_t>(plane)).data,
                             plane_bytes(plane), cudaMemcpyHostToDevice));
        }
    }

    [[nodiscard]] clframe::HostFrame read(int picture) const {
        clframe::HostFrame frame{desc_};
        for (int plane = 0; plane < planes(); ++plane) {
            check(cudaMemcpy(frame.view().planes.at(static_cast<std::size_t>(plane)).data,
                             at(plane, picture), plane_bytes(plane), cudaMemcpyDeviceToHost));
        }
        return frame;
    }

private:
    [[nodiscard]] std::size_t plane_bytes(int plane) const {
        const clframe::PlaneSize size = desc_.plane_size(plane);
        return size.row_bytes * static_cast<std::size_t>(size.rows * desc_.count);
    }

    clframe::FrameDesc desc_;
    int pictures_;
    std::vector<std::shared_ptr<void>> memory_;
};

} // namespace bench
