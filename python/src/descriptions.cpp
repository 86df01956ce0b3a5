// Descriptions, and the library's rules for them. Each function returns the members of its result.

#include "values.hpp"

namespace clframe::python {
namespace {

template <typename Enum>
nb::object name_unless(Enum value, Enum unspecified) {
    return value != unspecified ? nb::cast(to_string(value)) : nb::none();
}

nb::tuple tuple_of(const TagNumbers& numbers) {
    return nb::make_tuple(numbers.matrix, numbers.transfer, numbers.primaries);
}

/// The name of the type of its samples, its family, and the bytes and rows of each plane.
nb::tuple layout_of(const FrameDesc& desc) {
    constexpr std::array families{"gray", "yuv", "rgb", "array"};
    const FormatInfo& info = format_info(desc.format);
    nb::list planes;
    for (int plane = 0; plane < info.plane_count; ++plane) {
        planes.append(
            nb::make_tuple(desc.plane_size(plane).row_bytes, desc.plane_size(plane).rows));
    }
    return nb::make_tuple(dtype_of(info.sample), families.at(static_cast<std::size_t>(info.family)),
                          nb::tuple{planes});
}

void bind_frame_desc(nb::module_& module) {
    // Reading a description takes longer than a small call, so the package keeps the result.
    nb::class_<FrameDesc>(module, "FrameDesc")
        .def_static("read", [](nb::handle given) { return value_of<FrameDesc>(given, "desc"); })
        .def("members", members_of)
        .def("layout", layout_of)
        .def("packed_bytes", &FrameDesc::packed_bytes)
        .def("equals", [](const FrameDesc& own, const FrameDesc& other) { return own == other; })
        .def("tag_numbers", [](const FrameDesc& own) { return tuple_of(own.tag_numbers()); })
        .def("effective_range",
             [](const FrameDesc& own) { return to_string(own.effective_range()); })
        .def("display_matrix", [](const FrameDesc& own) { return display_matrix(own.orientation); })
        .def("upright", [](const FrameDesc& own) { return members_of(own.upright()); })
        .def("with_format",
             [](const FrameDesc& own, nb::handle format) {
                 return members_of(own.with_format(value_of<Format>(format, "format")));
             })
        .def("with_tags", [](const FrameDesc& own, nb::handle tags) {
            return members_of(own.with_tags(value_of<Tags>(tags, "tags")));
        });
}

void bind_inputs(nb::module_& module) {
    module.def("completed",
               [](nb::handle format, int width, int height, nb::handle numbers, nb::handle tags) {
                   return members_of(completed(value_of<Format>(format, "format"), width, height,
                                               value_of<TagNumbers>(numbers, "numbers"),
                                               value_of<Tags>(tags, "tags")));
               });
    module.def("peak_of", peak_of);
    module.def("orientation_of", [](const std::array<std::int32_t, 9>& matrix) {
        return to_string(orientation_of(matrix));
    });
}

void bind_results(nb::module_& module) {
    module.def(
        "result_of",
        [](const FrameDesc& source, nb::handle format, nb::handle width, nb::handle height,
           nb::handle tags, bool is_plain_picture) {
            return members_of(
                result_of(source, {value_of<std::optional<Format>>(format, "format"),
                                   value_of<int>(width, "width"), value_of<int>(height, "height"),
                                   value_of<Tags>(tags, "tags"),
                                   is_plain_picture ? Medium::plain_picture : Medium::memory}));
        },
        nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::arg());
    module.def("mirrored", [](const FrameDesc& source, nb::handle axis) {
        return members_of(mirrored(source, {value_of<Axis>(axis, "axis")}));
    });
    module.def("flipped", [](const FrameDesc& source, nb::handle axis) {
        return members_of(flipped(source, {value_of<Axis>(axis, "axis")}));
    });
    module.def("rotated", [](const FrameDesc& source, nb::handle angle) {
        return members_of(rotated(source, {value_of<int>(angle, "angle")}));
    });
    module.def("deinterlaced",
               [](const FrameDesc& source) { return members_of(deinterlaced(source)); });
    module.def("fitted_within", [](const FrameDesc& source, int width, int height, double aspect) {
        return members_of(fitted_within(source, width, height, aspect));
    });
    module.def("center_crop", [](const FrameDesc& source, int shorter_side, int width, int height) {
        const Window window = center_crop(source, shorter_side, width, height);
        return nb::make_tuple(window.x, window.y, window.width, window.height);
    });
    module.def("tensor_storage", [](nb::handle tensor) {
        return members_of(value_of<TensorDesc>(tensor, "desc").storage());
    });
}

} // namespace

void read(nb::handle from, const char* /*name*/, Tags& to) {
    nb::dict given;
    for (const nb::handle pair : from) {
        given[pair[0]] = pair[1];
    }
    to = options_of<Tags>("with_tags", given);
}

void read(nb::handle from, const char* /*name*/, FrameDesc& to) {
    if (nb::try_cast(from, to, false)) {
        return;
    }
    to = {member_of<Format>(from, "format"),
          member_of<int>(from, "width"),
          member_of<int>(from, "height"),
          member_of<int>(from, "count"),
          member_of<Matrix>(from, "matrix"),
          member_of<std::optional<Range>>(from, "range"),
          member_of<Siting>(from, "siting"),
          member_of<std::optional<Transfer>>(from, "transfer").value_or(Transfer::unspecified),
          member_of<std::optional<Primaries>>(from, "primaries").value_or(Primaries::unspecified),
          member_of<std::optional<float>>(from, "peak_nits"),
          member_of<TagNumbers>(from, "came_as"),
          member_of<Scan>(from, "scan"),
          member_of<Orientation>(from, "orientation")};
    validate(to);
}

const char* dtype_of(SampleType sample) {
    constexpr std::array types{"uint8", "int8",    "uint16",  "int16",
                               "int32", "float16", "float32", "uint32"};
    return types.at(static_cast<std::size_t>(sample));
}

nb::tuple members_of(const FrameDesc& desc) {
    return nb::make_tuple(
        to_string(desc.format), desc.width, desc.height, desc.count, to_string(desc.matrix),
        desc.range ? nb::cast(to_string(*desc.range)) : nb::none(), to_string(desc.siting),
        name_unless(desc.transfer, Transfer::unspecified),
        name_unless(desc.primaries, Primaries::unspecified), desc.peak_nits, to_string(desc.scan),
        to_string(desc.orientation), tuple_of(desc.came_as));
}

void bind_descriptions(nb::module_& module) {
    bind_frame_desc(module);
    bind_inputs(module);
    bind_results(module);
    module.def("formats", [] {
        std::vector<std::string_view> names;
        std::ranges::transform(all_formats(), std::back_inserter(names), &FormatInfo::name);
        return names;
    });
}

} // namespace clframe::python
