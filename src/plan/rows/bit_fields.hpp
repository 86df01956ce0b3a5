#pragma once

// Formats whose samples share words, such as v210. Only cl/pack.cl reads and writes their samples,
// and every other kernel works on the planar format that holds the same values.

#include "plan/plan.hpp"

#include <functional>

namespace clframe::detail {

/// That planar format's description; or `desc` itself, if it has no bit fields.
FrameDesc unpacked(const FrameDesc& desc);

/// SDI reserves the codes below 4 and above 1019 for its timing. `legal` clips v210 to avoid them.
enum class PackedCodes { legal, any };

/// From a format with bit fields to unpacked() of it, or back.
Pass pack_pass(const FrameDesc& source, const FrameDesc& destination, const Conditions& conditions,
               PackedCodes codes);

/// The plan that `plan_for` makes with every frame unpacked(), between the passes that unpack and
/// pack those frames. If some of the destination's samples are kept, no codes are clipped.
Plan without_bit_fields(const Geometry& geometry, const Conditions& conditions,
                        const std::function<Plan(const Geometry&)>& plan_for,
                        PackedCodes codes = PackedCodes::legal);

/// The same for a kernel that only needs each pixel to have bytes of its own. x2rgb10le has that as
/// it is. v210 is unpacked, and so is xv30le, whose top bits only packing sets. No codes are
/// clipped.
Plan in_whole_pixels(const Geometry& geometry, const Conditions& conditions,
                     const std::function<Plan(const Geometry&)>& plan_for);

} // namespace clframe::detail
