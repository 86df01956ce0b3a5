// Giving a frame to another library.

#include <clframe/interop/cuda.hpp>

#include "dlpack.hpp"
#include "frames.hpp"

#include <nanobind/ndarray.h>

namespace clframe::python {

namespace {

constinit const Imported owner_of{"clframe._cuda", "owner_of"};

/// In bytes.
Sides strides_of(const cuda::Surface& surface, const ArrayType& array) {
    const FrameDesc& desc = surface.desc;
    Sides strides;
    for (std::size_t axis = 0; axis < array.shape.size(); ++axis) {
        strides.push_back(array.dense_stride(axis));
    }
    const cuda::Surface packed =
        cuda::Surface::of(HostView::packed(desc, surface.planes[0].data, desc.packed_bytes()));
    if (std::ranges::equal(surface.planes, packed.planes, [&](const auto& own, const auto& other) {
            return own.data == other.data && own.pitch_bytes == other.pitch_bytes &&
                   (desc.count == 1 || own.picture_stride_bytes == other.picture_stride_bytes);
        })) {
        return strides;
    }
    const FormatInfo& info = format_info(desc.format);
    if (info.plane_count > 1) {
        throw nb::buffer_error("these planes are not one array; make the frame with cuda=True, or "
                               "export each plane()");
    }
    strides[0] = static_cast<std::ptrdiff_t>(surface.planes[0].picture_stride_bytes);
    strides[desc.count > 1 ? 1 : 0] = static_cast<std::ptrdiff_t>(surface.planes[0].pitch_bytes);
    return strides;
}

template <typename Device>
nb::object capsule_of(void* data, const ArrayType& array, const Sides& strides_bytes,
                      nb::handle owner, int device) {
    const std::string kind = array.dtype.substr(0, array.dtype.find_first_of("123456789"));
    const auto code = std::ranges::find(dlpack::kinds, kind) - dlpack::kinds.begin();
    const std::vector<std::size_t> sides{array.shape.begin(), array.shape.end()};
    std::vector<std::int64_t> strides{strides_bytes.begin(), strides_bytes.end()};
    for (std::int64_t& stride : strides) {
        stride /= array.item_bytes;
    }
    return nb::ndarray<Device>{
        data,
        sides.size(),
        sides.data(),
        owner,
        strides.data(),
        {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * array.item_bytes), 1},
        Device::value,
        device}
        .cast();
}

/// Makes the consumer's stream follow the calls on the frame, and later calls follow that stream.
cuda::Surface ordered_surface(const FrameObject& frame, nb::handle given) {
    // DLPack's numbers for no ordering, and for the stream that each thread has of its own.
    constexpr std::intptr_t unordered = -1;
    constexpr std::intptr_t per_thread = 2;
    std::intptr_t number = 0;
    if (!given.is_none() && !nb::try_cast(given, number)) {
        refuse_type("stream must be an integer, not {!r}", given);
    }
    if (const auto latest = frame.uses->latest(); latest && number == per_thread) {
        const Unlocked unlocked;
        latest->value->event.wait();
    }
    const std::intptr_t handle = number == unordered || number == per_thread ? 0 : number;
    const StreamPtr stream =
        foreign_stream({nb::none(), frame.context}, std::bit_cast<CUstream_st*>(handle),
                       handle > 1 ? owner_of(handle) : nb::none());
    add_once(frame.uses->consumers, stream);
    const Unlocked unlocked;
    (void)frame.uses->order_before(*stream);
    return cuda::surface(*frame.frame, *stream);
}

} // namespace

std::tuple<int, int> dlpack_device(const FrameObject& frame) {
    const Context& context = frame.frame->context();
    return context.launcher() == Launcher::cuda
               ? std::tuple<int, int>{dlpack::cuda, cuda::device_number(context)}
               : std::tuple<int, int>{dlpack::cpu, 0};
}

nb::object exported(const FrameObject& frame, ArrayType array, nb::handle stream) {
    const cuda::Surface surface = ordered_surface(frame, stream);
    Sides strides = strides_of(surface, array);
    frame.form.show(array, strides, frame.named.count);
    return capsule_of<nb::device::cuda>(surface.planes[0].data, array, strides,
                                        nb::cast(frame, nb::rv_policy::copy),
                                        std::get<1>(dlpack_device(frame)));
}

nb::object exported_as(nb::handle array, const std::string& dtype) {
    Memory memory{array, "the array"};
    memory.dtype = dtype;
    return capsule_of<nb::device::cpu>(memory.data, memory, memory.strides_bytes, array, 0);
}

} // namespace clframe::python
