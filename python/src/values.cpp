#include "values.hpp"

#include <nanobind/ndarray.h>

namespace clframe::python {
namespace {

template <typename Value>
Value cast(nb::handle from, const char* name, const char* wanted) {
    Value value{};
    if (!nb::try_cast(from, value)) {
        refuse_type(name, wanted, from);
    }
    return value;
}

template <typename Value>
using Values = nb::ndarray<const Value, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

using Points = nb::ndarray<double, nb::shape<-1, 2>, nb::c_contig, nb::device::cpu>;

template <typename Move>
void move_each(const Points& points, const Move& move) {
    for (std::size_t i = 0; i < points.shape(0); ++i) {
        const Point moved = move(Point{points(i, 0), points(i, 1)});
        points(i, 0) = moved.x;
        points(i, 1) = moved.y;
    }
}

Placement placement_of(nb::handle from) {
    return {
        member_of<Rect>(from, "content"),    member_of<double>(from, "scale_x"),
        member_of<double>(from, "scale_y"),  member_of<double>(from, "offset_x"),
        member_of<double>(from, "offset_y"), member_of<std::optional<Homography>>(from, "matrix")};
}

void bind_geometry(nb::module_& module) {
    module.def("rotation", [](double degrees, nb::handle center, double scale) {
        return Homography::rotation(degrees, value_of<Point>(center, "center"), scale).values;
    });
    module.def("from_opencv", [](const std::vector<double>& rows) {
        return Homography::from_opencv(rows).values;
    });
    module.def("similarity", [](nb::handle from, nb::handle to) {
        return Homography::similarity(value_of<std::vector<Point>>(from, "a point"),
                                      value_of<std::vector<Point>>(to, "a point"))
            .values;
    });
    module.def("inverse", [](nb::handle matrix) {
        return value_of<Homography>(matrix, "matrix").inverse().values;
    });
    module.def("move_points", [](nb::handle matrix, const Points& points) {
        move_each(points, value_of<Homography>(matrix, "matrix"));
    });
    module.def("frame_points", [](nb::handle placement, const Points& points) {
        move_each(points, std::bind_front(&Placement::frame_point, placement_of(placement)));
    });
    module.def("to_slot",
               [](nb::handle placement) { return placement_of(placement).to_slot().values; });
    module.def("slot_window", [](nb::handle placement, nb::handle rect, double mask_scale) {
        const Window own = placement_of(placement).window(value_of<Rect>(rect, "rect"), mask_scale);
        return nb::make_tuple(own.x, own.y, own.width, own.height);
    });
}

} // namespace

void refuse_type(const char* name, const char* wanted, nb::handle given) {
    nb::raise_type_error("%s must be %s, not %.80s", name, wanted, nb::repr(given).c_str());
}

void read(nb::handle from, const char* name, bool& to) {
    to = cast<double>(from, name, "True or False") != 0;
}

void read(nb::handle from, const char* name, int& to) {
    to = cast<int>(from, name, "an integer of 32 bits");
}

void read(nb::handle from, const char* name, float& to) {
    to = static_cast<float>(value_of<double>(from, name));
}

void read(nb::handle from, const char* name, double& to) {
    to = cast<double>(from, name, "a number");
}

void read(nb::handle from, const char* name, std::string& to) {
    to = cast<std::string>(from, name, "a string");
}

void read(nb::handle from, const char* name, Number& to) {
    to = PyIndex_Check(from.ptr()) != 0 ? Number{value_of<int>(from, name)}
                                        : Number{value_of<double>(from, name)};
}

void read(nb::handle from, const char* name, std::array<double, 3>& to) {
    if (PySequence_Check(from.ptr()) != 0) {
        to = cast<std::array<double, 3>>(from, name, "three numbers, or one");
    } else {
        to.fill(cast<double>(from, name, "three numbers, or one"));
    }
}

void read(nb::handle from, const char* name, Rect& to) {
    to = std::bit_cast<Rect>(
        cast<std::array<int, 4>>(from, name, "four integers: x, y, width and height"));
}

void read(nb::handle from, const char* name, Window& to) {
    to = std::bit_cast<Window>(
        cast<std::array<double, 4>>(from, name, "four numbers: x, y, width and height"));
}

void read(nb::handle from, const char* name, Point& to) {
    to = std::bit_cast<Point>(cast<std::array<double, 2>>(from, name, "two numbers: x and y"));
}

void read(nb::handle from, const char* name, Quantization& to) {
    std::tie(to.scale, to.zero_point) =
        cast<std::tuple<double, int>>(from, name, "a scale and a whole zero point");
}

void read(nb::handle from, const char* name, TagNumbers& to) {
    to = std::bit_cast<TagNumbers>(
        cast<std::array<int, 3>>(from, name, "three integers: matrix, transfer and primaries"));
}

void read(nb::handle from, const char* name, Color& to) {
    constexpr const char* wanted = "a gray, or R, G, B and perhaps alpha, from 0 to 255; or Codes";
    if (PySequence_Check(from.ptr()) == 0 && PyNumber_Check(from.ptr()) != 0) {
        to = cast<double>(from, name, wanted);
        return;
    }
    const bool are_codes = nb::hasattr(from, "codes");
    const auto values =
        cast<std::vector<double>>(are_codes ? nb::getattr(from, "codes") : from, name, wanted);
    if (values.size() > to.values.size() || (!are_codes && values.size() < 3)) {
        refuse_type(name, wanted, from);
    }
    to = are_codes ? Color::codes(0) : Color::rgb255(0, 0, 0);
    std::ranges::copy(values, to.values.begin());
}

void read(nb::handle from, const char* /*name*/, DrawItem& to) {
    to = {member_of<Rect>(from, "rect"),
          member_of<std::optional<Color>>(from, "color").value_or(Color{}),
          member_of<int>(from, "thickness")};
}

void read(nb::handle from, const char* name, Homography& to) {
    to.values = cast<std::array<double, 9>>(nb::getattr(from, "values"), name, "nine numbers");
}

void read(nb::handle from, const char* /*name*/, TensorDesc& to) {
    constexpr std::array types{SampleType::f32, SampleType::f16, SampleType::u8, SampleType::s8};
    const auto* type = std::ranges::find(types, member_of<std::string>(from, "dtype"), dtype_of);
    if (type == types.end()) {
        refuse_type("dtype", "float32, float16, uint8 or int8", nb::getattr(from, "dtype"));
    }
    to = {member_of<int>(from, "width"),
          member_of<int>(from, "height"),
          member_of<int>(from, "count"),
          member_of<TensorLayout>(from, "layout"),
          *type,
          member_of<int>(from, "channels")};
}

void read(nb::handle from, const char* name, const Lut*& to) {
    const nb::object own = nb::getattr(from, "_handle", nb::none());
    if (!nb::isinstance<Lut>(own)) {
        refuse_type(name, "a clframe.Lut", from);
    }
    to = nb::cast<const Lut*>(own);
}

void bind_values(nb::module_& module) {
    bind_geometry(module);

    using Triple = std::array<float, 3>;
    nb::class_<Lut>(module, "Lut")
        .def_static("make",
                    [](int points, const Values<float>& values, Triple low, Triple high) {
                        return Lut{points, {values.data(), values.size()}, {low, high}};
                    })
        .def_static("load_cube",
                    [](const nb::bytes& path) {
                        return Lut::load_cube(std::string{path.c_str(), path.size()});
                    })
        .def("parts", [](const Lut& lut) {
            const std::vector<float> values = lut.values();
            return nb::make_tuple(lut.points(),
                                  nb::bytes{values.data(), values.size() * sizeof(float)},
                                  lut.domain().min, lut.domain().max);
        });
    nb::class_<Function>(module, "Function")
        .def_static("expression", [](const std::string& text) { return Function{text}; })
        .def_static("builtin",
                    [](std::string_view name, const nb::tuple& arguments) {
                        std::vector<Number> numbers(arguments.size(), 0);
                        for (std::size_t i = 0; i < numbers.size(); ++i) {
                            read(arguments[i], "an argument", numbers[i]);
                        }
                        return builtin::named(name, numbers);
                    })
        .def_static("lookup_ints",
                    [](const std::vector<int>& table) { return builtin::lookup(table); })
        .def_static("lookup_floats",
                    [](const std::vector<float>& table) { return builtin::lookup(table); });
}

} // namespace clframe::python
