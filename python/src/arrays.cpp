#include "arrays.hpp"

#include "cuda.hpp"

#include <nanobind/ndarray.h>

namespace clframe::python {

namespace {

constinit const Imported picture_type{"clframe._arrays", "Picture"};

/// An array whose rows lie further apart is copied.
constexpr std::ptrdiff_t longest_pitch_bytes = std::ptrdiff_t{1} << 20U;

/// Empty unless the axis counts rows of whole pixels.
std::optional<std::ptrdiff_t> pitch_of(const Memory& memory, std::size_t axis) {
    const std::ptrdiff_t row_bytes =
        product(std::span{memory.shape}.subspan(axis + 1)) * memory.item_bytes;
    const std::ptrdiff_t pitch = memory.shape[axis] > 1 ? memory.strides_bytes[axis] : row_bytes;
    const bool is_usable = std::abs(pitch) >= row_bytes && std::abs(pitch) <= longest_pitch_bytes;
    return is_usable && memory.is_dense(axis + 1) ? std::optional{pitch} : std::nullopt;
}

/// The same memory with that shape. Empty unless they differ only by axes of length 1.
std::optional<Memory> reshaped(Memory memory, const Sides& shape) {
    if (product(shape) != product(memory.shape)) {
        return std::nullopt;
    }
    Sides strides;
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
    memory.shape = shape;
    memory.strides_bytes = strides;
    return memory;
}

/// Where the planes lie in an array that has gaps, or is reversed. Empty unless it has the shape
/// of the description, and rows of whole pixels.
std::optional<HostView> strided(const FrameDesc& desc, const Memory& given) {
    const FormatInfo& info = format_info(desc.format);
    const std::optional<Memory> memory = reshaped(given, shape_of(desc));
    if (!memory || given.item_bytes != sample_bytes(info.sample)) {
        return std::nullopt;
    }
    const std::size_t first_axis = desc.count > 1 ? 1 : 0;
    const bool has_plane_axis = info.plane_count > 1 && memory->shape.size() - first_axis == 3;
    const std::size_t rows_axis = first_axis + (has_plane_axis ? 1 : 0);
    const std::optional<std::ptrdiff_t> pitch = pitch_of(*memory, rows_axis);
    const std::ptrdiff_t picture_stride = desc.count > 1 ? memory->strides_bytes[0] : 0;
    if (!pitch || (desc.count > 1 &&
                   std::abs(picture_stride) < std::abs(*pitch) * memory->shape[rows_axis])) {
        return std::nullopt;
    }
    HostView view{desc};
    std::ptrdiff_t offset = 0;
    for (int index = 0; index < info.plane_count; ++index) {
        const PlaneSize size = desc.plane_size(index);
        if (size.row_bytes != desc.plane_size(0).row_bytes) {
            return std::nullopt;
        }
        view.planes[static_cast<std::size_t>(index)] = {given.data + offset, *pitch,
                                                        picture_stride};
        offset += has_plane_axis ? memory->strides_bytes[first_axis] : *pitch * size.rows;
    }
    return view;
}

/// Only the host's memory can be copied, or have rows that go upwards.
void check_strides(const Memory& memory, bool has_rows, const char* name) {
    if (memory.cuda_device &&
        (!has_rows ||
         std::ranges::any_of(memory.strides_bytes, [](auto step) { return step < 0; }))) {
        refuse("{} has the strides {}; in CUDA's memory, its rows must be contiguous", name,
               tuple_of(memory.strides_bytes));
    }
}

View view_over(const FrameDesc& desc, Arrays given) {
    const auto arrays = std::make_shared<Arrays>(std::move(given));
    arrays->cuda = arrays->memories[0].cuda_device ? std::make_shared<CudaUses>(*arrays) : nullptr;
    return {{desc}, arrays};
}

/// Of one picture, with an array for each plane.
View view_of_planes(const nb::tuple& planes, Format format, std::optional<Size> size) {
    constexpr std::array names{"plane 0", "plane 1", "plane 2", "plane 3"};
    const FormatInfo& info = format_info(format);
    if (std::cmp_not_equal(planes.size(), info.plane_count)) {
        refuse("{} has {} plane(s), but {} were given", format, info.plane_count, planes.size());
    }
    Arrays arrays{{}, HostView{}};
    FrameDesc desc{format};
    for (const nb::handle plane : planes) {
        const std::size_t index = arrays.memories.size();
        const char* name = names.at(index);
        const Memory& memory = arrays.memories.emplace_back(plane, name);
        if (memory.shape.size() < 2 && index == 0) {
            refuse("plane 0 must have rows and columns");
        }
        if (index == 0) {
            const Size own = size.value_or(
                Size{static_cast<int>(memory.shape[1]), static_cast<int>(memory.shape[0])});
            validate(desc = desc.resized(own.width, own.height));
        }
        if (memory.dtype != dtype_of(info.sample)) {
            refuse_type("{} has the dtype {}, and {} needs {}", name, memory.dtype, format,
                        dtype_of(info.sample));
        }
        const auto [row_bytes, rows] = desc.plane_size(static_cast<int>(index));
        const std::ptrdiff_t row = static_cast<std::ptrdiff_t>(row_bytes) / memory.item_bytes;
        if (memory.shape.empty() || memory.shape[0] != rows ||
            product(memory.shape) != row * rows) {
            refuse("{} has the shape {}, and needs {} rows of {} samples", name,
                   tuple_of(memory.shape), rows, row);
        }
        if (memory.cuda_device != arrays.memories[0].cuda_device) {
            refuse("{} is not on the device of plane 0", name);
        }
        const std::optional<std::ptrdiff_t> pitch = pitch_of(memory, 0);
        check_strides(memory, pitch.has_value(), name);
        if (pitch && arrays.pixels) {
            arrays.pixels->planes[index] = {memory.data, *pitch, 0};
        } else {
            arrays.pixels.reset();
        }
    }
    return view_over(desc, std::move(arrays));
}

View view(nb::handle data, nb::handle given_format, nb::handle given_size, nb::handle layout,
          const nb::dict& tags) {
    const auto format = value_of<std::optional<Format>>(given_format, "format");
    const auto size = value_of<std::optional<Size>>(given_size, "size");
    if (is_list(data) && !format) {
        refuse_type("planes need a format");
    }
    const Reading reading{
        value_of<std::optional<Layout>>(layout, "layout").value_or(Layout::guessed),
        Reading::Takes::copied};
    View made = is_list(data) ? view_of_planes(listed(data), *format, size)
                              : view_of(data, "the array", format, size, reading);
    made.named = with_keywords(made.named, tags);
    return made;
}

} // namespace

std::optional<Label> label_of_array(nb::handle array) {
    if (array.type().is(array_type.get()) || !nb::isinstance(array, picture_type.get())) {
        return std::nullopt;
    }
    return nb::cast<std::optional<Label>>(array.attr("_label"));
}

View view_of(Memory memory, const FrameDesc& desc, const char* name) {
    const auto bytes = static_cast<std::size_t>(product(memory.shape) * memory.item_bytes);
    Arrays arrays{
        {}, memory.is_dense() ? HostView::packed(desc, memory.data, bytes) : strided(desc, memory)};
    check_strides(memory, arrays.pixels.has_value(), name);
    arrays.memories.push_back(std::move(memory));
    return view_over(desc, std::move(arrays));
}

View view_of(nb::handle array, const char* name, std::optional<Format> format,
             std::optional<Size> size, const Reading& reading) {
    Memory memory{array, name};
    const std::optional<Label> label = label_of_array(array);
    if (!label && !size) {
        return view_of(std::move(memory), name, format, reading);
    }
    const Form form = label ? take_form(memory, label->named) : Form{};
    FrameDesc desc = label ? label->desc() : desc_of(memory, name, format, size);
    const Size own{desc.width, desc.height};
    // Tags stay with their family.
    if (format.value_or(desc.format) != desc.format || size.value_or(own) != own) {
        const FrameDesc said = desc_of(memory, name, format.value_or(desc.format), size);
        const bool keeps_tags = format_info(said.format).family == format_info(desc.format).family;
        desc = keeps_tags ? desc.with_format(said.format)
                                .resized(said.width, said.height)
                                .with_count(said.count)
                          : said;
    }
    View view = view_of(std::move(memory), desc, name);
    view.form = label && have_same_extent(desc, label->named) ? form : Form{};
    return view;
}

View view_of(Memory memory, const char* name, std::optional<Format> format,
             const Reading& reading) {
    Form form = take_form(memory, format, reading, name);
    // The leading axes of a stack count as one.
    ArrayType type = memory;
    if (form.leading.size() > 1) {
        type.shape.erase(type.shape.begin());
        type.shape[0] = product(form.leading);
    }
    const FrameDesc desc = desc_of(type, name, format);
    View view = view_of(std::move(memory), desc, name);
    view.form = std::move(form);
    return view;
}

std::pair<nb::object, View> new_array(const FrameDesc& desc, const Form& form) {
    const nb::object usual = new_array(desc);
    Memory memory{usual, "out"};
    if (form.is_usual()) {
        return {usual, view_of(std::move(memory), desc, "out")};
    }
    const View view = view_of(memory, desc, "out");
    form.show(memory, memory.strides_bytes, desc.count);
    if (form.moved == 0 && form.dtype.empty()) {
        return {usual.attr("reshape")(memory.shape), view};
    }
    if (memory.dtype == "bfloat16") {
        refuse_type("NumPy has no bfloat16, so the result needs an out");
    }
    // Its shape has to tell which of its axes has the channels.
    const bool is_labelled = form.moved > 0 &&
                             (label_of_array(usual) || desc.width <= max_components) &&
                             !std::ranges::equal(memory.shape, shape_of(desc));
    const nb::object made = (is_labelled ? picture_type : array_type)(
        memory.shape, memory.dtype, usual, 0, tuple_of(memory.strides_bytes));
    if (is_labelled) {
        made.attr("_own_label") = Label{desc};
    }
    return {made, view};
}

nb::object new_array(const FrameDesc& desc, nb::handle bytes) {
    const ArrayType type{shape_of(desc), dtype_of(format_info(desc.format).sample)};
    if (reading_of(type) == desc) {
        return array_type(type.shape, type.dtype, bytes);
    }
    nb::object picture = picture_type(type.shape, type.dtype, bytes);
    picture.attr("_own_label") = Label{desc};
    return picture;
}

nb::object new_array(const TensorDesc& desc) {
    return array_type(shape_of(desc), dtype_of(format_info(desc.storage().format).sample));
}

nb::object array_of(const std::shared_ptr<HostFrame>& picture, const FrameDesc& desc) {
    const nb::capsule owner{new auto{picture}, [](void* own) noexcept {
                                delete static_cast<std::shared_ptr<HostFrame>*>(own);
                            }};
    const std::span<std::byte> bytes = picture->bytes();
    return new_array(
        desc, nb::ndarray<nb::numpy, std::uint8_t>{bytes.data(), {bytes.size()}, owner}.cast());
}

HostView HostViews::of(const View& view, bool is_read, bool is_written) {
    // An earlier copy may overlap this destination, which is to end on top of it.
    if (view.arrays->pixels && !(is_written && !written_.empty())) {
        return {view.named, view.arrays->pixels->planes};
    }
    const HostFrame& copy = copies_.emplace_back(view.named);
    std::byte* next = copy.bytes().data();
    if (is_written) {
        written_.emplace_back(view.arrays.get(), next);
    }
    for (const Memory& memory : view.arrays->memories) {
        next = is_read ? memory.copy(next, true) : next;
    }
    return copy;
}

void HostViews::write_back() const {
    for (auto [arrays, next] : written_) {
        for (const Memory& memory : arrays->memories) {
            next = memory.copy(next, false);
        }
    }
}

void bind_arrays(nb::module_& module) {
    nb::class_<Label>(module, "Label")
        .def("__init__", [](Label* own, const FrameDesc& desc) { new (own) Label{desc}; })
        .def_prop_ro(
            "desc", &Label::desc,
            "What it holds. Where its owner named no light, it has the light that a call wrote.")
        .def_ro("_named", &Label::named)
        .def("_part", &Label::part);
    local_class<View, Label>(
        module, "View",
        "Pictures in arrays, with their description. `clframe.view` makes one. It copies "
        "nothing, so it may be kept for as long as the arrays are reused.")
        .def("_retagged",
             [](const View& own, const FrameDesc& desc) {
                 if (!have_same_extent(own.named, desc)) {
                     refuse("the pictures are {}, and not {}", own.named, desc);
                 }
                 return View{{desc}, own.arrays};
             })
        .def("__repr__", [](const View& own) {
            return nb::str{"<clframe.View of {}{}>"}.format(own.desc(),
                                                            own.cuda_device() ? " in CUDA" : "");
        });
    module.def("array_like",
               [](const Label& own) { return new_array(own.desc(), own.form).first; });
    module.def("view", view, nb::arg().none(), nb::arg().none(), nb::arg().none(), nb::arg().none(),
               nb::arg());
}

} // namespace clframe::python
