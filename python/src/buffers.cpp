#include "buffers.hpp"

#include "device_class.hpp"

namespace clframe::python {

namespace {

constinit const Imported empty{"numpy", "empty"};
constinit const Imported as_elements{"clframe._kernels", "as_elements"};

/// `enqueue` takes the stream.
template <typename Enqueue>
void work_on(const BufferObject& buffer, const Target& target, const Enqueue& enqueue) {
    execute(
        target, {}, [&](const Stream& stream, Frames /*none*/) { return enqueue(stream); },
        std::array{buffer.uses.get()});
}

BufferObject allocated(nb::handle given_shape, nb::handle given_dtype, const Target& target) {
    const nb::object dtype = as_dtype(given_dtype);
    const ScalarType type = scalar_type_of(dtype);
    const auto element_bytes = nb::cast<std::size_t>(dtype.attr("itemsize"));
    const nb::tuple shape = listed(given_shape);
    std::size_t size = 1;
    for (const nb::handle given : shape) {
        std::size_t side = 0;
        if (!nb::try_cast(given, side) || side == 0 || side > SIZE_MAX / size) {
            refuse("a buffer cannot have the shape {}", shape);
        }
        size *= side;
    }
    return {make_held([&] {
                return AnyBuffer{*target.context, size, type, element_bytes};
            }),
            std::make_shared<Uses>(), target.context_object, shape, dtype};
}

void upload_to(const BufferObject& own, nb::handle given, std::size_t first, const Target& target) {
    const nb::object array = as_elements(given, own.dtype);
    const std::span bytes = bytes_of(array);
    work_on(own, target,
            [&](const Stream& stream) { return upload_bytes(stream, bytes, *own.value, first); });
}

} // namespace

ScalarType scalar_type_of(nb::handle dtype) {
    constexpr std::array<std::string_view, 12> codes{"",    "|i1", "|u1", "<i2", "<u2", "<i4",
                                                     "<u4", "<i8", "<u8", "<f2", "<f4", "<f8"};
    const auto code = member_of<std::string>(dtype, "str");
    const auto* found = std::ranges::find(codes, code == "|b1" ? "|u1" : code);
    if (found == codes.end() && (!code.starts_with("|V") || member_of<bool>(dtype, "hasobject"))) {
        refuse_type("a kernel cannot take the dtype {}; it takes little-endian integers, floats, "
                    "and structures",
                    dtype);
    }
    return static_cast<ScalarType>(found != codes.end() ? found - codes.begin() : 0);
}

std::span<std::byte> bytes_of(nb::handle array) {
    const auto address = nb::cast<std::uintptr_t>(array.attr("__array_interface__")["data"][0]);
    return {std::bit_cast<std::byte*>(address), nb::cast<std::size_t>(array.attr("nbytes"))};
}

BufferObject BufferObject::of_array(nb::handle given, const Target& target) {
    const nb::object array = as_array(given);
    BufferObject made =
        allocated(array.attr("shape"), array.attr("dtype").attr("newbyteorder")("="), target);
    upload_to(made, array, 0, target);
    return made;
}

nb::object BufferObject::downloaded() const {
    nb::object array = empty(shape, dtype);
    const std::span bytes = bytes_of(array);
    work_on(*this, {nb::none(), nb::none(), context},
            [&](const Stream& stream) { return download_bytes(stream, *value, bytes); });
    return array;
}

void bind_buffers(nb::module_& module) {
    using Own = const BufferObject&;
    device_class<BufferObject>(
        module, "Buffer",
        "An array on a device, for kernels of your own.\n\n"
        "`Buffer(shape, dtype)` has unspecified contents, and `Buffer(array)` is a copy of that. "
        "Calls on a buffer run in the order in which they are made, on whichever streams.",
        "The event of the latest call on the buffer.", &BufferObject::uses,
        &BufferObject::downloaded)
        .def(
            "__init__",
            [](BufferObject* own, nb::handle given, nb::handle dtype, const ContextHint& context) {
                const Target target{nb::none(), context};
                if (dtype.is_none() && (is_list(given) || nb::isinstance<nb::int_>(given))) {
                    refuse_type("give a Buffer either a shape and a dtype, or an array");
                }
                if (nb::isinstance<nb::list>(given) ||
                    (!dtype.is_none() && nb::hasattr(given, "__len__") && !is_list(given))) {
                    refuse_type("a Buffer's shape is an int or a tuple; give values as an array, "
                                "with no dtype");
                }
                new (own) BufferObject{dtype.is_none() ? BufferObject::of_array(given, target)
                                                       : allocated(given, dtype, target)};
            },
            "shape_or_array"_a, "dtype"_a = nb::none(), nb::kw_only{}, "context"_a = nb::none())
        .def_ro("shape", &BufferObject::shape)
        .def_ro("dtype", &BufferObject::dtype)
        .def_prop_ro("context", [](Own own) { return ContextHint{own.context}; })
        .def(
            "upload",
            [](Own own, nb::handle values, std::size_t first, nb::handle stream) {
                upload_to(own, values, first, {stream, nb::none(), own.context});
            },
            "values"_a, "first"_a = 0, nb::kw_only{}, "stream"_a = nb::none(),
            "Copies values in C's order, from element `first` on. Those that its dtype cannot hold "
            "are refused.")
        .def(
            "fill",
            [](Own own, nb::handle value, nb::handle stream) {
                const nb::object element = as_elements(value, own.dtype);
                const std::span bytes = bytes_of(element);
                work_on(own, {stream, nb::none(), own.context},
                        [&](const Stream& on) { return fill_bytes(on, *own.value, bytes); });
            },
            "value"_a = 0, nb::kw_only{}, "stream"_a = nb::none(), "Sets every element.")
        .def("__repr__", [](Own own) {
            return nb::str{"<clframe.Buffer of {} {} on {.device.name}>"}.format(
                own.dtype, own.shape, own.context);
        });
}

} // namespace clframe::python
