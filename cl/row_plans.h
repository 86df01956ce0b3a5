// What the host tells the kernels that work along rows without filtering. It includes this file
// too.

#ifndef CLFRAME_ROW_PLANS_H
#define CLFRAME_ROW_PLANS_H

#include "planes.h"

#ifdef __cplusplus
namespace clframe::detail::wire {
#endif

/// A *part* of a picture, usually a plane, as rows of *units*, usually 16 bytes. Lengths are in the
/// kernel's own measure. What is left after the whole units is cut into short ones, since a GPU's
/// work-item would take long over it alone.
typedef struct {
    int rows;
    int length; ///< Of a row.
    int unit_length;
    int whole_units;
    int short_length;
    int units;           ///< In a row, of both kinds.
    unsigned reciprocal; ///< (2^32 - 1) / units, rounded down.
    int band_rows;       ///< For one work-item.
    int groups_end;      ///< Work-groups are numbered through all parts.
} Extent;

typedef struct {
    Extent parts[MAX_PLANES];
} Extents;

/// 48 bytes for each plane, which repeat along its rows. Every size of pixel divides that.
#define PATTERN_WORDS 12
typedef struct {
    unsigned words[MAX_PLANES * PATTERN_WORDS];
} Pattern;

/// Which source index a destination index reads.
enum { ORDER_SAME, ORDER_REVERSED, ORDER_MIRRORED };

typedef struct {
    int element_bytes; ///< What moves as a whole: a pixel of the plane, or two of yuyv422.
    int width;         ///< Of the destination, in elements.
    int height;
    int straight_end;   ///< A destination row is the source's up to this byte,
    int reversed_start; ///< and its elements in reverse from this one.
} MovedPlane;

typedef struct {
    int across; ///< The order along the destination's rows.
    int down;
    int packed_luma;      ///< The offset of luma in yuyv422 and uyvy422; else -1.
    int packed_pixels;    ///< The destination's width in those formats.
    MovedPlane planes[2]; ///< A third plane is like the second.
} Move;

/// A rotation's units are square blocks. A GPU's 32 neighbouring work-items do a *patch* of them,
/// and patches are numbered down columns of PATCHES_DOWN. write_aligned_words() relies on the 8 and
/// the 4.
enum { PATCH_ACROSS = 8, PATCH_DOWN = 4, PATCHES_DOWN = 4 };

enum { OPERAND_A, OPERAND_B, OPERAND_MASK, OPERAND_DESTINATION, OPERANDS };

enum { MAX_CHANNELS = 4, MAX_PARAMETERS = 16 };

/// Sample i of a channel's row is at `offset + i * step`.
typedef struct {
    int plane;
    int offset;
    int step;
} Channel;

typedef struct {
    Coding coding;
    int channel_count; ///< 0 if there is no such operand.
    Channel channels[MAX_CHANNELS];
} Operand;

/// The channels of a transform that have the same rows: all, or luma and chroma apart in 4:2:0. Its
/// *pixels* are the samples of the widest of them.
typedef struct {
    int cell; ///< 2 if some of the channels have a sample for every second pixel only; else 1.
    int unit_pixels; ///< A multiple of `cell`.
    int fold;        ///< Interleaved channels that are treated as one, of a longer row; else 1.
    int mask_rows;   ///< Rows of the mask from one row to the next.
    int pixels_per_sample[MAX_CHANNELS]; ///< 0 for a channel of the other part.
    int unit_bytes[OPERANDS][MAX_PLANES];
} TransformPart;

typedef struct {
    Operand operands[OPERANDS];
    int part_count;
    TransformPart parts[2];
} TransformLayout;

/// The bits of floats and ints.
typedef struct {
    unsigned words[MAX_PARAMETERS];
} Parameters;

#ifdef __cplusplus
} // namespace clframe::detail::wire
#endif

#endif
