#pragma once

// Formats whose samples share words, such as v210. Only cl/pack.cl reads and writes their samples,
// and every other kernel works on the planar format that holds the same values.

#include "plan/plan.hpp"

#include <functional>

namespace clframe::detail {

/// That planar format's description; or `desc` itself, if it has no bit fields.
FrameDesc unpacked(const FrameDesc& desc);

/// SDI keeps the codes below 4 and above 1019 for its timing, so v210 that is computed avoids them.
enum class PackedCodes { legal, any };

/// From a format with bit fields to unpacked() of it, or back.
Pass pack_pass(const FrameDesc& source, const FrameDesc& destination, const Conditions& conditions,
               PackedCodes codes);

/// What `plan_for` makes of the geometry with every frame unpacked(), between the passes that
/// unpack and pack those frames. Where some of the destination's samples stay, any codes do.
Plan without_bit_fields(const Geometry& geometry, const Conditions& conditions,
                        const std::function<Plan(const Geometry&)>& plan_for,
                        PackedCodes codes = PackedCodes::legal);

/// The same for a kernel that needs no more than each pixel in bytes of its own. That holds of
/// x2rgb10le as it is, and not of v210. It writes any codes.
Plan in_whole_pixels(const Geometry& geometry, const Conditions& conditions,
                     const std::function<Plan(const Geometry&)>& plan_for);

} // namespace clframe::detail
