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
    explicit FrameArguments(const Frame& frame) {
        const std::size_t planes = plane_count(frame.desc());
        for (std::size_t index = 0; index < wire::MAX_PLANES; ++index) {
            // The first plane stands in for those that the format lacks.
            const std::size_t plane = index < planes ? index : 0;
            buffers[index] = Access::planes(frame)[plane].buffer.get();
            addresses.planes[index] = plane_address(frame, plane);
        }
    }

    void add_to(ArgumentList& list) const {
        for (const Buffer* buffer : buffers) {
            list.add(*buffer);
        }
        list.add(addresses);
    }

    std::array<const Buffer*, wire::MAX_PLANES> buffers{};
    wire::Addresses addresses{};
};

} // namespace clframe::detail
