#include "plan/convert.hpp"

#include "format/geometry.hpp"
#include "format/options.hpp"
#include "format/rules.hpp"
#include "plan/color/light.hpp"
#include "plan/resample/filters.hpp"
#include "plan/resample/resize.hpp"
#include "plan/rows/bit_fields.hpp"
#include "plan/rows/shifts.hpp"
#include "util/text.hpp"

namespace clframe::detail {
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

StageOptions stage_options(const ConvertOptions& options) {
    return {Alpha::straight, options.background, options.light, options.depth_rule};
}

/// Whether the call does more than take each pixel through a matrix where it lies.
bool does_more_than_matrix(const Geometry& geometry, const ConvertOptions& options) {
    const FrameDesc& source = geometry.source;
    const FrameDesc& destination = geometry.destination;
    const FormatInfo& to = format_info(destination.format);
    const bool filters_chroma =
        is_subsampled(to) &&
        !(same_subsampling(source.format, destination.format) && same_siting(source, destination));
    const bool uses_alpha =
        has_alpha(format_info(source.format)) &&
        (has_alpha(to) ? filters_chroma && options.depth_rule != DepthRule::shift
                       : is_named(options.background));
    return uses_alpha || source.orientation != destination.orientation ||
           drops_a_field(source, destination) || swaps_fields(source, destination) ||
           light_steps(geometry, options.light);
}

} // namespace

void check_convert(const FrameDesc& source, const FrameDesc& destination,
                   const ConvertOptions& options) {
    validate(source);
    validate(destination);
    check_options(options);
    check_counts(source, destination);
    const Turn turn = turn_between(source, destination);
    if (turn.axes(source.width, source.height) !=
        std::pair{destination.width, destination.height}) {
        refuse("the source is ", to_string(source), turn.transposes ? ", which is turned," : "",
               " and the destination ", to_string(destination),
               "; convert keeps the size, and resize can change both");
    }
    check_light(source, destination, options.light);
    const Geometry geometry{.destination = destination,
                            .source = source,
                            .lowers_peak = lowers_peak(source, destination, options.light)};
    const bool does_more = does_more_than_matrix(geometry, options);
    if (does_more) {
        check_resampling(source, destination, stage_options(options));
    }
    if (options.depth_rule != DepthRule::shift) {
        return;
    }
    if (does_more || options.light.dither) {
        refuse("a shift changes only the depth, and this call also has to map light, dither, turn, "
               "deinterlace or add a background; use the depth rule scale, or give the destination "
               "the source's tags");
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

FrameDesc laid_like(const FrameDesc& source, const FrameDesc& destination) {
    const auto [width, height] =
        turn_between(source, destination).axes(source.width, source.height);
    FrameDesc laid = deinterlaced(unpacked(source)).resized(width, height);
    laid.orientation = destination.orientation;
    return laid;
}

Plan plan_convert(const Geometry& geometry, const ConvertOptions& options,
                  const Conditions& conditions) {
    const FrameDesc source = unpacked(geometry.source);
    const FrameDesc destination = unpacked(geometry.destination);
    Request request{{options.filter},
                    Framing::plain(whole_picture(source), destination.width, destination.height,
                                   turn_between(source, destination)),
                    stage_options(options)};
    if (does_more_than_matrix(geometry, options)) {
        return plan_filter(geometry, request, conditions);
    }
    const bool dithers_floats = options.light.dither &&
                                is_float(format_info(source.format).sample) &&
                                !is_float(format_info(destination.format).sample);
    const std::optional<int> shift =
        dithers_floats ? std::nullopt : bare_shift(source, destination, options.depth_rule);
    if (!shift) {
        check_resampling(source, destination, request.stages);
        request.stages.alpha = Alpha::independent;
        return plan_request(geometry, request, conditions);
    }
    const bool one_is_packed = (source.format != geometry.source.format) !=
                               (destination.format != geometry.destination.format);
    if (one_is_packed && source.format == destination.format) {
        return pack_pass(geometry.source, geometry.destination, conditions, PackedCodes::legal);
    }
    return without_bit_fields(geometry, conditions, [&](const Geometry& planar) -> Plan {
        return shift_pass(planar, *shift, conditions);
    });
}

} // namespace clframe::detail
