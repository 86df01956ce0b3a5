#pragma once

// Every rule about descriptions and layouts. Each check throws InvalidArgument.

#include <clframe/host_frame.hpp>

#include <string_view>

namespace clframe::detail {

void check_plane_index(const FrameDesc& desc, int plane);

/// The rectangle is not empty and lies inside the picture. `way_out` ends the message for one
/// that reaches outside.
void check_crop(const FrameDesc& desc, const Rect& rect, std::string_view way_out = {});

/// As check_crop, and the rectangle splits no chroma cell.
void check_view_crop(const FrameDesc& desc, const Rect& rect);

/// Rows and pictures of one plane do not run into each other. Returns the bytes from the plane's
/// lowest address to its end.
std::size_t check_plane_spacing(const FrameDesc& desc, std::size_t plane, std::size_t pitch_bytes,
                                std::size_t picture_stride_bytes);

void check_host_view(const ConstHostView& view);

/// What a message calls the two descriptions that it compares.
struct Sides {
    std::string_view first = "source";
    std::string_view second = "destination";
};

/// validate(), with `role` in front of the message.
void validate_as(const FrameDesc& desc, std::string_view role);

/// Within one family, matrix and range agree. `way_out` ends the message.
void check_same_color(const FrameDesc& source, const FrameDesc& destination,
                      std::string_view way_out, const Sides& sides = {});

/// No tag of light contradicts the other side's. An unspecified one contradicts nothing.
void check_same_light(const FrameDesc& source, const FrameDesc& destination,
                      std::string_view way_out, const Sides& sides = {});

/// The same for the scan and the orientation.
void check_same_layout(const FrameDesc& source, const FrameDesc& destination,
                       std::string_view way_out, const Sides& sides = {});

void check_counts(const FrameDesc& source, const FrameDesc& destination);

/// For what is read beside each destination sample, which `role` names. One picture serves any
/// count if `may_be_single`.
void check_same_size(const FrameDesc& read, const FrameDesc& destination, std::string_view role,
                     bool may_be_single);

/// Pictures that the first describes may be described by the second.
void check_same_pictures(const FrameDesc& first, const FrameDesc& second, const Sides& sides);

/// The same for an operation, whose source decides what it makes.
void check_same_pictures(const FrameDesc& made, const FrameDesc& destination);

} // namespace clframe::detail
