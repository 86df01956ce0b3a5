// What the kernels that work along rows, with no filter, are told.

#pragma once

#include "wire.h"

WIRE_BEGIN

/// A *part* of a picture, usually a plane, as rows of *units*, usually 16 bytes. Lengths are in the
/// kernel's own measure. What is left after the whole units is cut into short ones, since a GPU's
/// work-item would take long over it alone.
typedef struct {
    int rows;
    int length; ///< Of a row.
    int unit_length;
    int whole_units;
    int short_length;
    int units;       ///< In a row, of both kinds.
    uint reciprocal; ///< (2^32 - 1) / units, rounded down.
    int band_rows;   ///< For one work-item.
    int groups_end;  ///< Work-groups are numbered through all parts.
} Extent;

typedef struct {
    Extent parts[MAX_PLANES];
} Extents;
WIRE_SIZE(Extents, 144);

/// 48 bytes for each plane, which repeat along its rows. Every size of pixel divides that.
enum { PATTERN_WORDS = 12 };
typedef struct {
    uint words[+MAX_PLANES * PATTERN_WORDS];
} Pattern;
WIRE_SIZE(Pattern, 192);

/// The bits of a chunk that invert.cl keeps, and those that it then flips outside a plane of alpha.
typedef struct {
    uint keep[4];
    uint flip[4];
} Inversion;
WIRE_SIZE(Inversion, 32);

/// What deinterlace.cl is told. The coding is also the FORMATS of its tuned kernels.
typedef struct {
    Coding coding;
    int kept_parity; ///< Of the rows that are copied.
    int is_second;   ///< 1 if they are their frame's later field.
} Fields;
WIRE_SIZE(Fields, 24);

/// Three 10-bit samples share each word of a packed row. They repeat after `period` samples, which
/// are `pixels` pixels. It is the FORMATS of pack.cl.
typedef struct {
    int packs; ///< 1 if the destination is the packed side, and 0 if the source is.
    int period;
    int pixels;
    int planes[MAX_COMPONENTS]; ///< For each sample of a period, its plane on the planar side,
    int nths[MAX_COMPONENTS];   ///< and its place among the period's samples of that plane.
    int counts[3];              ///< For each plane, its samples in a period.
    int reserved_codes;         ///< Packing keeps clear of this many codes at each end.
} PackFormats;
WIRE_SIZE(PackFormats, 60);

WIRE_END
