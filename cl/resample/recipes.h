// The formats and recipes of wire/resampling.h, as the samplers read them.

#pragma once

#include "pixel/launch_data.h"
#include "wire/resampling.h"

/// A float sum starts at -0, because -0 + x is x for every x, while +0 + -0 is +0.
#define EMPTY_SUM (-0.0f)

typedef FORMATS_SPACE const ResampleFormats* FormatsPointer;
typedef FORMATS_SPACE const Recipe* RecipePointer;

#if SHAPE != SHAPE_GENERAL
static __constant ResampleFormats formats = FORMATS;
#endif

/// Whether a tuned kernel weighs bytes by alpha in fixed point; taps.h says how.
#define WEIGHS_BYTES (FIXED && formats.alpha_step != 0)

/// Runs `statement` with the tile's `recipe` as a constant, so that it compiles to code for each
/// recipe alone.
#define WITH_RECIPE(recipe, tile, statement)                                                       \
    if (formats.recipe_count == 1 || (tile)->job->recipe == 0) {                                   \
        AT_RECIPE(recipe, 0, statement)                                                            \
    } else if (formats.recipe_count == 2 || (tile)->job->recipe == 1) {                            \
        AT_RECIPE(recipe, 1, statement)                                                            \
    } else if (formats.recipe_count == 3 || (tile)->job->recipe == 2) {                            \
        AT_RECIPE(recipe, 2, statement)                                                            \
    } else {                                                                                       \
        AT_RECIPE(recipe, 3, statement)                                                            \
    }
#define AT_RECIPE(recipe, index, statement)                                                        \
    const RecipePointer recipe = &formats.recipes[index];                                          \
    statement;

INLINE bool reads_feed(RecipePointer recipe, int input, int feed) {
    return input < recipe->chain.input_count && recipe->inputs[input].feed == feed;
}
