#include "memory.hpp"

#include "frames.hpp"

#include <cstring>

namespace clframe::python {

namespace {

/// `kind` is "int", "uint", "float", "bfloat" or "bool", and otherwise empty.
void set_dtype(Memory& memory, std::string_view kind, const char* name, nb::handle array) {
    if (kind.empty()) {
        refuse_type("{} has the dtype {}; clframe takes integers and floats", name,
                    nb::getattr(array, "dtype", nb::str{"of no number"}));
    }
    memory.dtype =
        std::string{kind} + (kind == "bool" ? "" : std::to_string(8 * memory.item_bytes));
}

/// From strides that count units of that size. Null stands for an array without gaps.
template <typename Stride>
void set_strides(Memory& memory, const Stride* strides, std::ptrdiff_t unit_bytes) {
    for (std::size_t axis = 0; axis < memory.shape.size(); ++axis) {
        memory.strides_bytes.push_back(strides != nullptr ? strides[axis] * unit_bytes
                                                          : memory.dense_stride(axis));
    }
}

/// Returns false if the array gives none.
bool take_buffer(Memory& memory, nb::handle array, const char* name) {
    if (PyObject_CheckBuffer(array.ptr()) == 0) {
        return false;
    }
    const std::shared_ptr<Py_buffer> buffer{new Py_buffer{}, [](Py_buffer* own) {
                                                PyBuffer_Release(own);
                                                delete own;
                                            }};
    // That of an array in CUDA's memory may raise.
    if (PyObject_GetBuffer(array.ptr(), buffer.get(), PyBUF_RECORDS_RO) != 0) {
        PyErr_Clear();
        return false;
    }
    memory.owner = buffer;
    memory.data = static_cast<std::byte*>(buffer->buf);
    memory.shape.assign(buffer->shape, buffer->shape + buffer->ndim);
    memory.item_bytes = buffer->itemsize;
    set_strides(memory, buffer->strides, 1);
    memory.is_writable = buffer->readonly == 0;

    // The codes are those of the module `struct`.
    std::string_view code = buffer->format;
    if ((code.starts_with('>') || code.starts_with('!')) && memory.item_bytes > 1) {
        refuse_type("{} has the dtype {}, which is not in the host's byte order", name,
                    as_array(array).attr("dtype"));
    }
    code.remove_prefix(std::min(code.find_first_not_of("@=<>!"), code.size()));
    std::string_view kind;
    for (const auto& [letters, own] :
         {std::pair{"BHILQN", "uint"}, {"bhilqn", "int"}, {"efdg", "float"}, {"?", "bool"}}) {
        kind = code.size() == 1 && std::strchr(letters, code[0]) != nullptr ? own : kind;
    }
    set_dtype(memory, kind, name, array);
    return true;
}

/// Gives the memory its owner, and says whether it is writable.
const dlpack::Tensor& export_of(Memory& memory, nb::handle array) {
    dlpack::Versioned* versioned = nullptr;
    if (memory.exchange != nullptr) {
        if (memory.exchange->from_object(array.ptr(), &versioned) != 0) {
            throw nb::python_error{};
        }
        memory.owner = std::shared_ptr<dlpack::Versioned>{versioned, [](dlpack::Versioned* own) {
                                                              if (own->release != nullptr) {
                                                                  own->release(own);
                                                              }
                                                          }};
    } else {
        nb::object capsule;
        try {
            capsule = array.attr("__dlpack__")("max_version"_a = nb::make_tuple(1, 0));
        } catch (const nb::python_error& error) {
            if (!error.matches(PyExc_TypeError)) {
                throw;
            }
            capsule = array.attr("__dlpack__")();
        }
        // While nobody renames the capsule, it releases the memory when it ends.
        memory.owner = std::make_shared<nb::object>(capsule);
        if (PyCapsule_IsValid(capsule.ptr(), "dltensor_versioned") == 0) {
            // The older protocol cannot say "read-only". Exporters refuse such memory, apart from
            // JAX.
            memory.is_writable =
                !std::string_view{nb::type_name(array.type()).c_str()}.starts_with("jax");
            return *static_cast<const dlpack::Tensor*>(
                nb::cast<nb::capsule>(capsule).data("dltensor"));
        }
        versioned = static_cast<dlpack::Versioned*>(
            nb::cast<nb::capsule>(capsule).data("dltensor_versioned"));
    }
    memory.is_writable = (versioned->flags & dlpack::Versioned::read_only) == 0;
    return versioned->tensor;
}

void take_dlpack(Memory& memory, nb::handle array, const char* name) {
    if (memory.exchange == nullptr && !nb::hasattr(array, "__dlpack__")) {
        refuse_type("{} must be an array, a PyAV frame or a clframe.Frame, not {.__name__}", name,
                    array.type());
    }
    if (nb::getattr(array, "requires_grad", nb::none()).is(nb::bool_{true})) {
        refuse_type("{} requires a gradient, which clframe cannot give; detach it", name);
    }
    const dlpack::Tensor* exported = nullptr;
    try {
        exported = &export_of(memory, array);
    } catch (const nb::python_error& error) {
        refuse_type("{} cannot be shared through DLPack: {}", name, error.value());
    }
    const dlpack::Tensor& own = *exported;
    const auto [place, device] = own.device;
    if (place == dlpack::cuda || place == dlpack::cuda_managed) {
        memory.cuda_device = device;
    } else if (place != dlpack::cpu && place != dlpack::cuda_host) {
        refuse_type("{} must be in the host's memory or in CUDA's", name);
    }
    memory.data = static_cast<std::byte*>(own.data) + own.byte_offset;
    memory.item_bytes = own.dtype.bits / 8;
    memory.shape.assign(own.shape, own.shape + own.ndim);
    set_strides(memory, own.strides, memory.item_bytes);
    const std::size_t code = own.dtype.code;
    set_dtype(memory, code < dlpack::kinds.size() ? dlpack::kinds.at(code) : "", name, array);
}

struct CopyAxis {
    std::ptrdiff_t length;
    std::ptrdiff_t from_bytes;
    std::ptrdiff_t to_bytes;
};

// NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than the array has axes.
void copy_samples(std::span<const CopyAxis> axes, const std::byte* from, std::byte* to,
                  std::size_t item_bytes) {
    const auto [length, from_bytes, to_bytes] = axes[0];
    for (std::ptrdiff_t i = 0; i < length; ++i, from += from_bytes, to += to_bytes) {
        if (axes.size() > 1) {
            copy_samples(axes.subspan(1), from, to, item_bytes);
        } else if (item_bytes == 1) {
            *to = *from;
        } else {
            std::memcpy(to, from, item_bytes);
        }
    }
}

} // namespace

const dlpack::Exchange* exchange_of(nb::handle array) {
    static const nb::handle attribute = PyUnicode_InternFromString("__dlpack_c_exchange_api__");
    const nb::object capsule = nb::getattr(array.type(), attribute, nb::none());
    const auto* exchange = PyCapsule_IsValid(capsule.ptr(), "dlpack_exchange_api") != 0
                               ? static_cast<const dlpack::Exchange*>(
                                     PyCapsule_GetPointer(capsule.ptr(), "dlpack_exchange_api"))
                               : nullptr;
    while (exchange != nullptr && exchange->major != 1) {
        exchange = exchange->older;
    }
    return exchange;
}

Memory::Memory(nb::handle given, const char* name) : array{nb::borrow(given)} {
    if (!take_buffer(*this, array, name)) {
        // DLPack would give a copy, and what a call wrote to that would be lost.
        if (nb::isinstance<FrameObject>(array) || nb::isinstance<TensorObject>(array)) {
            refuse_type("{} must be an array, not a clframe.{.__name__}", name, array.type());
        }
        exchange = exchange_of(array);
        take_dlpack(*this, array, name);
    }
}

bool Memory::is_dense(std::size_t first) const {
    for (std::size_t axis = first; axis < shape.size(); ++axis) {
        if (shape[axis] != 1 && strides_bytes[axis] != dense_stride(axis)) {
            return false;
        }
    }
    return true;
}

std::byte* Memory::copy(std::byte* packed, bool is_read) const {
    std::vector<CopyAxis> axes{{1, 0, 0}};
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const std::ptrdiff_t dense = dense_stride(axis);
        axes.push_back({shape[axis], is_read ? strides_bytes[axis] : dense,
                        is_read ? dense : strides_bytes[axis]});
    }
    // The innermost loop is to run along a row, and not over a pixel's few channels.
    if (axes.size() > 2 && axes.back().length <= 4) {
        std::swap(axes.back(), axes[axes.size() - 2]);
    }
    copy_samples(axes, is_read ? data : packed, is_read ? packed : data,
                 static_cast<std::size_t>(item_bytes));
    return packed + item_bytes * product(shape);
}

} // namespace clframe::python
