#include "arrays.hpp"

#include <nanobind/ndarray.h>

#include <numeric>

namespace clframe::python {
namespace {

using Sides = std::span<const std::ptrdiff_t>;

/// An array whose rows lie further apart is copied.
constexpr std::ptrdiff_t longest_pitch_bytes = std::ptrdiff_t{1} << 20U;

/// An array's memory, which it keeps alive and in its place. It must end with the GIL.
struct Memory {
    explicit Memory(nb::handle array);

    std::shared_ptr<const void> owner;
    std::byte* data = nullptr;
    std::vector<std::ptrdiff_t> shape;
    std::vector<std::ptrdiff_t> strides_bytes;
    std::ptrdiff_t item_bytes = 1;
    std::string type; ///< NumPy's name for it; empty on the host.
    bool is_writable = false;
    std::optional<int> cuda_device;
};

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
    const auto own = std::make_shared<nb::ndarray<nb::device::cuda>>();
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

bool has_equal_planes(const FrameDesc& desc) {
    const PlaneSize first = desc.plane_size(0);
    const PlaneSize second = desc.plane_size(1);
    // Any later plane is like one of these two.
    return first.rows == second.rows && first.row_bytes == second.row_bytes;
}

/// Of the tightly packed array.
std::vector<std::ptrdiff_t> shape_of(const FrameDesc& desc) {
    const FormatInfo& info = format_info(desc.format);
    const PlaneSize first = desc.plane_size(0);
    const std::ptrdiff_t item_bytes = sample_bytes(info.sample);
    const std::ptrdiff_t row = static_cast<std::ptrdiff_t>(first.row_bytes) / item_bytes;
    const std::ptrdiff_t samples =
        static_cast<std::ptrdiff_t>(desc.packed_bytes()) / desc.count / item_bytes;
    const std::ptrdiff_t channels = row % desc.width == 0 ? row / desc.width : 0;
    std::vector<std::ptrdiff_t> shape{samples};
    if (info.plane_count == 1 && channels >= 2 && channels <= 4) {
        shape = {first.rows, desc.width, channels};
    } else if (info.plane_count > 1 && has_equal_planes(desc)) {
        shape = {info.plane_count, first.rows, row};
    } else if (samples % row == 0) {
        shape = {samples / row, row};
    }
    if (desc.count > 1) {
        shape.insert(shape.begin(), desc.count);
    }
    return shape;
}

std::ptrdiff_t product(Sides sides) {
    return std::accumulate(sides.begin(), sides.end(), std::ptrdiff_t{1}, std::multiplies{});
}

/// Whether the axes from `first` on have no gaps, and are in C's order.
bool is_dense(Sides shape, Sides strides_bytes, std::ptrdiff_t item_bytes, std::size_t first) {
    for (std::size_t axis = first; axis < shape.size(); ++axis) {
        if (shape[axis] != 1 &&
            strides_bytes[axis] != item_bytes * product(shape.subspan(axis + 1))) {
            return false;
        }
    }
    return true;
}

bool is_usable_pitch(std::ptrdiff_t pitch_bytes, std::ptrdiff_t row_bytes) {
    return std::abs(pitch_bytes) >= row_bytes && std::abs(pitch_bytes) <= longest_pitch_bytes;
}

/// The array's strides for the axes of `shape`. Empty unless they differ only by axes of length 1.
std::optional<std::vector<std::ptrdiff_t>> strides_along(Sides shape, const Memory& memory) {
    if (product(shape) != product(memory.shape)) {
        return std::nullopt;
    }
    std::vector<std::ptrdiff_t> strides;
    std::size_t axis = 0;
    for (const std::ptrdiff_t side : shape) {
        while (side != 1 && memory.shape.at(axis) == 1) {
            ++axis;
        }
        if (side != 1 && memory.shape.at(axis) != side) {
            return std::nullopt;
        }
        strides.push_back(side != 1 ? memory.strides_bytes[axis++] : 0);
    }
    return strides;
}

/// Where the planes lie in an array that has gaps, or is reversed. Empty unless it has the shape
/// of the description, and rows of whole pixels.
std::optional<HostView> strided(const FrameDesc& desc, const Memory& memory) {
    const FormatInfo& info = format_info(desc.format);
    const std::vector<std::ptrdiff_t> shape = shape_of(desc);
    const auto strides = strides_along(shape, memory);
    if (!strides || memory.item_bytes != sample_bytes(info.sample)) {
        return std::nullopt;
    }
    const std::size_t first_axis = desc.count > 1 ? 1 : 0;
    const bool has_plane_axis = info.plane_count > 1 && shape.size() - first_axis == 3;
    const std::size_t rows_axis = first_axis + (has_plane_axis ? 1 : 0);
    const auto row_bytes = static_cast<std::ptrdiff_t>(desc.plane_size(0).row_bytes);
    const std::ptrdiff_t pitch = shape[rows_axis] > 1 ? (*strides)[rows_axis] : row_bytes;
    const std::ptrdiff_t picture_stride = desc.count > 1 ? (*strides)[0] : 0;
    if (!is_dense(shape, *strides, memory.item_bytes, rows_axis + 1) ||
        !is_usable_pitch(pitch, row_bytes) ||
        (desc.count > 1 && std::abs(picture_stride) < std::abs(pitch) * shape[rows_axis])) {
        return std::nullopt;
    }
    HostView view{desc};
    std::ptrdiff_t offset = 0;
    for (int index = 0; index < info.plane_count; ++index) {
        const PlaneSize size = desc.plane_size(index);
        if (std::cmp_not_equal(size.row_bytes, row_bytes)) {
            return std::nullopt;
        }
        view.planes[static_cast<std::size_t>(index)] = {memory.data + offset, pitch,
                                                        picture_stride};
        offset += has_plane_axis ? (*strides)[first_axis] : pitch * size.rows;
    }
    return view;
}

/// Of one array that holds all planes. Empty if only a packed copy of it can be used.
std::optional<View> view_of_array(const FrameDesc& desc, nb::handle array) {
    const Memory memory{array};
    const auto size_bytes = static_cast<std::size_t>(product(memory.shape) * memory.item_bytes);
    const std::optional<HostView> pixels =
        is_dense(memory.shape, memory.strides_bytes, memory.item_bytes, 0)
            ? HostView::packed(desc, memory.data, size_bytes)
            : strided(desc, memory);
    if (!pixels) {
        return std::nullopt;
    }
    return View{*pixels, {memory.owner}, memory.is_writable, memory.cuda_device};
}

/// The pitch of an array whose first axis counts the rows of a plane. Empty if only a packed copy
/// of it can be used.
std::optional<std::ptrdiff_t> pitch_of(const Memory& memory) {
    const std::ptrdiff_t rows = memory.shape.at(0);
    const std::ptrdiff_t row_bytes = product(Sides{memory.shape}.subspan(1)) * memory.item_bytes;
    const std::ptrdiff_t pitch = rows > 1 ? memory.strides_bytes[0] : row_bytes;
    const bool has_rows = is_dense(memory.shape, memory.strides_bytes, memory.item_bytes, 1) &&
                          is_usable_pitch(pitch, row_bytes);
    return has_rows ? std::optional{pitch} : std::nullopt;
}

/// Of one picture, with an array for each plane.
View view_of_planes(const FrameDesc& desc, const nb::list& arrays) {
    View view{{desc}, {}, true, {}};
    for (int index = 0; index < format_info(desc.format).plane_count; ++index) {
        const Memory memory{nb::object{arrays[index]}};
        const auto [row_bytes, rows] = desc.plane_size(index);
        const std::optional<std::ptrdiff_t> pitch = pitch_of(memory);
        if (!pitch || desc.count != 1 || memory.shape[0] != rows ||
            std::cmp_not_equal(product(memory.shape) / rows * memory.item_bytes, row_bytes)) {
            throw InvalidArgument{"plane " + std::to_string(index) + " does not have the rows of " +
                                  to_string(desc)};
        }
        if (index > 0 && memory.cuda_device != view.cuda_device) {
            throw InvalidArgument{"plane " + std::to_string(index) +
                                  " is not on the device of plane 0"};
        }
        view.pixels.planes[static_cast<std::size_t>(index)] = {memory.data, *pitch, 0};
        view.owners.push_back(memory.owner);
        view.is_writable = view.is_writable && memory.is_writable;
        view.cuda_device = memory.cuda_device;
    }
    return view;
}

View retagged(View view, const FrameDesc& desc) {
    const FrameDesc& old = view.pixels.desc;
    if (desc.format != old.format || desc.width != old.width || desc.height != old.height ||
        desc.count != old.count) {
        throw InvalidArgument{"the pictures are " + to_string(old) + ", and not " +
                              to_string(desc)};
    }
    view.pixels.desc = desc;
    return view;
}

} // namespace

void bind_arrays(nb::module_& module) {
    nb::class_<Memory>(module, "Memory")
        .def(nb::init<nb::handle>())
        .def("spacing", [](const Memory& own) {
            return nb::make_tuple(nb::tuple{nb::cast(own.shape)},
                                  nb::tuple{nb::cast(own.strides_bytes)}, own.type);
        });
    nb::class_<View>(module, "View")
        .def_static("of_array", view_of_array)
        .def_static("of_planes", view_of_planes)
        .def("retagged", retagged);
    module.def("has_rows", [](nb::handle plane) { return pitch_of(Memory{plane}).has_value(); });
    module.def("shape_of", shape_of);
}

} // namespace clframe::python
