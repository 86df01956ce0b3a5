// The transfer curves on the host, for tone curves and for single colours.
#pragma once

#include "format/light.hpp"
#include "util/square.hpp"

namespace clframe::detail {

/// SMPTE ST 2084, between nits and signals.
double pq_of(double nits);
double nits_of(double pq);

/// The signals that show an sRGB colour in another light. Its white has `white_nits` in HDR.
Triple from_srgb(const Triple& signals, const Light& to, double white_nits);

} // namespace clframe::detail
