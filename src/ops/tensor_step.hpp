#pragma once

#include <clframe/tensor.hpp>

#include "ops/calls.hpp"

namespace clframe::detail {

/// A checked item, with the first of its slots.
struct SlottedItem {
    const Frame* frame;
    Rect box;
    int slot;
};

/// Whether one launch can read both frames.
bool share_launch(const Frame& a, const Frame& b);

/// For items that share a launch.
Step tensor_step(const Stream& stream, std::span<const SlottedItem> items, const Tensor& tensor,
                 const TensorOptions& options);

} // namespace clframe::detail
