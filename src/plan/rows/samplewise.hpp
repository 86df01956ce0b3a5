#pragma once

// The passes of kernels that use cl/rows/samplewise.h.

#include "cl/wire/samplewise.h"
#include "plan/rows/work.hpp"

namespace clframe::detail {

/// `by_sample` says that the function reads neither `x`, `c` nor whole pixels. The sources are
/// subsampled like the destination, and nothing has bit fields.
wire::SamplewiseFormats samplewise_formats(const Geometry& given, bool by_sample);

Pass samplewise_pass(const EntryPoint& entry, const Geometry& geometry,
                     const wire::SamplewiseFormats& formats, const Conditions& conditions);

} // namespace clframe::detail
