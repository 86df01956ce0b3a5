#pragma once

#include <clframe/frame_desc.hpp>

#include "util/integers.hpp"

#include <span>

namespace clframe::detail {

inline std::span<const Component> components(const FormatInfo& info) {
    return {info.components.data(), to_size(info.component_count)};
}

inline std::size_t plane_count(const FrameDesc& desc) {
    return to_size(format_info(desc.format).plane_count);
}

inline PlaneSize plane_size(const FrameDesc& desc, std::size_t plane) {
    return desc.plane_size(static_cast<int>(plane));
}

inline bool is_float(SampleType type) {
    return type == SampleType::f16 || type == SampleType::f32;
}

/// The component with the largest cells: chroma, where there is any.
inline const Component& coarsest_component(const FormatInfo& info) {
    return components(info).back();
}

/// Whether a co-sited or centred position applies on each axis.
inline bool cosited_across(Siting siting) {
    return siting != Siting::center;
}

inline bool cosited_down(Siting siting) {
    return siting == Siting::topleft;
}

/// The description of one plane seen as a frame of its own.
FrameDesc plane_desc(const FrameDesc& desc, int plane);

} // namespace clframe::detail
