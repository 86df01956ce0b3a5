#include "operands.hpp"

#include <nanobind/ndarray.h>

namespace clframe::python {
namespace {

template <typename Make>
DeviceFrame new_frame(const Make& make, std::optional<View> borrowed = {}) {
    return {std::make_shared<Uses>(std::move(borrowed)), make_held(make)};
}

template <typename Make>
DeviceFrame view_of(const DeviceFrame& whole, const Make& make) {
    return {whole.uses, make_held([&] { return make(*whole.frame); })};
}

using CudaArray = nb::ndarray<nb::device::cuda>;

/// For DLPack.
CudaArray exported(const DeviceFrame& frame, const std::vector<std::size_t>& shape) {
    const cuda::Surface surface = cuda::surface(*frame.frame);
    const HostView packed =
        HostView::packed(surface.desc, surface.planes[0].data, surface.desc.packed_bytes());
    if (!std::ranges::equal(surface.planes, packed.planes, [](const auto& own, const auto& other) {
            return own.data == other.data && std::cmp_equal(own.pitch_bytes, other.pitch_bytes) &&
                   std::cmp_equal(own.picture_stride_bytes, other.picture_stride_bytes);
        })) {
        throw nb::buffer_error(
            "a crop, a plane or a field cannot be exported; export the whole, and slice that");
    }
    using Code = nb::dlpack::dtype_code;
    const SampleType sample = format_info(frame.frame->desc().format).sample;
    const std::string_view dtype = dtype_of(sample);
    const Code code = dtype.starts_with("float")
                          ? Code::Float
                          : (dtype.starts_with("int") ? Code::Int : Code::UInt);
    return {
        surface.planes[0].data,
        shape.size(),
        shape.data(),
        nb::cast(frame, nb::rv_policy::copy),
        nullptr,
        {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * sample_bytes(sample)), 1},
        nb::device::cuda::value,
        cuda::device_number(frame.frame->context())};
}

void bind_frames(nb::module_& module) {
    using ContextHandle = Handle<Context>;
    nb::class_<DeviceFrame>(module, "Frame")
        .def_static("allocate",
                    [](const ContextHandle& context, nb::handle given, bool is_shared) {
                        const auto desc = value_of<FrameDesc>(given, "desc");
                        return new_frame([&] {
                            return is_shared ? cuda::allocate(*context.value, desc)
                                             : Frame{*context.value, desc};
                        });
                    })
        .def_static(
            "borrow",
            [](const ContextHandle& context, const View& memory) {
                if (!memory.is_writable || memory.cuda_device) {
                    throw InvalidArgument{"a frame can borrow only writable memory of the host"};
                }
                return new_frame([&] { return Frame::borrow(*context.value, memory.pixels); },
                                 memory);
            })
        .def("desc", [](const DeviceFrame& own) { return members_of(own.frame->desc()); })
        .def("is_shared", [](const DeviceFrame& own) { return cuda::is_shared(*own.frame); })
        .def("pictures",
             [](const DeviceFrame& own, int first, int count) {
                 return view_of(own, [&](const Frame& all) { return all.pictures(first, count); });
             })
        .def("crop",
             [](const DeviceFrame& own, nb::handle given) {
                 const auto rect = value_of<Rect>(given, "rect");
                 return view_of(own, [&](const Frame& all) { return all.crop(rect); });
             })
        .def("plane",
             [](const DeviceFrame& own, int index) {
                 return view_of(own, [&](const Frame& all) { return all.plane(index); });
             })
        .def("field",
             [](const DeviceFrame& own, std::string_view name) {
                 return view_of(own,
                                [&](const Frame& all) { return all.field(parse_field(name)); });
             })
        .def("retagged",
             [](const DeviceFrame& own, nb::handle given) {
                 const auto desc = value_of<FrameDesc>(given, "desc");
                 return view_of(own, [&](const Frame& all) { return all.retagged(desc); });
             })
        .def("event",
             [](const DeviceFrame& own) {
                 const auto latest = own.uses->latest();
                 return latest ? std::optional{Handle<const Completion>{latest}} : std::nullopt;
             })
        .def("export", exported, nb::rv_policy::reference);

    module.def(
        "pinned",
        [](const ContextHandle& context, nb::handle given) {
            const auto desc = value_of<FrameDesc>(given, "desc");
            const Handle<HostFrame> memory{
                make_held([&] { return HostFrame::pinned(*context.value, desc); })};
            const std::span<std::byte> bytes = memory.value->bytes();
            return nb::ndarray<nb::numpy, std::uint8_t>{
                bytes.data(), {bytes.size()}, nb::cast(memory, nb::rv_policy::copy)};
        },
        nb::rv_policy::reference);
}

} // namespace

Uses::~Uses() {
    if (borrowed_ && Unlocked::is_allowed()) {
        const Unlocked unlocked;
        for (const Use& use : uses_) {
            try {
                use.completion->event.wait();
            } catch (const Error&) {
                // Work that has failed has ended too.
            }
        }
    } else if (borrowed_) {
        // The device may still use the memory, so it is never given back.
        (void)std::make_unique<View>(*borrowed_).release();
    }
}

std::vector<Uses::Use> Uses::order_before(const Stream& stream) const {
    std::unique_lock lock{mutex_};
    if (has_expired_) {
        throw InvalidArgument{
            "a pipeline has taken this frame back; use it only inside the work function"};
    }
    std::vector<Use> earlier = uses_;
    lock.unlock();
    for (const Use& use : earlier) {
        if (use.stream != stream.id() && !use.completion->event.ready()) {
            stream.wait(use.completion->event);
        }
    }
    return earlier;
}

void Uses::replace(const std::vector<Use>& earlier, const Stream& stream,
                   std::shared_ptr<const Completion> completion) {
    const std::lock_guard lock{mutex_};
    std::erase_if(uses_, [&](const Use& use) {
        return use.completion == completion ||
               std::ranges::count(earlier, use.completion, &Use::completion) != 0;
    });
    uses_.push_back({stream.id(), std::move(completion)});
}

std::shared_ptr<const Completion> Uses::latest() const {
    const std::lock_guard lock{mutex_};
    return uses_.empty() ? nullptr : uses_.back().completion;
}

void Uses::expire() {
    const std::lock_guard lock{mutex_};
    has_expired_ = true;
}

void bind_operands(nb::module_& module) {
    const nb::class_<Handle<HostFrame>> host_memory{module, "HostMemory"};
    bind_frames(module);
}

} // namespace clframe::python
