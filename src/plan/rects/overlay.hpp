#pragma once

// Planning cl/overlay.cl. A layer is a geometry's source.

#include <clframe/light.hpp>
#include <clframe/overlay.hpp>

#include "cl/wire/layers.h"
#include "plan/plan.hpp"

namespace clframe::detail {

/// How a layer is blended.
struct LayerKind {
    bool is_mask = false;
    bool is_premultiplied = false;
    bool weighs_frame = false; ///< The frame has straight alpha.

    friend bool operator==(const LayerKind&, const LayerKind&) = default;
};

/// The layer as it is blended: each pixel has all its components, and lies as the frame's do. If
/// that is not the layer itself, a first pass makes it, and the plan depends on its size.
FrameDesc expanded_layer(const FrameDesc& layer, const FrameDesc& frame);

/// What a layer's stages go from and to. The colour of a mask is given in the frame's codes.
Geometry layer_colors(const FrameDesc& layer, bool is_mask, const FrameDesc& frame);

/// For checked arguments.
Plan plan_overlay(const Geometry& geometry, const LayerKind& kind, const Conditions& conditions);

} // namespace clframe::detail
