#pragma once

#include <functional>
#include <string>

namespace media {

/// Tells the user of something that may surprise, and does not stop the run.
using Notify = std::function<void(const std::string&)>;

inline void ignore_notice(const std::string& /*text*/) {}

} // namespace media
