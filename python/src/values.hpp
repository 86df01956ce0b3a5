#pragma once

// From Python's values to the library's. What is wrong raises a TypeError that names it.

#include <clframe/clframe.hpp>

#include "interpreter.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <bit>

namespace clframe::python {

[[noreturn]] void refuse_type(const char* name, const char* wanted, nb::handle given);

void read(nb::handle from, const char* name, bool& to);
void read(nb::handle from, const char* name, int& to);
void read(nb::handle from, const char* name, float& to);
void read(nb::handle from, const char* name, double& to);
void read(nb::handle from, const char* name, std::string& to);
void read(nb::handle from, const char* name, Number& to);
/// One number stands for all three.
void read(nb::handle from, const char* name, std::array<double, 3>& to);
void read(nb::handle from, const char* name, Rect& to);
void read(nb::handle from, const char* name, Window& to);
void read(nb::handle from, const char* name, Point& to);
void read(nb::handle from, const char* name, Quantization& to);
void read(nb::handle from, const char* name, TagNumbers& to);
/// From pairs of a tag's name and its value.
void read(nb::handle from, const char* name, Tags& to);

/// These come from the package's own classes.
void read(nb::handle from, const char* name, Color& to);
void read(nb::handle from, const char* name, Homography& to);
void read(nb::handle from, const char* name, FrameDesc& to);
void read(nb::handle from, const char* name, TensorDesc& to);

/// An enumerator goes by its name.
template <typename Enum>
requires std::is_enum_v<Enum>
void read(nb::handle from, const char* name, Enum& to) {
    constexpr auto parsers = std::make_tuple(
        parse_format, parse_matrix, parse_range, parse_siting, parse_transfer, parse_primaries,
        parse_scan, parse_orientation, parse_filter, parse_edge, parse_warp_edge, parse_alpha,
        parse_fit, parse_depth_rule, parse_tone_map, parse_axis, parse_field, parse_shape,
        parse_tensor_layout, parse_channel_order, parse_anchor);
    std::string text;
    read(from, name, text);
    to = std::get<Enum (*)(std::string_view)>(parsers)(text);
}

template <typename Value>
void read(nb::handle from, const char* name, std::optional<Value>& to) {
    if (!from.is_none()) {
        read(from, name, to.emplace());
    }
}

template <typename Value>
void read(nb::handle from, const char* name, std::vector<Value>& to) {
    for (const nb::handle item : from) {
        read(item, name, to.emplace_back());
    }
}

template <typename Value>
Value value_of(nb::handle from, const char* name) {
    Value value{};
    read(from, name, value);
    return value;
}

template <typename Value>
Value member_of(nb::handle object, const char* name) {
    return value_of<Value>(nb::getattr(object, name), name);
}

/// A call's keyword arguments. One that is None keeps its default.
class Keywords {
public:
    Keywords(const char* function, nb::dict given)
        : function_{function}, given_{std::move(given)} {}

    template <typename Value>
    Keywords& operator()(const char* name, Value& to) {
        if (const nb::handle value = take(name); value.is_valid() && !value.is_none()) {
            read(value, name, to);
        }
        return *this;
    }

    /// The LUT that `to` points to lives as long as this.
    Keywords& light(LightOptions& to);

    /// The members that resize() and to_tensor() have in common.
    template <typename Options>
    Keywords& filtering(Options& to) {
        return (*this)("filter", to.filter)("antialias", to.antialias)("edge", to.edge)(
            "bicubic_b", to.bicubic_b)("bicubic_c", to.bicubic_c)("lanczos_lobes",
                                                                  to.lanczos_lobes);
    }

    /// Raises TypeError for a keyword that was not asked for.
    void finish() const;

private:
    nb::handle take(const char* name);

    const char* function_;
    nb::dict given_;
    std::vector<std::string_view> taken_;
    std::optional<Lut> lut_;
};

/// As the members of the package's FrameDesc.
nb::tuple members_of(const FrameDesc& desc);

/// The functions that need no device.
void bind_descriptions(nb::module_& module);
void bind_values(nb::module_& module);

} // namespace clframe::python
