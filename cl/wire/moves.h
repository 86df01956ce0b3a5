// What mirror.cl and rotate.cl are told. An *element* is the bytes that move as a whole: one pixel
// of a plane, or two pixels of a format like yuyv422.

#pragma once

#include "wire.h"

WIRE_BEGIN

/// Which source index a destination index reads.
enum { ORDER_SAME, ORDER_REVERSED, ORDER_MIRRORED };

typedef struct {
    int element_bytes; ///< The size of an element.
    int width;         ///< Of the destination, in elements.
    int height;
    int straight_end;   ///< A destination row is the source's up to this byte,
    int reversed_start; ///< and its elements in reverse from this one.
} MovedPlane;

typedef struct {
    int across; ///< The order along the destination's rows.
    int down;
    int packed_luma;   ///< The offset of luma, in samples, in a format like yuyv422; else -1.
    int packed_pixels; ///< The destination's width in such a format.
    MovedPlane outer;  ///< Planes 0 and 3, which hold luma and alpha.
    MovedPlane inner;  ///< Planes 1 and 2, which hold chroma.
} Move;
WIRE_SIZE(Move, 56);

/// The TUNING of both kernels. Where rows are only copied, and in the general shape, it is the same
/// for all formats, so that they share a program.
typedef struct {
    int outer_bytes; ///< The sizes of the elements.
    int inner_bytes;
    int packed_luma;
    int reverses;        ///< 0 if no row is reversed.
    int aligned_squares; ///< 1 if a GPU can read the rows of each square in aligned accesses.
    int most_planes;     ///< Bounds find_work()'s search, which is costly beside one small square.
} MoveTuning;
WIRE_SIZE(MoveTuning, 24);

/// A rotation's units are squares of elements. On a GPU, 32 neighbouring work-items make a *patch*
/// of PATCH_ACROSS by PATCH_DOWN squares, and patches are numbered down columns of PATCHES_DOWN.
/// write_aligned_words() relies on the 8 and the 4.
enum { PATCH_ACROSS = 8, PATCH_DOWN = 4, PATCHES_DOWN = 4 };

WIRE_END
