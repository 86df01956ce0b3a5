#pragma once

// Finding the drivers: those of OpenCL's loader, and on Linux those that it misses.

#include "runtime/opencl.hpp"

#include <vector>

namespace clframe::detail {

/// The strings are those of Platform.
struct Driver {
    cl_platform_id platform = nullptr; ///< Null for one that has an error.
    std::string library{};
    std::string origin{};
    std::string error{};
};

/// Each platform once, with the loader's first. One thread may call it at a time.
std::vector<Driver> find_drivers();

} // namespace clframe::detail
