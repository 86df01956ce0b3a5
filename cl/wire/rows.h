// What the kernels that work along rows, with no filter, are told.

#pragma once

#include "wire.h"

WIRE_BEGIN

/// How one *part* of a picture is divided into units. A part is the planes that a kernel works on
/// together, usually one, and a unit is usually 16 bytes of a row. Each kernel chooses what its
/// lengths count: bytes, words or pixels. The rest of a row, after its whole units, is cut into
/// short units, because one GPU work-item would be slow to do all of it.
typedef struct {
    int rows;
    int length; ///< Of a row.
    int unit_length;
    int whole_units;
    int short_length;
    int units;       ///< In a row, of both kinds.
    uint reciprocal; ///< (2^32 - 1) / units, rounded down.
    int band_rows;   ///< The rows that one work-item makes.
    int groups_end;  ///< Work-groups are numbered through all parts.
} Extent;

typedef struct {
    Extent parts[MAX_PLANES];
} Extents;
WIRE_SIZE(Extents, 144);

/// A fill's pattern has 48 bytes for each plane, which repeat along its rows. Every size of pixel
/// divides 48.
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
    int reserved_codes;         ///< Packing clips this many codes off each end of the range.
    int top_bits;               ///< What packing puts in the two bits above a word's samples.
} PackFormats;
WIRE_SIZE(PackFormats, 64);

WIRE_END
