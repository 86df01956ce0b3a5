#include <clframe/interop/cuda.hpp>

#include "call.hpp"
#include "device_class.hpp"

namespace clframe::python {

namespace {

template <typename Make>
FrameObject view_of(const FrameObject& whole, const Make& make) {
    const auto frame = make_held([&] { return make(whole.tagged()); });
    return {whole.part(frame->desc()), whole.uses, frame, whole.context};
}

FrameObject retagged(FrameObject frame, const FrameDesc& desc) {
    static_cast<Label&>(frame) = {.named = desc, .form = frame.form};
    return frame;
}

FrameObject borrow(nb::handle memory, const ContextHint& context) {
    const View view =
        nb::isinstance<View>(memory) ? nb::cast<View>(memory) : python::view_of(memory, "memory");
    if (!view.arrays->pixels) {
        refuse("memory does not have rows of whole pixels; upload() takes any strides");
    }
    if (view.cuda_device()) {
        refuse("a frame can borrow only memory of the host");
    }
    const Target target{nb::none(), context};
    const HostView pixels{view.desc(), view.arrays->pixels->planes};
    return {{pixels.desc},
            std::make_shared<Uses>(view.arrays),
            make_held([&] {
                return view.is_writable() ? Frame::borrow(*target.context, pixels)
                                          : Frame::borrow(*target.context, ConstHostView(pixels));
            }),
            target.context_object};
}

// What a Frame and a Tensor both have.

const FrameObject& storage_of(const FrameObject& own) {
    return own;
}

const FrameObject& storage_of(const TensorObject& own) {
    return own.storage;
}

const FrameDesc& desc_of(const FrameObject& own) {
    return own.named;
}

const TensorDesc& desc_of(const TensorObject& own) {
    return own.desc;
}

SampleType sample_of(const FrameObject& own) {
    return format_info(own.named.format).sample;
}

SampleType sample_of(const TensorObject& own) {
    return own.desc.sample;
}

FrameObject part_of(const FrameObject& own, int first, int count) {
    return view_of(own, [&](const Frame& all) { return all.pictures(first, count); });
}

TensorObject part_of(const TensorObject& own, int first, int count) {
    const int each = own.storage.named.count / own.desc.count;
    TensorObject part{own.desc, part_of(own.storage, first * each, count * each)};
    part.desc.count = count;
    return part;
}

template <typename Own>
Own indexed(const Own& own, nb::handle index) {
    const int count = desc_of(own).count;
    if (int number = 0; nb::try_cast(index, number) && (number < -count || number >= count)) {
        throw nb::index_error(
            nb::str{"index {} is not among its {}"}.format(number, count).c_str());
    }
    const nb::object chosen = nb::handle{reinterpret_cast<PyObject*>(&PyRange_Type)}(count)[index];
    if (nb::isinstance<nb::int_>(chosen)) {
        return part_of(own, nb::cast<int>(chosen), 1);
    }
    if (member_of<int>(chosen, "step") != 1) {
        refuse("a view takes pictures that follow each other, so its step must be 1");
    }
    return part_of(own, member_of<int>(chosen, "start"), static_cast<int>(nb::len(chosen)));
}

/// NumPy has no bfloat16, so that comes as its bits.
template <typename Own>
nb::object downloaded_bits(const Own& own) {
    const FrameObject frame = retagged(storage_of(own), storage_of(own).desc());
    const auto [array, view] = [&] {
        if constexpr (std::is_same_v<Own, TensorObject>) {
            const nb::object made = new_array(own.desc);
            return std::pair{made, python::view_of(Memory{made, "out"}, frame.named, "out")};
        } else {
            return new_array(frame.named, frame.form);
        }
    }();
    transfer({nb::none(), nb::none(), frame.context}, frame, view, false);
    return array;
}

template <typename Own>
nb::object downloaded(const Own& own) {
    if (sample_of(own) == SampleType::bf16) {
        refuse_type("NumPy has no bfloat16; take the tensor with torch.from_dlpack, or its bits "
                    "from its storage");
    }
    return downloaded_bits(own);
}

/// A frame that CUDA does not address goes as a copy on the host.
template <typename Own>
nb::object to_dlpack(const Own& own, const nb::kwargs& asked) {
    const auto device = dlpack_device(storage_of(own));
    const nb::object copies = asked.attr("get")("copy");
    const nb::object wanted = asked.attr("get")("dl_device");
    auto place = device;
    if (!wanted.is_none() && !nb::try_cast(wanted, place)) {
        refuse_type("dl_device must be a type of device and its number, not {!r}", wanted);
    }
    if (std::get<0>(place) == dlpack::cpu && !copies.is(nb::bool_{false})) {
        const nb::object array = downloaded_bits(own);
        return sample_of(own) == SampleType::bf16 ? exported_as(array, dtype_of(SampleType::bf16))
                                                  : array.attr("__dlpack__")();
    }
    if (std::get<0>(place) != dlpack::cuda || place != device || nb::bool_{copies}) {
        throw nb::buffer_error(
            "clframe exports CUDA's memory where it lies, and otherwise only a copy on the host");
    }
    return exported(
        storage_of(own),
        {shape_of(desc_of(own)), dtype_of(sample_of(own)), sample_bytes(sample_of(own))},
        asked.attr("get")("stream"));
}

/// Any stream may use it at once.
FrameObject new_frame(const FrameDesc& desc, nb::handle context, bool is_exported) {
    Target target{nb::none(), context};
    target.stream.reset();
    return FrameObject::allocate(target, desc, is_exported);
}

template <typename Own, typename... Bases>
nb::class_<Own, Bases...> on_device(nb::module_& module, const char* name, const char* doc) {
    const auto uses_of = [](const Own& own) { return storage_of(own).uses.get(); };
    return device_class<Own, Bases...>(
               module, name, doc, "That of the latest call on it, or on any view of its storage.",
               uses_of, downloaded<Own>)
        .def("__len__", [](const Own& own) { return desc_of(own).count; })
        .def("__getitem__", indexed<Own>, "A view of some of its pictures or slots.")
        .def("__iter__",
             [](nb::handle_t<Own> own) {
                 return nb::steal<nb::typed<nb::iterator, Own>>(PySeqIter_New(own.ptr()));
             })
        .def("__dlpack_device__", [](const Own& own) { return dlpack_device(storage_of(own)); })
        .def("__dlpack__", to_dlpack<Own>);
}

void bind_frame(nb::module_& module) {
    using Own = const FrameObject&;
    on_device<FrameObject, Label>(
        module, "Frame",
        "Pictures on a device, with unspecified contents at first.\n\n"
        "Views share the storage. Calls on a frame and its views run in the order in which they "
        "are made, on whichever streams. With `cuda`, it is in CUDA's memory and has no padding, "
        "so that DLPack gives all its planes as one array.")
        .def(
            "__init__",
            [](FrameObject* own, const FrameDesc& desc, const ContextHint& context, Truth cuda) {
                new (own) FrameObject{new_frame(desc, context, cuda)};
            },
            "desc"_a, "context"_a = nb::none(), nb::kw_only{}, "cuda"_a = false)
        .def_static(
            "borrow", borrow, "memory"_a, "context"_a = nb::none(),
            "A frame whose storage is an array or a View, with no copy on a CPU device. A "
            "read-only one makes a frame that can only be read, and several frames may share "
            "it.\n\n"
            "The frame keeps the array alive. Leave the array alone while work on the frame is "
            "under way; "
            "`download(frame, out=memory)` waits for that, and brings it up to date.")
        .def_prop_ro("context", [](Own own) { return ContextHint{own.context}; })
        .def(
            "crop",
            [](Own own, const Rect& rect) {
                return view_of(own, [&](const Frame& all) { return all.crop(rect); });
            },
            "rect"_a, "A view of a rectangle of every picture. It may not split a chroma cell.")
        .def(
            "plane",
            [](Own own, int index) {
                return view_of(retagged(own, own.desc()),
                               [&](const Frame& all) { return all.plane(index); });
            },
            "index"_a, "A view of one plane.")
        .def(
            "field",
            [](Own own, std::string_view which) {
                return view_of(own,
                               [&](const Frame& all) { return all.field(parse_field(which)); });
            },
            "which"_a, "A view of every second row: those of the top field, or of the bottom one.")
        .def(
            "with_tags",
            [](Own own, const nb::kwargs& tags) {
                return retagged(own, with_keywords(own.desc(), tags));
            },
            "A view that says something else of the same codes.")
        .def("__repr__", [](Own own) {
            return nb::str{"<clframe.Frame of {} on {.device.name}>"}.format(own.desc(),
                                                                             own.context);
        });
}

void bind_tensor(nb::module_& module) {
    using Own = const TensorObject&;
    on_device<TensorObject>(module, "Tensor",
                            "A model's input on a device. On NVIDIA's, `torch.from_dlpack` takes "
                            "it with no copy, and `cuda` refuses any other.")
        .def(
            "__init__",
            [](TensorObject* own, const TensorDesc& desc, const ContextHint& context, Truth cuda) {
                new (own) TensorObject{
                    desc, new_frame(desc.storage(), context,
                                    cuda || Target{nb::none(), context}.context->launcher() ==
                                                Launcher::cuda)};
            },
            "desc"_a, "context"_a = nb::none(), nb::kw_only{}, "cuda"_a = false)
        .def_ro("desc", &TensorObject::desc)
        .def_ro("storage", &TensorObject::storage)
        .def_prop_ro("pictures", pictures_of, "A view of its slots as gray, RGB or RGBA pictures.")
        .def_prop_ro("shape",
                     [](Own own) {
                         return nb::typed<nb::tuple, int, int, int, int>{
                             tuple_of(shape_of(own.desc))};
                     })
        .def("__repr__", [](Own own) {
            return nb::str{"<clframe.Tensor of {0.dtype} {0.shape} on {1.device.name}>"}.format(
                own.desc, own.storage.context);
        });
}

} // namespace

FrameObject pictures_of(const TensorObject& tensor) {
    const FrameObject pictures = view_of(tensor.storage, [&](const Frame& all) {
        return Tensor{all, tensor.desc}.pictures();
    });
    return retagged(pictures, pictures.named);
}

FrameObject FrameObject::allocate(const Target& target, const FrameDesc& desc, bool is_exported) {
    if (is_exported) {
        check_launches_through_cuda(*target.context);
    }
    FrameObject made{{desc},
                     std::make_shared<Uses>(),
                     make_held([&] {
                         if (!is_exported && !target.is_foreign) {
                             return Frame{*target.context, desc};
                         }
                         return target.stream ? cuda::allocate(*target.stream, desc)
                                              : cuda::allocate(*target.context, desc);
                     }),
                     target.context_object};
    made.uses->made_on = target.is_foreign ? target.stream : nullptr;
    return made;
}

void bind_frames(nb::module_& module) {
    bind_frame(module);
    bind_tensor(module);
    define(module, "pinned", [](const FrameDesc& desc, nb::handle context) {
        const Target target{nb::none(), context};
        return array_of(make_held([&] { return HostFrame::pinned(*target.context, desc); }), desc);
    });
}

} // namespace clframe::python
