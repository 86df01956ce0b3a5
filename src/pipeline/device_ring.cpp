#include "pipeline/device_ring.hpp"

#include "runtime/queue/submission.hpp"
#include "util/integers.hpp"

namespace clframe::detail {
namespace {

DeviceRing::Side make_side(const Context& context, const FrameDesc& desc) {
    if (context.device().type != DeviceType::cpu) {
        const Frame frame{context, desc};
        const HostFrame host = HostFrame::pinned(context, desc);
        return {host, host.view(), frame};
    }
    // A CPU works in the host's memory. OpenCL allows a transfer between a buffer and the memory
    // that it borrows, and the driver then has nothing to copy.
    const HostFrame host{desc};
    HostView view = host.view();
    view.pinned = std::reinterpret_pointer_cast<const Pinned>(std::make_shared<HostFrame>(host));
    return {host, view, Frame::borrow(context, view)};
}

Event end_of_work(const Stream& stream) {
    Submission submission{stream};
    submission.mark();
    return submission.finish();
}

} // namespace

DeviceRing::DeviceRing(const Context& context, std::size_t index, const FrameDesc& source,
                       const FrameDesc& destination, const PipelineOptions& options)
    : index_{index}, source_{source},
      destination_{destination}, depth_{to_size(options.depth)}, uploads_{context, options.stream},
      operations_{context, options.stream}, downloads_{context, options.stream} {
    check_allocation(context, std::max(source.packed_bytes(), destination.packed_bytes()));
}

DeviceRing::Slot& DeviceRing::slot(std::uint64_t turn) {
    const auto index = static_cast<std::size_t>(turn % depth_);
    if (index == slots_.size()) {
        const Context& context = operations_.context();
        slots_.push_back({make_side(context, source_), make_side(context, destination_)});
    }
    return slots_[index];
}

PipelineOutput DeviceRing::start(std::uint64_t number, const Slot& slot,
                                 const ConstHostView& picture, const Pipeline::Work& work) const {
    const Event uploaded = upload(uploads_, picture, slot.source.frame);
    operations_.wait(uploaded);
    work({number, index_, operations_, slot.source.frame, slot.destination.frame});
    downloads_.wait(end_of_work(operations_));
    // An upload from the result has to wait, or it could outlast the delivery.
    ConstHostView result = slot.destination.view;
    result.pinned = nullptr;
    return {number, result, slot.destination.host.bytes(), uploaded,
            download(downloads_, slot.destination.frame, slot.destination.view)};
}

void DeviceRing::drain() const noexcept {
    for (const Stream* stream : {&uploads_, &operations_, &downloads_}) {
        Access::state(*stream).queue.finish();
    }
}

} // namespace clframe::detail
