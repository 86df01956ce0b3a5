#pragma once

#include <clframe/tensor.hpp>

#include "plan/plan.hpp"

#include <variant>

namespace clframe::detail {

/// These throw InvalidArgument.
void check_tensor_options(const TensorDesc& tensor, const TensorOptions& options);
void check_tensor_source(const FrameDesc& source, const TensorDesc& tensor,
                         const TensorOptions& options);

/// A picture with the slot's size, channels and light for that source. Its codes go up to 255,
/// whatever the tensor's samples.
FrameDesc slot_colors(const TensorDesc& tensor, const TensorOptions& options,
                      const FrameDesc& source);

/// One plan serves every box, whose taps the device makes.
struct AnyBox {
    friend bool operator==(AnyBox, AnyBox) = default;
};

/// One plan serves every matrix.
struct AnyMatrix {
    friend bool operator==(AnyMatrix, AnyMatrix) = default;
};

/// What a slot shows of its source.
using SlotView = std::variant<Framing, AnyBox, AnyMatrix>;

/// The plan of one slot, from a checked source. Its destination has a plane for each channel in
/// NCHW.
Plan plan_tensor(const Geometry& geometry, const SlotView& view, const TensorDesc& tensor,
                 const TensorOptions& options, const Conditions& conditions);

} // namespace clframe::detail
