#pragma once

// Where pictures lie in other libraries' arrays. The package says what they hold.

#include "values.hpp"

namespace clframe::python {

/// Pictures in arrays, on the host or in CUDA's memory.
struct View {
    HostView pixels;
    std::vector<std::shared_ptr<const void>> owners;
    bool is_writable = true;
    std::optional<int> cuda_device;
};

void bind_arrays(nb::module_& module);

} // namespace clframe::python
