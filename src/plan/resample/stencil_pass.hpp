#pragma once

#include "plan/resample/resampling.hpp"

namespace clframe::detail {

/// The stencil sampler in a tuned shape that the frames suit, if the taps repeat. The caller adds
/// the formats and the tables.
std::optional<Pass> stencil_pass(const EntryPoint& entry, const Resampling& resampling,
                                 const Conditions& conditions);

} // namespace clframe::detail
