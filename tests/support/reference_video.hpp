#pragma once

// docs/video.md, sample by sample. These call nothing of the library's.

#include <clframe/deinterlace.hpp>
#include <clframe/overlay.hpp>

#include "support/reference_resize.hpp"

namespace test {

/// A Layer on the host.
struct HostLayer {
    Picture picture;
    int x = 0;
    int y = 0;
    double opacity = 1;
    bool premultiplied = false;
    std::optional<clframe::Color> color{};

    [[nodiscard]] clframe::Layer of(const clframe::Frame& frame) const {
        return {frame, x, y, opacity, premultiplied, color};
    }
};

Exact reference_overlay(const Picture& frame, const HostLayer& layer);

/// `around` is empty, or has the frame before and the frame after.
Exact reference_deinterlace(const Picture& frame, const std::vector<Picture>& around,
                            const clframe::DeinterlaceOptions& options);

} // namespace test
