#pragma once

#include "plan/resample/resampling.hpp"

namespace clframe::detail {

/// Chooses the sampler: a stencil where the taps repeat, else tiles where those fit, and else the
/// general kernels.
Plan resampling_passes(Resampling resampling, const Conditions& conditions);

/// The program that runs where no tuned one can.
Program general_program(const Resampling& resampling);

} // namespace clframe::detail
