// What a program is compiled for. The host defines these macros before every entry point, and no
// others; src/plan/program.cpp writes them.
//
//   KERNEL       the name that the kernel gets
//   SHAPE        how work is divided: one of the SHAPE values below
//   SAMPLER      how sources are fetched: one of the SAMPLER values
//   ALIGNMENT    what is known of the rows' addresses: one of the ALIGNED values
//   FORMATS      the initialiser of the sampler's description of the formats
//   TUNING       the initialiser of the kernel's own numbers, such as the size of a tile
//   FIXED        1 if a tuned kernel's taps are in fixed point, and 0 for floats
//   LIGHT        1 if a chain may have STAGE_LIGHT
//   ADJUSTS      which part of its item's Adjustment every chain applies, from 1; or 0 for none
//   GROUP_SIZE   the work-items of a group that shares local memory
//   LOCAL_BYTES  the size of that memory
//   SOURCES      the frames that an item reads: 1 or 3
//   IN_PLACE     1 if a source may be the destination
//   LIST_LENGTH  the buffers in each list of arguments, or 0 for one batch; see items.h

#pragma once

#define SHAPE_GENERAL 1
#define SHAPE_GPU 2
#define SHAPE_CPU 3

/// Reads along rows, with no filter.
#define SAMPLER_ROWS 0
/// Filters by tables of taps, down the columns and then along the rows.
#define SAMPLER_TAPS 1
/// Filters by a few weights that repeat, and are compiled in.
#define SAMPLER_STENCIL 2
/// Computes the place and the weights of its taps by itself.
#define SAMPLER_DIRECT 3
/// Filters as SAMPLER_TAPS does, by products of matrices.
#define SAMPLER_MATRIX 4

/// Rows may start anywhere.
#define ALIGNED_NOTHING 0
/// Source rows start on a chunk, and can be read to the end of their last. Destination rows start
/// on a word.
#define ALIGNED_SOURCES 1
/// Destination rows lie as the sources' do.
#define ALIGNED_ALL 2
