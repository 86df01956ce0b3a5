#pragma once

#include "runtime/cuda/driver.hpp"
#include "runtime/queue/queue.hpp"

namespace clframe::detail {

class CudaQueue final : public Queue, public std::enable_shared_from_this<CudaQueue> {
public:
    /// Makes a stream of its own.
    CudaQueue(std::shared_ptr<CudaDriver> driver, bool timed);

    /// Throws InvalidArgument for a stream of another context.
    CudaQueue(std::shared_ptr<CudaDriver> driver, bool timed, CUstream_st* adopted);

    ~CudaQueue() override;

    void launch(Commands& commands, BuiltKernel& kernel, const LaunchSize& size,
                const AddArguments& add_arguments, bool may_be_last) override;
    void copy(Commands& commands, const RowTransfer& rows) override;
    [[nodiscard]] MarkerPtr mark() override;
    [[nodiscard]] bool can_wait_for(const Marker& marker) const override;
    void wait_for(const Marker& marker) override;
    [[nodiscard]] std::byte* map(const RawBuffer& buffer, std::size_t begin, std::size_t end,
                                 bool writes) override;
    void unmap(const RawBuffer& buffer, std::size_t begin, std::size_t end, bool writes,
               std::byte* data) override;
    void flush() override {}
    void finish() override;

    [[nodiscard]] CUstream_st* handle() const { return handle_; }

    /// The buffer's address, for work on this queue. It is 0 for null.
    CudaAddress use(const RawBuffer* buffer);

    const std::uint64_t number; ///< No other queue of the driver has had it, and it is not 0.

private:
    /// A command has no times of its own, so a timed call starts with a marker.
    void start(Commands& commands);

    std::shared_ptr<CudaDriver> driver_;
    CUstream_st* handle_ = nullptr;
    bool is_own_ = false;
};

/// Null for a marker of OpenCL's.
CUevent_st* event_of(const Marker& marker);

} // namespace clframe::detail
