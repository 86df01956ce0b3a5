#pragma once

// The questions that the tool asks about a pixel format, each answered in one place.

#include <clframe/frame_desc.hpp>

#include <algorithm>

namespace media {

struct Size {
    int width = 0;
    int height = 0;

    friend bool operator==(const Size&, const Size&) = default;
};

inline clframe::Family family(clframe::Format format) {
    return format_info(format).family;
}

inline bool is_yuv(clframe::Format format) {
    return family(format) == clframe::Family::yuv;
}

inline bool has_color(clframe::Format format) {
    return is_yuv(format) || family(format) == clframe::Family::rgb;
}

inline bool has_alpha(clframe::Format format) {
    return family(format) != clframe::Family::array &&
           format_info(format).component_count > (has_color(format) ? 3 : 1);
}

/// The significant bits of a colour sample, be it an integer or a float.
inline int depth_bits(clframe::Format format) {
    return format_info(format).bits;
}

/// The pixels that share one chroma sample.
inline Size chroma_cell(clframe::Format format) {
    Size cell{1, 1};
    for (const clframe::Component& component : format_info(format).components) {
        cell = {std::max(cell.width, component.cell_width),
                std::max(cell.height, component.cell_height)};
    }
    return cell;
}

inline bool is_subsampled(clframe::Format format) {
    return chroma_cell(format) != Size{1, 1};
}

/// Whether players differ on the matrix of untagged YUV of this size. mpv goes by the width too,
/// and takes BT.709 where untagged_matrix() takes BT.601.
inline bool players_disagree(const clframe::FrameDesc& desc) {
    constexpr int narrowest_hd = 1280;
    return is_yuv(desc.format) && desc.width >= narrowest_hd &&
           clframe::untagged_matrix(desc.height) == clframe::Matrix::bt601;
}

} // namespace media
