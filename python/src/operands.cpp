#include "operands.hpp"

#include <nanobind/ndarray.h>

namespace clframe::python {
namespace {

/// The offsets of the lowest byte and of the end, for steps of any sign.
std::pair<double, double> extent(std::span<const std::ptrdiff_t> counts,
                                 std::span<const std::ptrdiff_t> steps, std::ptrdiff_t last_bytes) {
    std::pair<double, double> range{0, static_cast<double>(last_bytes)};
    for (std::size_t i = 0; i < counts.size(); ++i) {
        if (counts[i] == 0) {
            return {};
        }
        (steps[i] < 0 ? range.first : range.second) +=
            static_cast<double>(counts[i] - 1) * static_cast<double>(steps[i]);
    }
    return range;
}

void check_same_layout(const FrameDesc& old, const FrameDesc& desc) {
    if (desc.format != old.format || desc.width != old.width || desc.height != old.height ||
        desc.count != old.count) {
        throw InvalidArgument{"the pictures are " + to_string(old) + ", and not " +
                              to_string(desc)};
    }
}

/// An offset, a pitch and a picture stride for each plane.
using Spacing = std::vector<std::array<std::ptrdiff_t, 3>>;

/// There is one array for all planes, or one for each.
View make_view(const FrameDesc& desc, const nb::tuple& arrays, const Spacing& planes) {
    View view{{desc}, {}, true, {}};
    if (std::ssize(planes) != format_info(desc.format).plane_count) {
        throw InvalidArgument{to_string(desc) + " has another number of planes"};
    }
    std::optional<Memory> own;
    for (std::size_t index = 0; index < planes.size(); ++index) {
        if (index == 0 || arrays.size() > 1) {
            own.emplace(arrays.size() > index ? arrays[index] : nb::none());
        }
        const Memory& memory = own.value();
        const auto [offset, pitch, stride] = planes[index];
        const PlaneSize size = desc.plane_size(static_cast<int>(index));
        const auto [low, high] =
            extent(std::array<std::ptrdiff_t, 2>{size.rows, view.pixels.desc.count},
                   std::array{pitch, stride}, static_cast<std::ptrdiff_t>(size.row_bytes));
        const auto [lowest, highest] =
            extent(memory.shape, memory.strides_bytes, memory.item_bytes);
        if (static_cast<double>(offset) + low < lowest ||
            static_cast<double>(offset) + high > highest) {
            throw InvalidArgument{"plane " + std::to_string(index) + " reaches outside its array"};
        }
        if (index > 0 && memory.cuda_device != view.cuda_device) {
            throw InvalidArgument{"plane " + std::to_string(index) +
                                  " is not on the device of plane 0"};
        }
        view.pixels.planes[index] = {memory.data + offset, pitch, stride};
        view.owners.push_back(memory.owner);
        view.is_writable = view.is_writable && memory.is_writable;
        view.cuda_device = memory.cuda_device;
    }
    return view;
}

template <typename Make>
DeviceFrame new_frame(const Make& make, std::optional<View> borrowed = {}) {
    return {std::make_shared<Uses>(std::move(borrowed)), make_held(make)};
}

template <typename Make>
DeviceFrame view_of(const DeviceFrame& whole, const Make& make) {
    return {whole.uses, make_held([&] { return make(*whole.frame); })};
}

using CudaArray = nb::ndarray<nb::device::cuda>;

/// For DLPack, of a frame with no padding.
CudaArray exported(const DeviceFrame& frame, const std::vector<std::size_t>& shape) {
    using Code = nb::dlpack::dtype_code;
    const SampleType sample = format_info(frame.frame->desc().format).sample;
    const std::string_view dtype = dtype_of(sample);
    const Code code = dtype.starts_with("float")
                          ? Code::Float
                          : (dtype.starts_with("int") ? Code::Int : Code::UInt);
    return {
        cuda::surface(*frame.frame).planes[0].data,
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
        .def("layout",
             [](const DeviceFrame& own, int plane) {
                 const auto [offset, pitch, stride] = own.frame->layout(plane);
                 return nb::make_tuple(offset, pitch, stride);
             })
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

Memory::Memory(nb::handle array) {
    if (nb::isinstance<Memory>(array)) {
        *this = nb::cast<const Memory&>(array);
        return;
    }
    if (PyObject_CheckBuffer(array.ptr()) != 0) {
        const std::shared_ptr<Py_buffer> buffer{new Py_buffer{}, [](Py_buffer* own) {
                                                    PyBuffer_Release(own);
                                                    delete own;
                                                }};
        if (PyObject_GetBuffer(array.ptr(), buffer.get(), PyBUF_STRIDES) != 0) {
            throw nb::python_error{};
        }
        owner = buffer;
        data = static_cast<std::byte*>(buffer->buf);
        shape.assign(buffer->shape, buffer->shape + buffer->ndim);
        strides_bytes.assign(buffer->strides, buffer->strides + buffer->ndim);
        item_bytes = buffer->itemsize;
        is_writable = buffer->readonly == 0;
        return;
    }
    const auto own = std::make_shared<CudaArray>();
    if (!nb::try_cast(array, *own, false)) {
        refuse_type("an array", "in the host's memory or in CUDA's, and need no gradient",
                    array.type());
    }
    constexpr std::array<const char*, 3> kinds{"int", "uint", "float"};
    const nb::dlpack::dtype sample = own->dtype();
    owner = own;
    data = static_cast<std::byte*>(own->data());
    item_bytes = sample.bits / 8;
    for (std::size_t i = 0; i < own->ndim(); ++i) {
        shape.push_back(static_cast<std::ptrdiff_t>(own->shape(i)));
        strides_bytes.push_back(own->stride(i) * item_bytes);
    }
    type =
        sample.code < kinds.size() ? kinds.at(sample.code) + std::to_string(sample.bits) : "object";
    is_writable = true;
    cuda_device = own->device_id();
}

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
    nb::class_<Memory>(module, "Memory")
        .def(nb::init<nb::handle>())
        .def("spacing", [](const Memory& own) {
            return nb::make_tuple(nb::tuple{nb::cast(own.shape)},
                                  nb::tuple{nb::cast(own.strides_bytes)}, own.type);
        });
    nb::class_<View>(module, "View")
        .def_static("make", make_view)
        .def("retagged", [](View own, nb::handle given) {
            const auto desc = value_of<FrameDesc>(given, "desc");
            check_same_layout(own.pixels.desc, desc);
            own.pixels.desc = desc;
            return own;
        });
    bind_frames(module);
}

} // namespace clframe::python
