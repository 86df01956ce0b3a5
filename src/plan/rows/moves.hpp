#pragma once

#include "cl/wire/moves.h"
#include "plan/plan.hpp"

namespace clframe::detail {

/// Where a destination sample comes from.
struct Movement {
    int across = wire::ORDER_SAME;
    int down = wire::ORDER_SAME;
    bool transposed = false; ///< Destination rows are source columns.

    friend bool operator==(const Movement&, const Movement&) = default;
};

/// Throws InvalidArgument if the format or the limits cannot hold the result.
FrameDesc moved(const FrameDesc& source, const Movement& movement);

/// The destination is moved() of the source.
Plan plan_move(const Geometry& geometry, const Movement& movement, const Conditions& conditions);

} // namespace clframe::detail
