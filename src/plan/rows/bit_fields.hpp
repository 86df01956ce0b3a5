#pragma once

// Formats whose samples share words, such as v210. Only cl/pack.cl reads and writes their samples,
// and every other kernel works on the planar format that holds the same values.

#include "plan/plan.hpp"

#include <functional>

namespace clframe::detail {

/// That planar format's description; or `desc` itself, if it has no bit fields.
FrameDesc unpacked(const FrameDesc& desc);

/// From a format with bit fields to unpacked() of it, or back.
Pass pack_pass(const FrameDesc& source, const FrameDesc& destination, const Conditions& conditions);

/// What `plan_for` makes of the geometry with every frame unpacked(), between the passes that
/// unpack and pack those frames.
Plan without_bit_fields(const Geometry& geometry, const Conditions& conditions,
                        const std::function<Plan(const Geometry&)>& plan_for);

/// The same for a kernel that needs no more than each pixel in bytes of its own. That holds of
/// x2rgb10le as it is, and not of v210.
Plan in_whole_pixels(const Geometry& geometry, const Conditions& conditions,
                     const std::function<Plan(const Geometry&)>& plan_for);

} // namespace clframe::detail
