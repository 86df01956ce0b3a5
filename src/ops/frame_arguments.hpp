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
    /// For one that the kernel does not read.
    FrameArguments() = default;

    explicit FrameArguments(const Frame& frame) {
        for (std::size_t plane = 0; plane < plane_count(frame.desc()); ++plane) {
            const Buffer* buffer = Access::planes(frame)[plane].buffer.get();
            buffers[plane] =
                plane > 0 && buffer->handle() == buffers[0]->handle() ? nullptr : buffer;
            addresses.planes[plane] = plane_address(frame, plane);
        }
    }

    void add_to(ArgumentList& list) const {
        for (const Buffer* buffer : buffers) {
            list.add(buffer);
        }
        list.add(addresses);
    }

    std::array<const Buffer*, wire::MAX_PLANES> buffers{}; ///< Null for the first one again.
    wire::Addresses addresses{};
};

} // namespace clframe::detail
