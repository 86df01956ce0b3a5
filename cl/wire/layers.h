// What overlay.cl is told.

#pragma once

#include "rects.h"
#include "stages.h"

WIRE_BEGIN

/// How a layer's colours relate to its alpha.
enum {
    LAYER_STRAIGHT,
    LAYER_PREMULTIPLIED,
    LAYER_TO_DIVIDE, ///< Premultiplied, and divided by alpha before its stages.
    LAYER_MASK,      ///< Its one component is the alpha, and the colour is among its details.
};

/// The FORMATS of a tuned kernel. The layer is not subsampled.
typedef struct {
    Rasters layer;
    Rasters frame;
    Chain chain; ///< From the layer's components to all of the frame's, whose alpha is opaque.
    int kind;
    int alpha_component; ///< Of the layer, or -1.
    int clips;           ///< 1 if the chain's results must be clipped to the frame's codes.
    int cell_width;      ///< Of the frame's most subsampled component.
    int cell_height;
    int first_across; ///< The position of the first cell's sample, in quarters of a pixel.
    int first_down;
    int frame_alpha; ///< The frame's component that weighs its colours, or -1.
} LayerFormats;
WIRE_SIZE(LayerFormats, 500);

/// An item's tables.
typedef struct {
    LayerFormats formats;
    StageValues values;
    float alpha_gain; ///< These take the layer's alpha to 0 and 1.
    float alpha_offset;
    float frame_alpha_gain;
    float layer_black[MAX_COMPONENTS];
    float frame_black[MAX_COMPONENTS];
} Overlaying;
WIRE_SIZE(Overlaying, 760);

/// An item's details. All count the frame's pixels.
typedef struct {
    int x; ///< Of the layer's first pixel.
    int y;
    int visible[4]; ///< The part of the layer in the frame: left, top, right and bottom.
    int touched[4]; ///< The same for the whole cells over that, as far as the frame goes.
    float opacity;
    float color[MAX_COMPONENTS];
    int unused;
} LayerPlace;
WIRE_SIZE(LayerPlace, 64);

/// A work-group's tile of the touched pixels.
typedef struct {
    int cells_across;
    int rows; ///< An even number.
} LayerTuning;

WIRE_END
