#pragma once

/// @file
/// Reading a picture at other positions: by a matrix, or by a map. docs/geometry.md defines the
/// results.
///
///     warp(stream, camera, level, Homography::rotation(-3.5, {960, 540}));

#include <clframe/homography.hpp>
#include <clframe/resize.hpp>

namespace clframe {

/// What a tap of warp() or remap() reads outside the picture.
enum class WarpEdge {
    constant, ///< The background.
    clamp,    ///< The edge sample.
    mirror,   ///< The reflection, with -1 reading 0.
};

[[nodiscard]] CLFRAME_API std::string_view to_string(WarpEdge edge);
[[nodiscard]] CLFRAME_API WarpEdge parse_warp_edge(std::string_view name);

/// How warp() and remap() sample. A plain value.
struct WarpOptions {
    /// `nearest`, `bilinear` or `bicubic`. It is not widened where the picture shrinks.
    Filter filter = Filter::bilinear;
    WarpEdge edge = WarpEdge::constant;
    /// It stands in for the source's samples, so Color::codes gives the source's codes. If it is
    /// named, it also shows through a source whose alpha the destination lacks.
    Color background{};

    /// These mean what they do in ResizeOptions.
    double bicubic_b = 0.0;
    double bicubic_c = 0.5;
    Alpha alpha = Alpha::straight;
    LightOptions light{};

    friend bool operator==(const WarpOptions&, const WarpOptions&) = default;
};

/// Moves every picture of `source` by the matrix, into the size, format and tags of
/// `destination`. A new matrix compiles and allocates nothing.
///
/// A source of another orientation is first turned to the destination's, and the matrix takes it
/// from there. The frames must have the same count and must not overlap. A matrix that is singular
/// or not finite is refused.
CLFRAME_API Event warp(const Stream& stream, const Frame& source, const Frame& destination,
                       const Homography& matrix, const WarpOptions& options = {});

/// The same with a matrix for each picture, in one launch.
CLFRAME_API Event warp(const Stream& stream, const Frame& source, const Frame& destination,
                       std::span<const Homography> matrices, const WarpOptions& options = {});

/// Warps each source to the destination at its index. There is a matrix for each picture of each
/// pair in turn, or else one for all.
CLFRAME_API Event warp(const Stream& stream, std::span<const Frame> sources,
                       std::span<const Frame> destinations, std::span<const Homography> matrices,
                       const WarpOptions& options = {});

/// The blocking form: host memory in, newly allocated host memory out.
[[nodiscard]] CLFRAME_API Result warp(const Context& context, const ConstHostView& source,
                                      const FrameDesc& destination, const Homography& matrix,
                                      const WarpOptions& options = {});

/// Reads each destination pixel at the source position that `map` holds for it. NaN gives the
/// background.
///
/// The map is `f32x2`, x before y, at the destination's size. One picture of it serves any count.
/// OpenCV's maps need 0.5 added.
CLFRAME_API Event remap(const Stream& stream, const Frame& source, const Frame& map,
                        const Frame& destination, const WarpOptions& options = {});
CLFRAME_API Event remap(const Stream& stream, std::span<const Frame> sources,
                        std::span<const Frame> maps, std::span<const Frame> destinations,
                        const WarpOptions& options = {});
[[nodiscard]] CLFRAME_API Result remap(const Context& context, const ConstHostView& source,
                                       const ConstHostView& map, const FrameDesc& destination,
                                       const WarpOptions& options = {});

} // namespace clframe
