#pragma once

// The passes of kernels that divide their work by cl/rows/work.h.

#include "cl/wire/rows.h"
#include "plan/plan.hpp"

namespace clframe::detail {

/// One part of such a kernel's work.
struct RowPart {
    int rows = 0;
    int length = 0;
    int unit_length = 1;
    int short_length = 1;
    /// On a GPU, a work-item's set-up costs as much as one chunk, so it does such a unit in several
    /// rows.
    bool is_one_chunk = true;
    int gpu_rows = 0; ///< If not 0, it does the unit in this many.
};

/// Each plane in units of 16 bytes.
std::vector<RowPart> plane_parts(const FrameDesc& desc);

/// How a kernel's tuned shapes read memory. Samples have to be aligned.
enum class Reads { bytes, samples };

/// The program in the shape that is asked for, or in another where the frames do not suit that.
Program row_program(const EntryPoint& entry, const Geometry& geometry, const Conditions& conditions,
                    Reads reads);

/// Its first argument is the Extents of the parts.
Pass row_pass(Program program, const std::vector<RowPart>& parts, const Conditions& conditions);

} // namespace clframe::detail
