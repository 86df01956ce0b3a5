#pragma once

// Opening a driver's library by name, on Linux. dlopen() would look in the working directory if a
// search path has an empty or a relative entry, as `LD_LIBRARY_PATH=$LD_LIBRARY_PATH:/x` can leave.

#include <string>

namespace clframe::detail {

struct OpenedLibrary {
    void* handle = nullptr; ///< For dlsym(). The library stays loaded, as drivers expect.
    std::string error{};    ///< Why a file that is there did not load.
};

/// `name` is an absolute path, or a file's name. A name stands for the copy that is loaded already,
/// or else for the first in the absolute directories that the dynamic linker searches.
OpenedLibrary open_system_library(const std::string& name);

/// The file that holds this code or data; empty if there is none.
std::string library_at(const void* address);

} // namespace clframe::detail
