#pragma once

#include <clframe/transform.hpp>

#include "ops/calls.hpp"

namespace clframe::detail {

/// Validates and plans a transform. `b` may be null. The step does not refer to `options`, apart
/// from its mask.
Step transform_step(const Stream& stream, const Frame& a, const Frame* b, const Frame& destination,
                    const TransformOptions& options);

} // namespace clframe::detail
