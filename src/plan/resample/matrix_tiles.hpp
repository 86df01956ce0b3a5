#pragma once

#include "plan/resample/resampling.hpp"

namespace clframe::detail {

/// The tiled sampler on matrix units, if the device has those and the sums are integers. It
/// replaces the resampling's tables with panels. The caller adds the formats and the tables to the
/// pass.
std::optional<Pass> matrix_tiles_pass(Resampling& resampling, const Conditions& conditions);

} // namespace clframe::detail
