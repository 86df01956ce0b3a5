#pragma once

#include <clframe/pipeline.hpp>

#include <deque>

namespace clframe::detail {

/// One device's share of a Pipeline: its streams, and the memory of its frames in flight.
class DeviceRing {
public:
    /// Memory on the host, and its counterpart on the device.
    struct Side {
        HostFrame host;
        HostView view; ///< Of `host`; its transfers do not wait.
        Frame frame;
    };

    struct Slot {
        Side source;
        Side destination;
    };

    DeviceRing(const Context& context, std::size_t index, const FrameDesc& source,
               const FrameDesc& destination, const PipelineOptions& options);

    /// The slot of the device's `turn`th frame. It is allocated on first use, so that a single
    /// picture does not pay for a whole ring.
    Slot& slot(std::uint64_t turn);

    /// Enqueues a frame's upload, work and download.
    [[nodiscard]] PipelineOutput start(std::uint64_t number, const Slot& slot,
                                       const ConstHostView& picture,
                                       const Pipeline::Work& work) const;

    /// Waits for the device, whatever its errors.
    void drain() const noexcept;

private:
    std::size_t index_;
    FrameDesc source_;
    FrameDesc destination_;
    std::size_t depth_;
    std::deque<Slot> slots_;
    Stream uploads_;
    Stream operations_;
    Stream downloads_;
};

} // namespace clframe::detail
