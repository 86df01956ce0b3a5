#pragma once

#include <clframe/frame_desc.hpp>

#include "plan/row_shape.hpp"

#include <optional>

namespace clframe::detail {

/// What a transform's program depends on, apart from its expression.
struct TransformFormats {
    Format a;
    std::optional<Format> b;
    bool masked;
    Format destination;
    /// The expression reads neither `x`, `c` nor whole pixels.
    bool by_sample = false;

    friend bool operator==(const TransformFormats&, const TransformFormats&) = default;
};

/// Whether the formats have their components on the same grids, where any is subsampled.
bool same_subsampling(Format a, Format b);

/// Throws InvalidArgument unless the sources are subsampled like the destination.
wire::TransformLayout transform_layout(const TransformFormats& formats);

std::string transform_defines(const wire::TransformLayout& layout, Format destination);

std::vector<RowPart> transform_parts(const wire::TransformLayout& layout,
                                     const FrameDesc& destination);

} // namespace clframe::detail
