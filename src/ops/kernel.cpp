#include <clframe/kernel.hpp>

#include "format/geometry.hpp"
#include "frame/images.hpp"
#include "ops/kernel_arguments.hpp"
#include "plan/color/matrix.hpp"
#include "plan/color/primaries.hpp"
#include "util/text.hpp"

#include <map>

namespace clframe {
namespace {

using namespace detail;

/// Each wrapping of an image has its own copy, and the one written back last would win.
void check_wrapped_once(std::span<const Frame* const> frames) {
    std::map<cl_mem, const RawBuffer*> copies;
    for (const Frame* frame : frames) {
        for (std::size_t plane = 0; has_images(*frame) && plane < plane_count(frame->desc());
             ++plane) {
            const RawBuffer* own = Access::planes(*frame)[plane].buffer.get();
            if (copies.emplace(own->object(), own).first->second != own) {
                refuse("two arguments wrap one image; pass the same frame, or views of it");
            }
        }
    }
}

/// With the group that the kernel's attribute asks for, if it has one.
LaunchSize checked_size(LaunchSize size, const BuiltKernel& kernel, const Device& device) {
    if (const auto [x, y, z] = kernel.required_group; x != 0) {
        if (size.group &&
            !std::ranges::equal(*size.group, kernel.required_group, std::equal_to{})) {
            refuse(kernel.name, " requires groups of ", x, 'x', y, 'x', z, " work-items");
        }
        size.group = {x, y, z};
    }
    std::size_t group_items = 1;
    for (std::size_t axis = 0; axis < size.items.size(); ++axis) {
        // A negative count has become a huge one.
        const auto items = static_cast<std::ptrdiff_t>(size.items[axis]);
        const auto group =
            static_cast<std::ptrdiff_t>(size.group ? (*size.group)[axis] : LaunchSize::Count{});
        if (items <= 0 || group <= 0 || items % group != 0) {
            refuse("dimension ", axis, ": ", items, " items are not a positive multiple of ",
                   group);
        }
        if (const std::size_t most = device.max_work_item_sizes.at(axis); to_size(group) > most) {
            refuse("dimension ", axis, ": a group has up to ", most, " work-items, and not ",
                   group);
        }
        group_items *= to_size(group);
    }
    if (group_items > kernel.max_group_size) {
        refuse("a group of ", kernel.name, " has up to ", kernel.max_group_size,
               " work-items on this device, and not ", group_items);
    }
    return size;
}

} // namespace

Event launch(const Stream& stream, const Kernel& kernel, const LaunchSize& size,
             const std::vector<KernelArgument>& arguments) {
    const TracedCall call{stream, "launch"};
    OwnKernel& own = Access::state(kernel);
    if (own.context() != stream.context()) {
        refuse("the kernel belongs to another context than the stream");
    }
    const KernelArguments matched{stream, own.general(), arguments};
    check_wrapped_once(matched.frames);
    const KernelPtr built = own.for_forms(matched.forms);
    const LaunchSize checked = checked_size(size, *built, stream.context().device());
    if (std::ranges::any_of(matched.frames, [](const Frame* frame) {
            return Access::planes(*frame)[0].buffer->is_rehearsed;
        })) {
        return stream.mark();
    }
    Submission submission{stream};
    for (const Frame* frame : matched.frames) {
        load_images(submission, *frame);
    }
    submission.launch(*built, checked, [&](ArgumentList& list) { matched.add_to(list); });
    for (const Frame* frame : matched.frames) {
        if (Access::planes(*frame)[0].buffer->writable) {
            store_images(submission, *frame);
        }
    }
    return submission.finish();
}

KernelMatrix matrix_between(const FrameDesc& source, const FrameDesc& destination) {
    validate(source);
    validate(destination);
    KernelMatrix made{};
    std::ranges::transform(color_matrix(source, destination), made.begin(),
                           [](const ColorRow& row) {
                               const auto [a, b, c, d] = row.gains;
                               const auto single = [](auto... each) {
                                   return std::array{static_cast<float>(each)...};
                               };
                               return single(a, b, c, d, row.offset);
                           });
    return made;
}

KernelMatrix matrix_between(Primaries source, Primaries destination) {
    for (const Primaries own : {source, destination}) {
        if (to_string(own) == to_string(Primaries::unspecified)) {
            refuse("a matrix between primaries needs both to be specified");
        }
    }
    const Square between = between_primaries(source, destination);
    KernelMatrix made{};
    for (std::size_t i = 0; i < 9; ++i) {
        made[i / 3][i % 3] = static_cast<float>(between[i / 3][i % 3]);
    }
    made[3][3] = 1;
    return made;
}

} // namespace clframe
