#pragma once

// Plans as text, so that they can be read and tested without a device.

#include "plan/resample/resampling.hpp"

namespace clframe::detail {

/// A line for each pass, such as `pack_gpu: source -> yuv422p10le 64x48`, with its kernel and the
/// frames that it reads and writes. An intermediate shows as its format and size.
std::string to_string(const Plan& plan);

/// The arithmetic, and a line for each job.
std::string to_string(const Resampling& resampling);

} // namespace clframe::detail
