#pragma once

#include "runtime/buffer.hpp"

#include <optional>
#include <span>

struct CUstream_st;

namespace clframe::detail {

/// Rows in CUDA's memory.
struct CudaRows {
    std::uint64_t address;
    std::size_t pitch_bytes;
};

struct CudaCopy {
    CudaRows from;
    CudaRows to;
    std::size_t row_bytes;
    std::size_t rows;
};

/// CUDA's driver for a context's device, and OpenCL's calls for memory that it exports.
class CudaDriver : public std::enable_shared_from_this<CudaDriver> {
public:
    /// The context's own. Throws DeviceNotFound if it cannot have one.
    static const CudaDriver& of(const Context& context);

    explicit CudaDriver(const Context& context);
    CudaDriver(const CudaDriver&) = delete;
    CudaDriver& operator=(const CudaDriver&) = delete;
    ~CudaDriver();

    [[nodiscard]] int device() const { return device_; }

    /// A buffer with a `cuda_address`.
    [[nodiscard]] BufferPtr allocate(const Context& context, std::size_t size_bytes) const;

    /// OpenCL's side of a hand-over.
    cl_int enqueue_hand_over(bool to_opencl, cl_command_queue queue,
                             const std::vector<cl_mem>& buffers, cl_event* done) const;

    /// Gives the thread a CUDA context of the device for as long as it lives.
    class Current {
    public:
        explicit Current(const CudaDriver& driver);
        Current(const Current&) = delete;
        Current& operator=(const Current&) = delete;
        ~Current();

        /// For one stream, or for all.
        void synchronize(std::optional<CUstream_st*> stream) const;
        void copy(std::span<const CudaCopy> copies, CUstream_st* stream) const;

    private:
        const CudaDriver& driver_;
        bool is_pushed_ = false;
    };

private:
    struct Functions;
    class Mapped;

    std::unique_ptr<const Functions> calls_;
    int device_ = 0;
    void* primary_context_ = nullptr;
};

} // namespace clframe::detail
