#pragma once

// Signals that end a run, and the unfinished files that they must not leave behind.

#include <mutex>

namespace media {

/// For the start of main(), before there is any other thread. From then on a signal does what it
/// would have done at that moment, whatever handlers a driver installs.
void take_over_signals();

/// `path` must stay valid until keep_on_signal(). There is room for an output and a report.
void remove_on_signal(const char* path);
void keep_on_signal(const char* path);

/// While this is held, a signal from outside waits.
[[nodiscard]] std::unique_lock<std::mutex> delay_signals();

} // namespace media
