#pragma once

#include "plan/resize_plan.hpp"

namespace clframe::detail {

/// How well a call's frames are aligned.
enum class Alignment {
    bytes,   ///< Some samples straddle a multiple of their size.
    samples, ///< Every sample is aligned.
    chunks,  ///< Source rows can be read in aligned 16 bytes; destination rows start on 4.
};

struct ShapeRequest {
    Shape shape = Shape::general;
    Alignment alignment = Alignment::bytes;
    std::size_t local_memory_bytes = 0;
    std::size_t max_group_size = 1;

    friend bool operator==(const ShapeRequest&, const ShapeRequest&) = default;
};

/// A kernel, and how to launch it.
struct KernelChoice {
    Shape shape = Shape::general;
    std::string_view file;
    std::string_view kernel;
    std::string defines;
    std::size_t group_size = 1;
    std::size_t tiles = 0; ///< For each picture, in a tuned shape.
};

/// The requested shape if its preconditions hold, else the general one. Writes the tiles into the
/// plan's jobs.
KernelChoice choose_kernel(ResizePlan& plan, const ShapeRequest& request);

} // namespace clframe::detail
