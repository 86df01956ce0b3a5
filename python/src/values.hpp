#pragma once

// Between Python's values and the library's. What is wrong raises a TypeError that names it.

#include <clframe/clframe.hpp>

#include "interpreter.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <bit>
#include <functional>

namespace clframe::python {

using namespace nb::literals;

inline constinit const Imported array_type{"numpy", "ndarray"};
inline constinit const Imported as_array{"numpy", "asarray"};
inline constinit const Imported as_dtype{"numpy", "dtype"};

/// Throws InvalidArgument, with a message as `str.format` makes it.
template <typename... Parts>
[[noreturn]] void refuse(const char* pattern, const Parts&... parts) {
    throw InvalidArgument{nb::str{pattern}.format(parts...).c_str()};
}

/// The same for a TypeError.
template <typename... Parts>
[[noreturn]] void refuse_type(const char* pattern, const Parts&... parts) {
    throw nb::type_error(nb::str{pattern}.format(parts...).c_str());
}

/// `given` is not of the class that the package calls `kind`.
[[noreturn]] void refuse_class(const char* name, const char* kind, nb::handle given);

/// The object of one of the module's own classes.
template <typename Class>
Class& instance_of(nb::handle given, const char* name, const char* kind) {
    if (!nb::isinstance<Class>(given)) {
        refuse_class(name, kind, given);
    }
    return nb::cast<Class&>(given);
}

inline bool is_list(nb::handle given) {
    return nb::isinstance<nb::list>(given) || nb::isinstance<nb::tuple>(given);
}

/// The members of a list or a tuple, or else the object alone.
inline nb::tuple listed(nb::handle given) {
    return is_list(given) ? nb::tuple{given} : nb::make_tuple(given);
}

template <typename Value>
void add_once(std::vector<Value>& values, const Value& value) {
    if (std::ranges::count(values, value) == 0) {
        values.push_back(value);
    }
}

/// Binds a function of which any argument may be None.
template <typename Callable>
void define(nb::module_& module, const char* name, Callable function) {
    const auto bind = [&]<typename Result, typename... Arguments>(
                          const std::function<Result(Arguments...)>& /*for its type*/) {
        module.def(name, std::move(function),
                   (static_cast<void>(sizeof(Arguments)), nb::arg().none())...);
    };
    bind(std::function{function});
}

/// An argument that may be any number, as a keyword of an operation may.
struct Truth {
    operator bool() const { return value; }

    bool value = false;
};

struct Size {
    int width = 0;
    int height = 0;

    friend bool operator==(const Size&, const Size&) = default;
};

void read(nb::handle from, const char* name, bool& to);
void read(nb::handle from, const char* name, Truth& to);
void read(nb::handle from, const char* name, int& to);
void read(nb::handle from, const char* name, float& to);
void read(nb::handle from, const char* name, double& to);
void read(nb::handle from, const char* name, std::string& to);
void read(nb::handle from, const char* name, Number& to);
/// One number stands for all three.
void read(nb::handle from, const char* name, std::array<double, 3>& to);
void read(nb::handle from, const char* name, Size& to);
void read(nb::handle from, const char* name, Rect& to);
void read(nb::handle from, const char* name, Window& to);
void read(nb::handle from, const char* name, Point& to);
void read(nb::handle from, const char* name, Quantization& to);
void read(nb::handle from, const char* name, TagNumbers& to);
/// From a dict.
void read(nb::handle from, const char* name, Tags& to);

/// These come from the package's own classes.
void read(nb::handle from, const char* name, Color& to);
void read(nb::handle from, const char* name, DrawItem& to);
void read(nb::handle from, const char* name, Homography& to);
/// The LUT lives as long as `from`.
void read(nb::handle from, const char* name, const Lut*& to);
void read(nb::handle from, const char* name, const PeakTracker*& to);
void read(nb::handle from, const char* name, FrameDesc& to);
void read(nb::handle from, const char* name, TensorDesc& to);
void read(nb::handle from, const char* name, Placement& to);
/// That of a tensor, by NumPy's name.
void read(nb::handle from, const char* name, SampleType& to);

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

/// Returns false if the table of `Options` has no such row. None keeps the default.
template <typename Options>
bool set_option(Options& options, std::string_view name, nb::handle value) {
    bool is_known = false;
    for_each_option(options, [&](auto& member, const OptionInfo& info) {
        if (name == info.name) {
            is_known = true;
            if (!value.is_none()) {
                read(value, info.name, member);
            }
        }
    });
    return is_known;
}

/// Reads a call's keyword arguments by the table of `Options`, apart from those that `takes` takes.
template <typename Options>
Options options_of(const char* function, const nb::dict& keywords,
                   const std::function<bool(std::string_view, nb::handle)>& takes = {}) {
    Options options{};
    for (const auto [key, value] : keywords) {
        const auto name = nb::cast<std::string_view>(key);
        if (!(takes && takes(name, value)) && !set_option(options, name, value)) {
            refuse_type("{}() got an unexpected keyword argument {!r}", function, key);
        }
    }
    return options;
}

/// NumPy's name for it.
const char* dtype_of(SampleType sample);

/// The package's objects for the library's values.
nb::object object_of(const FrameDesc& desc);
nb::object object_of(const TensorDesc& desc);
nb::dict object_of(const Tags& tags);
nb::object object_of(const Homography& matrix);
nb::object object_of(const Placement& placement);
nb::object object_of(const Window& window);
nb::object object_of(Format format);

/// As FrameDesc::with_tags(), and a keyword that is None takes its tag away.
FrameDesc with_keywords(const FrameDesc& desc, const nb::dict& keywords);

/// The functions that need no device.
void bind_descriptions(nb::module_& module);
void bind_values(nb::module_& module);

} // namespace clframe::python

/// Lets a bound function take and return a type through read() and object_of(). `hint` is for type
/// checkers, and `word` is what a message calls the argument.
#define CLFRAME_CONVERTS(Type, hint, word)                                                         \
    template <>                                                                                    \
    struct nanobind::detail::type_caster<Type> {                                                   \
        static constexpr auto Name = const_name(hint);                                             \
        template <typename>                                                                        \
        using Cast = Type;                                                                         \
        template <typename>                                                                        \
        static constexpr bool can_cast() {                                                         \
            return true;                                                                           \
        }                                                                                          \
        bool from_python(handle from, uint32_t, cleanup_list*) noexcept {                          \
            return (given = from).is_valid();                                                      \
        }                                                                                          \
        explicit operator Type() const { return clframe::python::value_of<Type>(given, word); }    \
        template <typename Own>                                                                    \
        static handle from_cpp(const Own& value, rv_policy, cleanup_list*) {                       \
            return clframe::python::object_of(value).release();                                    \
        }                                                                                          \
        handle given;                                                                              \
    }

CLFRAME_CONVERTS(clframe::FrameDesc, "clframe.FrameDesc", "desc");
CLFRAME_CONVERTS(clframe::TensorDesc, "clframe.TensorDesc", "desc");
CLFRAME_CONVERTS(clframe::Homography, "clframe.Homography", "matrix");
CLFRAME_CONVERTS(clframe::Placement, "clframe.Placement", "placement");
CLFRAME_CONVERTS(clframe::Tags, "dict[str, object]", "tags");
CLFRAME_CONVERTS(clframe::python::Truth, "bool", "a switch");
CLFRAME_CONVERTS(clframe::Format, "str", "format");
CLFRAME_CONVERTS(clframe::Rect, "tuple[int, int, int, int]", "rect");
CLFRAME_CONVERTS(clframe::Window, "tuple[float, float, float, float]", "window");
CLFRAME_CONVERTS(clframe::Point, "tuple[float, float]", "center");
