#pragma once

#include <clframe/device.hpp>

#include <string>

namespace clframe::detail {

/// Everything that depends on who made the driver.
struct Quirks {
    bool can_time = true;
    /// Kernels start only once their queue is flushed.
    bool needs_flush = true;
    /// A loop that calls the OpenCL library may be marked for vectorising.
    bool vectorizes_calls = true;
    /// Goes before every kernel source.
    std::string prelude;
};

Quirks find_quirks(const Device& device);

} // namespace clframe::detail
