#pragma once

#include <clframe/tensor.hpp>

#include "plan/resize_plan.hpp"

namespace clframe::detail {

/// These throw InvalidArgument.
void check_tensor_options(const TensorDesc& tensor, const TensorOptions& options);
void check_tensor_source(const FrameDesc& source, const Rect& box);

Placement place(const Rect& box, const TensorDesc& tensor, Fit fit);

/// False if every box of the source is sure to fit the tiles of the tuned kernels at their usual
/// size.
bool may_outgrow_tiles(const FrameDesc& source, const TensorDesc& tensor,
                       const TensorOptions& options);

/// The plan of one slot, from checked arguments. Its layout depends on the formats and options
/// alone, and so does its arithmetic, short of thousands of taps.
ResizePlan plan_tensor(const FrameDesc& source, const Rect& box, const TensorDesc& tensor,
                       const TensorOptions& options);

} // namespace clframe::detail
