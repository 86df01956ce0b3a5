#pragma once

#include "cl/stencil_plan.h"
#include "plan/resize_plan.hpp"

#include <optional>

namespace clframe::detail {

/// How well a call's frames are aligned.
enum class Alignment {
    bytes,         ///< Some samples straddle a multiple of their size.
    samples,       ///< Every sample is aligned.
    words,         ///< The source can be read in aligned 32-bit words, too.
    source_chunks, ///< Source rows can be read in aligned 16 bytes; destination rows start on 4.
    chunks,        ///< Destination rows start on 16 bytes too.
};

struct ShapeRequest {
    Shape shape = Shape::general;
    Alignment alignment = Alignment::bytes;
    std::size_t local_memory_bytes = 0;
    std::size_t max_group_size = 1;

    friend bool operator==(const ShapeRequest&, const ShapeRequest&) = default;
};

/// What a tuned kernel asks of its tiles.
struct Tiling {
    int rows = 0;
    int span = 0;          ///< The samples that a tile may read from a row of a feed.
    int slack_samples = 0; ///< Of the span, lost to rounding the tile's origin down.
    int slack_pixels = 0;  ///< The same, for a kernel that rounds pixels.
    int widest = 0;
    int width_unit = 0; ///< Widths are multiples of this, or else halves of it down to `narrowest`.
    int narrowest = 0;
};

/// A kernel, and how to launch it.
struct KernelChoice {
    Shape shape = Shape::general;
    std::string_view file;
    std::string_view kernel;
    std::string defines;
    std::size_t group_size = 1;
    Tiling tiling{};
    std::size_t tiles = 0; ///< For each picture, in a tuned shape.
    std::optional<wire::StencilLaunch> stencil{};
};

/// The requested shape if its preconditions hold, else the general one. Writes the tiles into the
/// plan's jobs.
KernelChoice choose_kernel(ResizePlan& plan, const ShapeRequest& request);

/// What every tuned kernel is told of the formats.
std::string layout_defines(const ResizePlan& plan);

/// Gives each job the widest tiles that fit. Returns their number with those of the border, or 0 if
/// the plan needs the general shape.
std::size_t cut_tiles(ResizePlan& plan, const Tiling& tiling);

} // namespace clframe::detail
