#pragma once

#include <clframe/frame_desc.hpp>

#include "plan/row_shape.hpp"

namespace clframe::detail {

/// Where a destination sample comes from.
struct Movement {
    int across = wire::ORDER_SAME;
    int down = wire::ORDER_SAME;
    bool transposed = false; ///< Destination rows are source columns.
};

/// Throws InvalidArgument if the format or the limits cannot hold the result.
FrameDesc moved(const FrameDesc& source, const Movement& movement);

struct MovePlan {
    RowKernel kernel;
    std::string defines;
    wire::Move move{};
    std::vector<RowPart> parts;
};

MovePlan plan_move(const FrameDesc& source, const Movement& movement, RowShape rows);

} // namespace clframe::detail
