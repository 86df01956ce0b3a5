#pragma once

#include <clframe/frame_desc.hpp>

#include "util/integers.hpp"

#include <algorithm>
#include <span>
#include <tuple>

namespace clframe::detail {

inline std::span<const Component> components(const FormatInfo& info) {
    return {info.components.data(), to_size(info.component_count)};
}

inline Family family(const FrameDesc& desc) {
    return format_info(desc.format).family;
}

/// Whether every member agrees, so that any call takes the two for the same.
inline bool identical(const FrameDesc& a, const FrameDesc& b) {
    const auto members = [](const FrameDesc& d) {
        return std::tie(d.format, d.width, d.height, d.count, d.matrix, d.range, d.siting,
                        d.transfer, d.primaries, d.peak_nits, d.came_as, d.scan, d.orientation);
    };
    return members(a) == members(b);
}

/// The description without the tags that may change from one frame of a clip to the next.
inline FrameDesc lasting_tags(FrameDesc desc) {
    desc.scan = Scan::progressive;
    desc.peak_nits.reset();
    return desc;
}

/// Whether the two take the same memory, whatever their tags.
inline bool same_extent(const FrameDesc& a, const FrameDesc& b) {
    return a.format == b.format && a.width == b.width && a.height == b.height && a.count == b.count;
}

inline std::size_t plane_count(const FrameDesc& desc) {
    return to_size(format_info(desc.format).plane_count);
}

inline PlaneSize plane_size(const FrameDesc& desc, std::size_t plane) {
    return desc.plane_size(static_cast<int>(plane));
}

inline bool is_float(SampleType type) {
    return type == SampleType::f16 || type == SampleType::f32 || type == SampleType::bf16;
}

inline bool is_signed(SampleType type) {
    return type == SampleType::s8 || type == SampleType::s16 || type == SampleType::s32;
}

inline bool is_chroma(const Component& component) {
    return component.role == Role::cb || component.role == Role::cr;
}

inline bool is_alpha(const Component& component) {
    return component.role == Role::alpha;
}

inline bool has_alpha(const FormatInfo& info) {
    return std::ranges::any_of(components(info), is_alpha);
}

/// The component with the largest cells: chroma, where there is any.
inline const Component& coarsest_component(const FormatInfo& info) {
    return info.components[info.family == Family::yuv ? 1 : 0];
}

inline bool is_subsampled(const FormatInfo& info) {
    return coarsest_component(info).cell_width * coarsest_component(info).cell_height != 1;
}

/// Whether the formats have their components on the same grids, where any is subsampled.
bool same_subsampling(Format a, Format b);

inline bool is_packed_422(const FormatInfo& info) {
    return info.plane_count == 1 && is_subsampled(info);
}

/// Whether samples are bit fields, which share their words.
inline bool has_bit_fields(const FormatInfo& info) {
    return info.sample == SampleType::u10x3;
}

/// The bit of a row at which its sample `index` starts, with the padding below it.
inline int sample_bit(const FormatInfo& info, int index) {
    return has_bit_fields(info) ? index / 3 * 32 + index % 3 * info.bits
                                : index * 8 * sample_bytes(info.sample);
}

/// The sample of a pixel such as rgb0's that belongs to no component.
inline std::optional<int> padding_offset(const FormatInfo& info) {
    const int step = info.components[0].step;
    if (step <= info.component_count) {
        return std::nullopt;
    }
    const bool is_first = std::ranges::min(components(info), {}, &Component::offset).offset > 0;
    return is_first ? 0 : step - 1;
}

/// The samples of every kind in a row of the component's plane.
inline int row_samples(const FrameDesc& desc, const Component& component) {
    return static_cast<int>(desc.plane_size(component.plane).row_bytes) /
           sample_bytes(format_info(desc.format).sample);
}

/// The component's samples in a row. At an odd width, yuyv422 has a slot for one more luma sample
/// than it has pixels.
inline int row_slots(const FrameDesc& desc, const Component& component) {
    return is_packed_422(format_info(desc.format)) ? row_samples(desc, component) / component.step
                                                   : divide_up(desc.width, component.cell_width);
}

inline Rect whole_picture(const FrameDesc& desc) {
    return {0, 0, desc.width, desc.height};
}

/// The component's samples whose cells overlap pixels of the picture.
inline Rect cells_over(const Rect& pixels, const Component& component) {
    const int left = pixels.x / component.cell_width;
    const int top = pixels.y / component.cell_height;
    return {left, top, divide_up(pixels.x + pixels.width, component.cell_width) - left,
            divide_up(pixels.y + pixels.height, component.cell_height) - top};
}

/// The part of any rectangle that lies in the picture. It is all zeros if there is none.
Rect clipped(const Rect& rect, const FrameDesc& desc);

/// The pixels of all the coarsest cells that overlap `pixels`, as far as the picture goes.
Rect on_whole_cells(const Rect& pixels, const FrameDesc& desc);

/// The same, and widened to the blocks in which v210 stores its rows and to the four rows of an
/// interlaced 4:2:0 cell, so that it can be a view.
Rect on_whole_blocks(const Rect& pixels, const FrameDesc& desc);

/// The shortest run of bytes in a plane's row that holds each of the plane's components.
int element_bytes(const FormatInfo& info, std::size_t plane);

/// Where a component's samples lie along one axis.
struct Sampling {
    int cell = 1;           ///< Pixels that share a sample: 1, 2 or 4.
    int first_quarters = 2; ///< The position of the first sample, in quarters of a pixel.

    friend bool operator==(const Sampling&, const Sampling&) = default;
};

Sampling sampling_across(const FrameDesc& desc, const Component& component);
Sampling sampling_down(const FrameDesc& desc, const Component& component);

/// The description with the other field first, if it says which is.
FrameDesc with_fields_swapped(FrameDesc desc);

/// Whether both name the order of their fields, and those differ.
inline bool swaps_fields(const FrameDesc& a, const FrameDesc& b) {
    return a.scan != b.scan && with_fields_swapped(a).scan == b.scan;
}

/// Whether chroma lies in the same places, given that the formats are subsampled alike.
bool same_siting(const FrameDesc& a, const FrameDesc& b);

/// The description of one plane seen as a frame of its own.
FrameDesc plane_desc(const FrameDesc& desc, int plane);

} // namespace clframe::detail
