// The members that a Frame, a Tensor and a Buffer all have.
#pragma once

#include "uses.hpp"

#include <nanobind/ndarray.h>

#include <functional>

namespace clframe::python {

/// Defines a class with `event`, `numpy()` and `__array__()`. Given one of its objects, `uses_of`
/// returns a pointer to its Uses, and `download` returns a new array of its contents.
template <typename Own, typename... Bases>
auto device_class(nb::module_& module, const char* name, const char* doc, const char* event_doc,
                  auto uses_of, auto download) {
    using Array = nb::typed<nb::object, nb::ndarray<nb::numpy>>;
    return local_class<Own, Bases...>(module, name, doc)
        .def_prop_ro(
            "event", [=](const Own& own) { return std::invoke(uses_of, own)->latest(); }, event_doc)
        .def(
            "numpy", [=](const Own& own) { return Array{std::invoke(download, own)}; },
            "Waits for the calls on it, and copies it to a new array.")
        .def(
            "__array__",
            [=](const Own& own, nb::handle dtype, std::optional<bool> copy) {
                if (copy == false) {
                    refuse("a {} is on its device, and has to be copied", name);
                }
                return Array{as_array(std::invoke(download, own), dtype)};
            },
            "dtype"_a = nb::none(), "copy"_a = nb::none());
}

} // namespace clframe::python
