#include <clframe/tensor.hpp>

#include "format/geometry.hpp"
#include "format/rules.hpp"
#include "frame/placement.hpp"
#include "launch/blocking.hpp"
#include "plan/resample/tensor.hpp"
#include "runtime/buffer.hpp"
#include "util/text.hpp"

#include <list>

namespace clframe {
namespace {

using namespace detail;

struct ToTensor {
    /// A call may have hundreds of boxes, and the next call the same.
    static constexpr std::size_t cached_plans = 256;

    TensorDesc slot;
    TensorOptions options;

    static void check(const Geometry& geometry) {
        check_tensor_source(geometry.source, geometry.box.value_or(Rect{}));
    }

    [[nodiscard]] Plan plan(const Geometry& geometry, const Conditions& conditions) const {
        return plan_tensor(geometry, slot, options, conditions);
    }

    friend bool operator==(const ToTensor&, const ToTensor&) = default;
};

Rect whole(const FrameDesc& desc) {
    return {0, 0, desc.width, desc.height};
}

void check_room(std::span<const TensorItem> items, const Tensor& destination) {
    std::int64_t pictures = 0;
    for (const TensorItem& item : items) {
        pictures += item.frame.desc().count;
    }
    if (pictures > destination.desc().count) {
        refuse("the items have ", pictures, " pictures, and the tensor only ",
               destination.desc().count, " slot(s)");
    }
}

/// The tensor from one slot on, with a picture for each slot and, in NCHW, a plane for each
/// channel.
Operand slots_from(const Tensor& tensor, std::size_t slot) {
    Operand operand{tensor.storage()};
    const Operand::Plane first = operand.planes[0];
    operand.plane_count = tensor.desc().layout == TensorLayout::nchw ? 3 : 1;
    for (std::size_t plane = 0; plane < operand.plane_count; ++plane) {
        PlaneLayout& layout = (operand.planes[plane] = first).layout;
        layout.offset_bytes += (slot * operand.plane_count + plane) * layout.picture_stride_bytes;
        layout.picture_stride_bytes *= operand.plane_count;
    }
    return operand;
}

/// Bit fields are unpacked before they are sampled, so each box gets a view that is little larger.
/// Moves `box` into the view.
Frame view_around(const Frame& frame, Rect& box) {
    constexpr int block_width = 48;
    const int left = box.x / block_width * block_width;
    const int right = std::min(round_up(box.x + box.width, block_width), frame.desc().width);
    const Rect around{left, box.y, right - left, box.height};
    box = {box.x - left, 0, box.width, box.height};
    return frame.crop(around);
}

} // namespace

TensorCall to_tensor(const Stream& stream, std::span<const TensorItem> items,
                     const Tensor& destination, const TensorOptions& options) {
    check_writable(stream, destination.storage());
    check_tensor_options(destination.desc(), options);
    check_room(items, destination);
    ToTensor operation{destination.desc(), options};
    operation.slot.count = 1;
    const FrameDesc slot = operation.slot.storage().with_count(1);

    TensorCall call;
    std::vector<Item> planned;
    planned.reserve(items.size());
    std::list<Frame> views;
    for (const TensorItem& item : items) {
        const Frame* frame = &item.frame;
        Rect box = item.box.value_or(whole(frame->desc()));
        try {
            check_readable(stream, *frame, "source");
            ToTensor::check({.destination = slot, .source = frame->desc(), .box = box});
            check_apart(*frame, destination.storage());
        } catch (const InvalidArgument& error) {
            refuse("item ", planned.size(), ": ", error.what());
        }
        const Operand slots = slots_from(destination, call.placements.size());
        const int count = frame->desc().count;
        call.placements.insert(call.placements.end(), to_size(count),
                               place(box, destination.desc(), options.fit));
        if (has_bit_fields(format_info(frame->desc().format))) {
            frame = &views.emplace_back(view_around(*frame, box));
        }
        planned.push_back(
            {{slots, Operand{*frame}},
             count,
             {.destination = slot, .source = frame->desc().with_count(1), .box = box}});
    }
    call.done = run_items(stream, operation, planned, true);
    return call;
}

TensorCall to_tensor(const Stream& stream, const Frame& source, const Tensor& destination,
                     const TensorOptions& options) {
    const TensorItem item{source};
    return to_tensor(stream, std::span{&item, 1}, destination, options);
}

TensorResult to_tensor(const Context& context, const ConstHostView& source,
                       const TensorDesc& destination, const TensorOptions& options) {
    const FrameDesc storage = destination.storage();
    check_host_view(source);
    check_tensor_source(source.desc, whole(source.desc));
    check_tensor_options(destination, options);
    check_counts(source.desc, storage.with_count(destination.count));
    check_allocation(context, std::max(source.desc.packed_bytes(), storage.packed_bytes()));

    BlockingStream blocking{context};
    const Tensor tensor{context, destination};
    TensorCall call = to_tensor(blocking.stream(), blocking.uploaded(source), tensor, options);
    const Result result = blocking.finish(tensor.storage(), call.done);
    return {result.picture, std::move(call.placements), result.timing};
}

} // namespace clframe
