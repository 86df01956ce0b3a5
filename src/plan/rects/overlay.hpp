#pragma once

// Planning cl/overlay.cl. A layer is a geometry's source.

#include <clframe/light.hpp>
#include <clframe/overlay.hpp>

#include "cl/wire/layers.h"
#include "plan/plan.hpp"

namespace clframe::detail {

/// Whether a pass first gives each pixel all its components, so that the plan depends on the size.
bool is_expanded_first(const FrameDesc& layer);

/// The description of what goes into a layer's stages, with the tags that are assumed.
FrameDesc layer_colors(const FrameDesc& layer, const LayerKind& kind, const FrameDesc& frame);

/// For checked arguments.
Plan plan_overlay(const Geometry& geometry, const Conditions& conditions);

} // namespace clframe::detail
