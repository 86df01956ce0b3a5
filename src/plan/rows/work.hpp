#pragma once

// The passes of kernels that divide their work by cl/rows/work.h.

#include "cl/wire/rows.h"
#include "plan/plan.hpp"

namespace clframe::detail {

/// The planes that such a kernel works on together, usually one. The members are wire::Extent's.
struct RowPart {
    int rows = 0;
    int length = 0;
    int unit_length = 1;
    int short_length = 1;
    /// Whether a unit is only 16 bytes. A GPU's work-item then makes it in 2 rows, or 4 if the rows
    /// are not aligned, because finding its place costs as much as making one chunk.
    bool is_one_chunk = true;
    int gpu_rows = 0; ///< If not 0, the rows that a GPU's work-item makes instead.
};

/// One part for each plane, in units of 16 bytes.
std::vector<RowPart> plane_parts(const FrameDesc& desc);

/// How a kernel's tuned shapes read memory. Samples have to be aligned.
enum class Reads { bytes, samples };

/// The program in the shape that is asked for, or in another where the frames do not suit that.
Program row_program(const EntryPoint& entry, const Geometry& geometry, const Conditions& conditions,
                    Reads reads);

/// Its first argument is the Extents of the parts.
Pass row_pass(Program program, const std::vector<RowPart>& parts, const Conditions& conditions);

} // namespace clframe::detail
