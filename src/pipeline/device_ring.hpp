#pragma once

#include <clframe/pipeline.hpp>

#include <deque>
#include <map>

namespace clframe::detail {

/// One device's share of a Pipeline: its streams, and the memory of its frames in flight. Memory is
/// allocated on first use, so that a single picture does not pay for a whole ring.
class DeviceRing {
public:
    /// Memory on the host, and its counterpart on the device.
    struct Side {
        HostFrame host;
        HostView view; ///< Of `host`; its transfers do not wait.
        Frame frame;
        Event uploaded{};
    };

    /// The numbers of a frame, and of the first and the last of those around it.
    struct Numbers {
        std::uint64_t own;
        std::uint64_t first;
        std::uint64_t last;
    };

    DeviceRing(const Context& context, std::size_t index, std::span<const FrameDesc> destinations,
               const PipelineOptions& options);

    [[nodiscard]] const Context& context() const { return operations_.context(); }

    /// The memory for a frame. That of the frames before `first_needed` may be taken for it.
    Side& source(std::uint64_t number, const FrameDesc& desc, std::uint64_t first_needed);

    void upload(const ConstHostView& picture, Side& source) const;

    /// Those of the device's `turn`th frame, for each result in turn.
    std::span<const Side> destinations(std::uint64_t turn);

    /// Enqueues the work and the downloads of a frame. It and those around it have been uploaded.
    [[nodiscard]] std::vector<PipelineOutput> start(const Numbers& numbers, std::uint64_t turn,
                                                    const Pipeline::Work& work);

    /// Waits for the device, whatever its errors.
    void drain() const noexcept;

private:
    std::size_t index_;
    std::vector<FrameDesc> destination_descs_;
    std::size_t depth_;
    int results_;
    std::map<std::uint64_t, Side> sources_;
    std::deque<std::vector<Side>> destinations_;
    Stream uploads_;
    Stream operations_;
    Stream downloads_;
};

} // namespace clframe::detail
