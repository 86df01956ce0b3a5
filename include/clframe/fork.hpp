#pragma once

/// @file
/// Forked processes. A fork copies a driver's state but not its threads, so the child would wait
/// for them forever. The library guards its own calls. These are for a binding, or another wrapper,
/// that takes locks of its own around those calls or decides when objects end.

#include <clframe/export.hpp>

namespace clframe {

/// Throws Error in the fork of a process that has used OpenCL, through clframe or through another
/// library. Call it before anything that starts a driver or waits for one; it counts as such a use.
CLFRAME_API void check_not_forked();

/// Whether this process has inherited objects of clframe's that can no longer end properly. It is
/// for destructors, and does not count as a use of OpenCL.
[[nodiscard]] CLFRAME_API bool is_forked() noexcept;

} // namespace clframe
