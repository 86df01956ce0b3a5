#pragma once

#include <clframe/convert.hpp>

#include "ops/calls.hpp"

namespace clframe::detail {

/// Validates a resize, and plans it unless the context has lately done the like. The step does not
/// refer to `options`.
Step resize_step(const Stream& stream, const Frame& source, const Frame& destination,
                 const ResizeOptions& options, DepthRule depth_rule = DepthRule::scale);

} // namespace clframe::detail
