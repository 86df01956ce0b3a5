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
void read(nb::handle from, const char* name, DrawItem& to);
void read(nb::handle from, const char* name, Homography& to);
/// The LUT lives as long as `from`.
void read(nb::handle from, const char* name, const Lut*& to);
void read(nb::handle from, const char* name, FrameDesc& to);
void read(nb::handle from, const char* name, TensorDesc& to);

/// An enumerator goes by its name.
template <typename Enum>
requires std::is_enum_v<Enum>
void read(nb::handle from, const char* name, Enum& to) {
    std::string text;
    read(from, name, text);
    to = parse_name<Enum>(text);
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

/// Reads a call's keyword arguments by the table of `Options`. One that is None keeps its default.
template <typename Options>
Options options_of(const char* function, const nb::dict& keywords) {
    Options options{};
    for (const std::pair<nb::handle, nb::handle> keyword : keywords) {
        const auto name = nb::cast<std::string_view>(keyword.first);
        bool is_known = false;
        for_each_option(options, [&](auto& member, const OptionInfo& info) {
            if (name != info.name) {
                return;
            }
            is_known = true;
            if (!keyword.second.is_none()) {
                read(keyword.second, info.name, member);
            }
        });
        if (!is_known) {
            nb::raise_type_error("%s() got an unexpected keyword argument %s", function,
                                 nb::repr(keyword.first).c_str());
        }
    }
    return options;
}

/// NumPy's name for it.
const char* dtype_of(SampleType sample);

/// As the members of the package's FrameDesc.
nb::tuple members_of(const FrameDesc& desc);

/// The functions that need no device.
void bind_descriptions(nb::module_& module);
void bind_values(nb::module_& module);

} // namespace clframe::python
