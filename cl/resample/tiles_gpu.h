// The tiled sampler for GPUs. A work-group first filters its tile's source columns into local
// memory, with filter_down(). Then make_outputs() filters along those rows, runs the stages, and
// stores. Each of the two is written for matrix units, and for a GPU's ordinary arithmetic.
//
// Samples are aligned to their size, and the words that hold the source can be read. GROUP_SIZE is
// a power of two.

#pragma once

#if SAMPLER == SAMPLER_MATRIX
#include "resample/tiles_matrix_across.h"
#else
#include "resample/tiles_gpu_across.h"
#endif

/// Makes a tile again with its colours weighed, unless it is opaque or clear throughout.
INLINE void weigh_tile(const Tile* tile, __local TileMemory* memory) {
    const bool is_mixed = alphas_met(memory)->not_opaque != 0 && alphas_met(memory)->not_clear != 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (is_mixed) {
        filter_down(tile, true, memory);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_mixed) {
        make_outputs(tile, true, memory);
    }
}

INLINE void make_tile(const Tile* tile, __local TileMemory* memory) {
    if (WEIGHS_BYTES) {
        if (get_local_id(0) == 0) {
            alphas_met(memory)->not_opaque = alphas_met(memory)->not_clear = 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (tile->kind == TILE_OF_OUTPUTS) {
        filter_down(tile, false, memory);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (tile->kind == TILE_OF_OUTPUTS) {
        make_outputs(tile, false, memory);
    } else if (formats.has_border != 0 && tile->kind == TILE_OF_BORDER) {
        WITH_RECIPE(recipe, tile, fill_border(recipe, tile, (int)get_local_id(0)))
    }
    if (WEIGHS_BYTES) {
        weigh_tile(tile, memory);
    }
}
