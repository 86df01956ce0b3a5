#pragma once

#include "cl/planes.h"
#include "format/geometry.hpp"
#include "runtime/submission.hpp"

namespace clframe::detail {

/// A frame as the SOURCE_PARAMETERS or DESTINATION_PARAMETERS of cl/picture.h.
struct FrameArguments {
    const Frame& frame;

    void add_to(ArgumentList& list) const {
        const std::size_t planes = plane_count(frame.desc());
        wire::Addresses addresses{};
        for (std::size_t index = 0; index < wire::MAX_PLANES; ++index) {
            // The first plane stands in for those that the format lacks.
            const auto& [buffer, layout] = Access::planes(frame)[index < planes ? index : 0];
            list.add(*buffer);
            addresses.planes[index] = {layout.offset_bytes, layout.picture_stride_bytes,
                                       layout.pitch_bytes};
        }
        list.add(addresses);
    }
};

} // namespace clframe::detail
