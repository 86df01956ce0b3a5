#pragma once

// A fork copies a driver's state but not its threads, so the child would wait for them forever.

namespace clframe::detail {

/// Comes before anything that starts a driver or waits for one. Throws Error in the fork of a
/// process that has used OpenCL, through clframe or through another library.
void check_not_forked();

/// Whether this process has inherited objects of clframe's that can no longer end properly. It is
/// for destructors, and does not count as a use of OpenCL.
bool is_forked() noexcept;

} // namespace clframe::detail
