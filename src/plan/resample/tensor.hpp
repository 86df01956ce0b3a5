#pragma once

#include <clframe/tensor.hpp>

#include "plan/plan.hpp"

namespace clframe::detail {

/// These throw InvalidArgument.
void check_tensor_options(const TensorDesc& tensor, const TensorOptions& options);
void check_tensor_source(const FrameDesc& source, const TensorDesc& tensor,
                         const TensorOptions& options);

/// A picture with the slot's size, channels and light for that source. Its codes go up to 255,
/// whatever the tensor's samples.
FrameDesc slot_colors(const TensorDesc& tensor, const TensorOptions& options,
                      const FrameDesc& source);

/// The plan of one slot, from a checked source. Its destination has a plane for each channel in
/// NCHW.
Plan plan_tensor(const Geometry& geometry, const TensorDesc& tensor, const TensorOptions& options,
                 const Conditions& conditions);

} // namespace clframe::detail
