#pragma once

/// @file
/// Changing format and tags.

#include <clframe/resize.hpp>

namespace clframe {

/// How codes change with the number of bits.
enum class DepthRule {
    scale, ///< Black stays black and white white: full-range 255 becomes 65535.
    shift, ///< Up is `v << n` and down `v >> n`, whatever the range. The colour cannot change too.
};

[[nodiscard]] CLFRAME_API std::string_view to_string(DepthRule rule);
[[nodiscard]] CLFRAME_API DepthRule parse_depth_rule(std::string_view name);

struct ConvertOptions {
    Filter filter = Filter::bilinear; ///< For chroma whose subsampling or siting changes.
    DepthRule depth_rule = DepthRule::scale;
    LightOptions light{};
    /// If it is named, it shows through a source whose alpha the destination lacks.
    Color background{};

    friend bool operator==(const ConvertOptions&, const ConvertOptions&) = default;
};

/// Changes the format and the tags to the destination's. The picture keeps its upright size.
///
/// docs/formula.md defines the result. The frames must not overlap. The forms are those of
/// resize().
CLFRAME_API Event convert(const Stream& stream, const Frame& source, const Frame& destination,
                          const ConvertOptions& options = {});
CLFRAME_API Event convert(const Stream& stream, std::span<const Frame> sources,
                          std::span<const Frame> destinations, const ConvertOptions& options = {});
[[nodiscard]] CLFRAME_API Result convert(const Context& context, const ConstHostView& source,
                                         const FrameDesc& destination,
                                         const ConvertOptions& options = {});

} // namespace clframe
