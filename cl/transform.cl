// transform: a user's expression of each sample, or of each pixel. The host appends the definition
// of clframe_evaluate(), which names the samples `a` and `b` and holds the expression. For each
// destination sample, a work-item then
//
//   1. reads the samples of both sources at that place, whatever their formats;
//   2. evaluates the expression, and rounds and saturates its value to the destination's codes;
//   3. stores that, unless the mask is 0 there.
//
// The parameters' values are an argument, and a look-up table is the item's table, so neither needs
// a new program.

#include "rows/samplewise.h"

__kernel void KERNEL(ITEM_PARAMETERS, Extents extents, Parameters parameters) {
    const Operands operands = find_operands(ITEM, extents);
    const clframe_inputs in = {{0}, {0},        0,
                               0,   parameters, (__global const uint*)item_tables(tables, items)};
    map_samples(&operands, &in);
}
