#include "ops/tensor_step.hpp"
#include "plan/tensor_plan.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace clframe {
namespace {

using namespace detail;

Rect whole(const FrameDesc& desc) {
    return {0, 0, desc.width, desc.height};
}

void check_item(const Stream& stream, const SlottedItem& item, std::size_t index,
                const Tensor& destination) {
    try {
        check_readable(stream, *item.frame, "source");
        check_tensor_source(item.frame->desc(), item.box);
        check_apart(*item.frame, destination.storage());
    } catch (const InvalidArgument& error) {
        refuse("item ", index, ": ", error.what());
    }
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

} // namespace

TensorCall to_tensor(const Stream& stream, std::span<const TensorItem> items,
                     const Tensor& destination, const TensorOptions& options) {
    check_writable(stream, destination.storage());
    check_tensor_options(destination.desc(), options);
    check_room(items, destination);

    TensorCall call;
    std::vector<std::vector<SlottedItem>> launches;
    for (std::size_t index = 0; index < items.size(); ++index) {
        const Frame& frame = items[index].frame;
        const SlottedItem item{&frame, items[index].box.value_or(whole(frame.desc())),
                               static_cast<int>(call.placements.size())};
        check_item(stream, item, index, destination);
        call.placements.insert(call.placements.end(), to_size(frame.desc().count),
                               place(item.box, destination.desc(), options.fit));
        const auto shared = std::ranges::find_if(
            launches, [&](const auto& launch) { return share_launch(*launch[0].frame, frame); });
        (shared != launches.end() ? *shared : launches.emplace_back()).push_back(item);
    }

    std::vector<Step> steps;
    steps.reserve(launches.size());
    for (const std::vector<SlottedItem>& launch : launches) {
        steps.push_back(tensor_step(stream, launch, destination, options));
    }
    call.done = submit(stream, steps);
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
    const Stream stream{context};
    const Tensor tensor{context, destination};
    TensorCall call = to_tensor(stream, uploaded(stream, source), tensor, options);
    const Result result = downloaded(stream, tensor.storage(), call.done);
    return {result.picture, std::move(call.placements), result.timing};
}

} // namespace clframe
