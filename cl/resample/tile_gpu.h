// What the tiled sampler for GPUs needs, whichever way it filters: its local memory, and its
// stores.

#pragma once

#include "memory/shifted_chunks.h"
#include "resample/tile.h"

typedef uint4 TileMemory;

/// Whether the first filter has met an alpha that is not opaque, and one that is not clear, in a
/// kernel that WEIGHS_BYTES. It lies in the last 16 bytes of local memory.
typedef struct {
    int not_opaque;
    int not_clear;
} Alphas;

INLINE __local Alphas* alphas_met(__local TileMemory* memory) {
    return (__local Alphas*)(memory + LOCAL_BYTES / sizeof(TileMemory) - 1);
}

INLINE void read_local_words(uint* words, __local const uint* at, int count) {
    if (count == 4) {
        const uint4 four = *(__local const uint4*)at;
        words[0] = four.x;
        words[1] = four.y;
        words[2] = four.z;
        words[3] = four.w;
    } else if (count == 2) {
        const uint2 two = *(__local const uint2*)at;
        words[0] = two.x;
        words[1] = two.y;
    } else {
        words[0] = *at;
    }
}

/// Takes the sums of the second filter through the stages. A kernel that WEIGHS_BYTES first makes
/// unweighed colours, which must not be divided by alpha.
INLINE void finish_pixel(float pixel[MAX_COMPONENTS], int2 place, RecipePointer recipe,
                         const StageData* values, bool are_weighed) {
    if (WEIGHS_BYTES && !are_weighed) {
        run_stages_unweighed(pixel, place, &recipe->chain, values);
    } else {
        run_stages(pixel, place, &recipe->chain, values);
    }
}

/// Stores the output at `place`, wherever the turn takes it.
INLINE void store_turned(const float pixel[MAX_COMPONENTS], int2 place, RecipePointer recipe,
                         const Tile* tile, const Rows planes[MAX_OUTPUTS]) {
    __global uchar* rows[MAX_OUTPUTS];
    const int2 at = turned(place, tile->job, &formats);
    find_rows(planes, &recipe->chain, at.y, rows);
    store_pixel(pixel, &recipe->chain, rows, at.x);
}

/// If output `leader` is the first in its plane, stores that plane's samples of `outputs`
/// neighbouring pixels, in whole words.
INLINE void store_unit(ChainPointer chain, int leader, int outputs,
                       float pixels[MOST_UNIT_OUTPUTS][MAX_COMPONENTS], Rows plane, int2 place) {
    if (!leads_plane(chain, leader)) {
        return;
    }
    __global uchar* at = row_of(plane, place.y) + place.x * pixel_bytes(chain, leader);
    float samples[MOST_UNIT_OUTPUTS * MAX_OUTPUTS];
    UNROLL_ON_GPU
    for (int x = 0; x < outputs; ++x) {
        UNROLL
        for (int i = 0; i < MAX_OUTPUTS; ++i) {
            if (follows(chain, i, leader)) {
                samples[x * chain->outputs[i].step + chain->outputs[i].offset] = pixels[x][i];
            }
        }
    }
    const int count = outputs * pixel_bytes(chain, leader) / 4;
    const int piece = piece_words(count);
    uint words[MOST_UNIT_OUTPUTS * MAX_OUTPUTS];
    UNROLL_ON_GPU
    for (int i = 0; i < count; ++i) {
        words[i] = encode_word(samples + i * 4 / chain->coding.bytes, chain->coding);
    }
    // Units of periods are planned to be aligned.
    if (SAMPLER != SAMPLER_MATRIX || (size_t)at % (4 * piece) == 0) {
        write_pieces(at, words, count);
        return;
    }
    UNROLL_ON_GPU
    for (int first = 0; first < count; first += piece) {
        write_shifted_words(at + 4 * first, words + first, piece);
    }
}
