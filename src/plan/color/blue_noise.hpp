#pragma once

#include "plan/plan.hpp"

namespace clframe::detail {

/// The dither's thresholds, as cl/wire/light.h lays them out. They are the same on every host.
const SharedWords& blue_noise();

} // namespace clframe::detail
