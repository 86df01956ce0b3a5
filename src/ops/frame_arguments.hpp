#pragma once

#include "cl/planes.h"
#include "format/geometry.hpp"
#include "runtime/submission.hpp"

namespace clframe::detail {

/// A single picture stands for every picture of a launch.
inline wire::PlaneAddress plane_address(const Frame& frame, std::size_t plane) {
    const PlaneLayout& layout = Access::planes(frame)[plane].layout;
    return {layout.offset_bytes, frame.desc().count > 1 ? layout.picture_stride_bytes : 0,
            layout.pitch_bytes};
}

/// A frame as the FRAME_PARAMETERS or SOURCE_PARAMETERS of cl/picture.h.
struct FrameArguments {
    const Frame& frame;

    void add_to(ArgumentList& list) const {
        const std::size_t planes = plane_count(frame.desc());
        wire::Addresses addresses{};
        for (std::size_t index = 0; index < wire::MAX_PLANES; ++index) {
            // The first plane stands in for those that the format lacks.
            const std::size_t plane = index < planes ? index : 0;
            list.add(*Access::planes(frame)[plane].buffer);
            addresses.planes[index] = plane_address(frame, plane);
        }
        list.add(addresses);
    }
};

} // namespace clframe::detail
