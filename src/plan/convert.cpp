#include "plan/convert.hpp"

#include "format/geometry.hpp"
#include "format/rules.hpp"
#include "plan/color/light.hpp"
#include "plan/resample/filters.hpp"
#include "plan/resample/passes.hpp"
#include "plan/resample/resize.hpp"
#include "plan/rows/bit_fields.hpp"
#include "plan/rows/shifts.hpp"
#include "util/text.hpp"

namespace clframe {
namespace {

constexpr detail::EnumNames<DepthRule, 2> rules{"depth rule", {"scale", "shift"}};

} // namespace

std::string_view to_string(DepthRule rule) {
    return rules.name(rule);
}

DepthRule parse_depth_rule(std::string_view name) {
    return rules.parse(name);
}

namespace detail {
namespace {

/// If each destination sample is a source sample shifted left, by how much; right is negative. Such
/// a conversion needs no filter and no matrix.
std::optional<int> bare_shift(const FrameDesc& source, const FrameDesc& destination,
                              DepthRule rule) {
    const FormatInfo& from = format_info(source.format);
    const FormatInfo& to = format_info(destination.format);
    const ColorMatrix matrix = color_matrix(source, destination);
    if (from.component_count != to.component_count ||
        !same_subsampling(source.format, destination.format) || !same_siting(source, destination)) {
        return std::nullopt;
    }
    if (rule == DepthRule::shift) {
        return to.bits - from.bits;
    }
    // Widening limited range is a shift too. Narrowing it rounds, so it is not.
    const double gain = matrix[0].gains[0];
    const int shift = gain == 1 ? 0 : to.bits - from.bits;
    for (std::size_t row = 0; row < components(to).size(); ++row) {
        ColorRow shifted;
        shifted.gains[row] = shift < 0 ? 0 : 1 << shift;
        if (matrix[row].gains != shifted.gains || matrix[row].offset != 0) {
            return std::nullopt;
        }
    }
    return shift;
}

} // namespace

void check_convert(const FrameDesc& source, const FrameDesc& destination,
                   const ConvertOptions& options) {
    validate(source);
    validate(destination);
    rules.check(options.depth_rule);
    check_filter_options({.filter = options.filter});
    check_counts(source, destination);
    if (source.width != destination.width || source.height != destination.height) {
        refuse("the source is ", to_string(source), " and the destination ", to_string(destination),
               "; convert keeps the size, and resize can change both");
    }
    check_light(source, destination, options.light);
    if (options.depth_rule != DepthRule::shift) {
        return;
    }
    if (uses_light(options.light) || options.light.dither) {
        refuse("a shift can neither map light nor dither; use the depth rule scale");
    }
    const FormatInfo& from = format_info(source.format);
    const FormatInfo& to = format_info(destination.format);
    if (is_float(from.sample) || is_float(to.sample) ||
        (from.family == Family::rgb) != (to.family == Family::rgb)) {
        refuse("a shift cannot make ", to.name, " from ", from.name, "; use the depth rule scale");
    }
    check_same_color(source, destination,
                     "a shift cannot change that, so use the depth rule scale");
}

Plan plan_convert(const Geometry& geometry, const ConvertOptions& options,
                  const Conditions& conditions) {
    const ResizeOptions chroma{
        .filter = options.filter, .convert_color = true, .light = options.light};
    if (uses_light(options.light)) {
        return plan_resize(geometry, chroma, conditions);
    }
    const FrameDesc source = unpacked(geometry.source);
    const FrameDesc destination = unpacked(geometry.destination);
    const bool dithers_floats = options.light.dither &&
                                is_float(format_info(source.format).sample) &&
                                !is_float(format_info(destination.format).sample);
    const std::optional<int> shift =
        dithers_floats ? std::nullopt : bare_shift(source, destination, options.depth_rule);
    const bool one_is_packed = (source != geometry.source) != (destination != geometry.destination);
    if (shift && one_is_packed && source.format == destination.format) {
        return pack_pass(geometry.source, geometry.destination, conditions);
    }
    return without_bit_fields(geometry, conditions, [&](const Geometry& planar) -> Plan {
        if (shift) {
            return shift_pass(planar, *shift, conditions);
        }
        check_resize(source, destination, chroma);
        return by_way_of_planes(planar, conditions, [&](const Geometry& filtered) {
            return resampling_passes(
                resampling_of(source, filtered.destination, chroma, options.depth_rule),
                conditions);
        });
    });
}

} // namespace detail
} // namespace clframe
