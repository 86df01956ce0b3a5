#pragma once

#include "plan/resample/resampling.hpp"

namespace clframe::detail {

/// The tiled sampler in a tuned shape that the frames suit, if the taps fit its tiles. Writes those
/// into the resampling's jobs. The caller adds the formats and the tables.
std::optional<Pass> tiles_pass(const EntryPoint& entry, Resampling& resampling,
                               const Conditions& conditions);

/// Cuts `width` by `height` outputs into tiles. Returns their number with the strips of the border.
int count_tiles(wire::JobTiles& tiles, int tile_width, int rows, int turn, int width, int height,
                const wire::Canvas& canvas);

} // namespace clframe::detail
