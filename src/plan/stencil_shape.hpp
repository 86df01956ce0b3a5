#pragma once

#include "plan/resize_shape.hpp"

namespace clframe::detail {

/// The stencil kernel of a tuned shape, if the plan suits it. The frames suit the shape.
std::optional<KernelChoice> stencil_kernel(const ResizePlan& plan, const ShapeRequest& request);

} // namespace clframe::detail
