#pragma once

// The questions that the tool asks about a pixel format or a description, each answered in one
// place.

#include <clframe/tags.hpp>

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

/// Describes a file's frames by its `numbers` and its `own` other tags. The user's, `given`, win.
inline clframe::FrameDesc described(clframe::Format format, Size size,
                                    const clframe::TagNumbers& numbers, const clframe::Tags& own,
                                    clframe::Tags given) {
    const auto fall_back = [&](auto tag) { given.*tag = given.*tag ? given.*tag : own.*tag; };
    fall_back(&clframe::Tags::range);
    fall_back(&clframe::Tags::siting);
    fall_back(&clframe::Tags::peak_nits);
    fall_back(&clframe::Tags::scan);
    fall_back(&clframe::Tags::orientation);
    return completed(format, size.width, size.height, numbers, given);
}

/// What such frames are taken for by a reader who knows only their format and size.
inline clframe::FrameDesc untagged(const clframe::FrameDesc& desc) {
    return completed(desc.format, desc.width, desc.height);
}

} // namespace media
