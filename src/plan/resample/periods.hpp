#pragma once

#include "cl/wire/tiles.h"
#include "plan/resample/resampling.hpp"

namespace clframe::detail {

/// Narrower pictures get no program for their own ratio, since small sizes vary too much to repay
/// that.
inline constexpr int least_width_for_a_program = 480;

/// Whether a GPU can store neighbouring outputs as aligned words, which periods need.
bool stores_whole_words(const Resampling& resampling, const Conditions& conditions);

/// If the taps along the rows have periods that are worth a program, as cl/wire/tiles.h describes
/// them, writes those into the tuning and the jobs' tiles.
void find_periods(Resampling& resampling, wire::TileTuning& tuning);

} // namespace clframe::detail
