#include <clframe/tensor.hpp>

#include "format/geometry.hpp"
#include "format/rules.hpp"
#include "frame/placement.hpp"
#include "launch/blocking.hpp"
#include "plan/color/light.hpp"
#include "plan/resample/tensor.hpp"
#include "runtime/buffer.hpp"
#include "util/text.hpp"

#include <list>

namespace clframe {
namespace {

using namespace detail;

Rect whole(const FrameDesc& desc) {
    return {0, 0, desc.width, desc.height};
}

struct ToTensor {
    /// A call may have hundreds of cameras.
    static constexpr std::size_t cached_plans = 256;

    TensorDesc slot;
    TensorOptions options;

    void check(const Geometry& geometry) const {
        check_tensor_source(geometry.source, geometry.box.value_or(whole(geometry.source)),
                            options);
    }

    [[nodiscard]] Plan plan(const Geometry& geometry, const Conditions& conditions) const {
        return plan_tensor(geometry, slot, options, conditions);
    }

    friend bool operator==(const ToTensor& a, const ToTensor& b) {
        return a.slot == b.slot && equal_plans(a.options, b.options);
    }
};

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

/// The tensor with a picture for each slot and, in NCHW, a plane for each channel.
Operand slots_of(const Tensor& tensor) {
    Operand operand{tensor.storage()};
    const Operand::Plane first = operand.planes[0];
    operand.plane_count = tensor.desc().layout == TensorLayout::nchw ? 3 : 1;
    for (std::size_t plane = 0; plane < operand.plane_count; ++plane) {
        PlaneLayout& layout = (operand.planes[plane] = first).layout;
        layout.offset_bytes += plane * layout.picture_stride_bytes;
        layout.picture_stride_bytes *= operand.plane_count;
    }
    return operand;
}

bool are_copies(const Frame& a, const Frame& b) {
    return identical(a.desc(), b.desc()) &&
           std::ranges::equal(Access::planes(a), Access::planes(b), [](auto& one, auto& other) {
               return one.buffer == other.buffer && one.layout == other.layout;
           });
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

/// Checks a call's items, and makes those that run. What boxes of one frame share is done once.
class ItemMaker {
public:
    ItemMaker(const Stream& stream, const Tensor& tensor, const TensorOptions& options,
              std::size_t count)
        : stream_{stream}, tensor_{tensor}, options_{options},
          slot_{tensor.storage().desc().with_count(1)}, slots_{slots_of(tensor)} {
        items.reserve(count);
        boxes_.reserve(count);
        placements.reserve(count);
    }

    void add(const TensorItem& given) {
        const Frame* frame = &given.frame;
        Rect rect = given.box.value_or(whole(frame->desc()));
        if (latest_ == nullptr || !are_copies(*latest_, *frame)) {
            check_readable(stream_, *frame, "source");
            check_tensor_source(frame->desc(), rect, options_);
            check_apart(*frame, tensor_.storage());
            latest_ = frame;
            maker_.reset();
            values_ = std::make_shared<const Values>(
                light_values(frame->desc(), slot_colors(options_), options_.light));
        }
        check_crop(frame->desc(), rect);
        const int count = frame->desc().count;
        const Placement placement = place(rect, tensor_.desc(), options_.fit);
        placements.insert(placements.end(), to_size(count), placement);
        frame = has_bit_fields(format_info(frame->desc().format))
                    ? &views_.emplace_back(view_around(*frame, rect))
                    : latest_;

        Item& item = items.emplace_back();
        item.operands[destination_frame] = slots_;
        item.operands[source_frame] = Operand{*frame};
        item.count = count;
        item.geometry = {slot_, frame->desc().with_count(1)};
        item.geometry.source.peak_nits.reset();
        item.values = values_;
        for (Operand::Plane& plane : slots_.planes) {
            plane.layout.offset_bytes += to_size(count) * plane.layout.picture_stride_bytes;
        }
        if (given.box) {
            add_box(item, rect, placement.content);
        }
    }

    std::vector<Item> items;
    std::vector<Placement> placements;

private:
    void add_box(Item& item, const Rect& rect, const Rect& content) {
        if (!maker_) {
            maker_.emplace(item.geometry.source, slot_, as_resize(options_));
        }
        // In linear light a first pass makes each box a frame of its own.
        const std::optional<Box> box =
            options_.light.linear_light ? std::nullopt : maker_->box(rect, content);
        if (box) {
            item.box = &boxes_.emplace_back(*box);
            item.geometry.any_box = true;
        } else {
            item.geometry.box = rect;
        }
    }

    const Stream& stream_;
    const Tensor& tensor_;
    const TensorOptions& options_;
    FrameDesc slot_;
    Operand slots_; ///< From the next item's on.
    const Frame* latest_ = nullptr;
    std::shared_ptr<const Values> values_; ///< Those of the latest frame.
    std::optional<BoxMaker> maker_;
    std::vector<Box> boxes_; ///< It never grows beyond what it has reserved.
    std::list<Frame> views_;
};

} // namespace

TensorCall to_tensor(const Stream& stream, std::span<const TensorItem> items,
                     const Tensor& destination, const TensorOptions& options) {
    check_writable(stream, destination.storage());
    check_tensor_options(destination.desc(), options);
    check_room(items, destination);
    ItemMaker made{stream, destination, options, items.size()};
    try {
        for (const TensorItem& item : items) {
            made.add(item);
        }
    } catch (const InvalidArgument& error) {
        refuse("item ", made.items.size(), ": ", error.what());
    }
    ToTensor operation{destination.desc(), options};
    operation.slot.count = 1;
    return {run_items(stream, operation, made.items, true), std::move(made.placements)};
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
    check_tensor_options(destination, options);
    check_tensor_source(source.desc, whole(source.desc), options);
    check_counts(source.desc, storage.with_count(destination.count));
    check_allocation(context, std::max(source.desc.packed_bytes(), storage.packed_bytes()));

    BlockingStream blocking{context};
    const Tensor tensor{blocking.result(storage)};
    TensorCall call = to_tensor(blocking.stream(), blocking.source(source), tensor, options);
    const Result result = blocking.finish(tensor.storage(), call.done);
    return {result.picture, std::move(call.placements), result.timing};
}

} // namespace clframe
