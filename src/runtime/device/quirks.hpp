#pragma once

#include <clframe/device.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace clframe::detail {

/// The unit of a driver's event times, as a fraction of nanoseconds.
struct Tick {
    std::uint64_t nanoseconds = 1;
    std::uint64_t divisor = 1;
};

/// Everything that depends on who made the driver.
struct Quirks {
    bool can_time = true;
    Tick tick{};
    /// Kernels start only once their queue is flushed.
    bool needs_flush = true;
    /// A loop that calls the OpenCL library may be marked for vectorising.
    bool vectorizes_calls = true;
    /// The `BufferRect` commands may be used.
    bool copies_rectangles = true;
    /// A buffer may borrow memory that the driver has pinned.
    bool borrows_pinned = true;
    /// Kernels work in borrowed memory itself at any alignment, so it needs no download.
    bool works_in_borrowed = false;
    /// A work-item may loop for as long as the CPU shape does.
    bool runs_long_loops = true;
    /// See cl/target/matrix_units.h.
    bool has_matrix_units = false;
    /// A binary that holds one of these names is built again without optimisation or inlining.
    std::vector<std::string_view> missing_intrinsics;
    /// Goes before every kernel source.
    std::string prelude;
};

/// Mesa's CPU device, which is far slower than any other.
bool is_llvmpipe(const Device& device);

Quirks find_quirks(const Device& device);

} // namespace clframe::detail
