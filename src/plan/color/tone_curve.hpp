#pragma once

#include "cl/wire/light.h"

namespace clframe::detail {

/// BT.2390's EETF between two peaks, for light that counts in `unit_nits`. It changes nothing
/// unless the source's peak is the higher.
wire::ToneCurve tone_curve(double source_peak_nits, double destination_peak_nits, double unit_nits);

} // namespace clframe::detail
