#pragma once

#include <clframe/stream.hpp>

#include "cl/row_plans.h"

#include <string>
#include <vector>

namespace clframe::detail {

/// A shape, and for the GPU's whether rows start on 16 bytes.
struct RowShape {
    Shape shape = Shape::general;
    bool aligned = false;

    friend bool operator==(const RowShape&, const RowShape&) = default;
};

/// One part of the work of a kernel that uses cl/row_work.h.
struct RowPart {
    int rows = 0;
    int length = 0;
    int unit_length = 1;
    int short_length = 1;
    /// On a GPU, a work-item's set-up costs as much as one chunk, so it does such a unit in several
    /// rows.
    bool is_one_chunk = true;
};

/// The last part's `groups_end` is the number of work-groups for a picture.
wire::Extents divide_rows(const std::vector<RowPart>& parts, RowShape shape,
                          std::size_t group_size);

/// One such `.cl` file, and what its kernel is called in each shape.
struct RowKernel {
    std::string_view file;
    std::string_view general;
    std::string_view gpu;
    std::string_view cpu;

    [[nodiscard]] std::string_view name(Shape shape) const;
    [[nodiscard]] std::string defines(RowShape shape) const;
};

} // namespace clframe::detail
