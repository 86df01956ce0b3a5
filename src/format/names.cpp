// The names of the enumerations of options and tags. Those that H.273 numbers are in tags.cpp.

#include <clframe/options.hpp>

#include "util/text.hpp"

/// Defines to_string() and parse_`word`(). `kind` is for messages, and the names are in the order
/// of the values.
#define CLFRAME_NAMES(Enum, word, kind, ...)                                                       \
    constexpr detail::EnumNames<Enum, std::array{__VA_ARGS__}.size()> word##_names{kind,           \
                                                                                   {__VA_ARGS__}}; \
    std::string_view to_string(Enum word) {                                                        \
        return word##_names.name(word);                                                            \
    }                                                                                              \
    Enum parse_##word(std::string_view name) {                                                     \
        return word##_names.parse(name);                                                           \
    }

namespace clframe {

CLFRAME_NAMES(Range, range, "range", "limited", "full")
CLFRAME_NAMES(Siting, siting, "siting", "left", "center", "topleft")
CLFRAME_NAMES(Scan, scan, "scan", "progressive", "top_first", "bottom_first", "interlaced",
              "top_field", "bottom_field")
CLFRAME_NAMES(Orientation, orientation, "orientation", "upright", "flip_horizontal", "rotate_180",
              "flip_vertical", "transpose", "rotate_90", "transverse", "rotate_270")
CLFRAME_NAMES(Field, field, "field", "top", "bottom")
CLFRAME_NAMES(Axis, axis, "axis", "vertical", "horizontal")
CLFRAME_NAMES(Filter, filter, "filter", "nearest", "bilinear", "bicubic", "lanczos", "area")
CLFRAME_NAMES(Edge, edge, "edge rule", "renormalize", "mirror", "clamp")
CLFRAME_NAMES(Alpha, alpha, "alpha", "independent", "straight")
CLFRAME_NAMES(Match, match, "library to match", "none", "pillow", "pillow-12", "torchvision")
CLFRAME_NAMES(Fit, fit, "fit", "stretch", "letterbox", "cover")
CLFRAME_NAMES(DepthRule, depth_rule, "depth rule", "scale", "shift")
CLFRAME_NAMES(ToneMap, tone_map, "tone map", "bt2390", "per_channel", "clip", "natural")
CLFRAME_NAMES(WarpEdge, warp_edge, "edge rule", "constant", "clamp", "mirror")
CLFRAME_NAMES(TensorLayout, tensor_layout, "tensor layout", "nchw", "nhwc")
CLFRAME_NAMES(ChannelOrder, channel_order, "channel order", "rgb", "bgr")
CLFRAME_NAMES(Anchor, anchor, "anchor", "center", "top_left")
CLFRAME_NAMES(Shape, shape, "kernel shape", "automatic", "general", "gpu", "cpu")
CLFRAME_NAMES(Launcher, launcher, "launcher", "automatic", "opencl", "cuda")

} // namespace clframe
