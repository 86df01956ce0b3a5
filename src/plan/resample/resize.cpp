#include "plan/resample/resize.hpp"

#include "format/geometry.hpp"
#include "format/rules.hpp"
#include "plan/resample/filters.hpp"
#include "plan/resample/passes.hpp"
#include "plan/rows/bit_fields.hpp"
#include "util/text.hpp"

namespace clframe::detail {
namespace {

bool weighs_by_alpha(const FrameDesc& source, const FrameDesc& destination,
                     const ResizeOptions& options) {
    return options.alpha == Alpha::straight && has_alpha(format_info(source.format)) &&
           has_alpha(format_info(destination.format));
}

/// A sampler weighs a sample by the alpha beside it, so planes are first interleaved. That also
/// gives each pixel a chroma of its own to weigh.
Plan interleave_and_resize(const Geometry& geometry, ResizeOptions options,
                           const Conditions& conditions) {
    const FrameDesc& source = geometry.source;
    const Rect crop = options.crop.value_or(Rect{0, 0, source.width, source.height});
    const bool is_yuv = format_info(source.format).family == Family::yuv;
    const Format rgb = format_info(source.format).bits > 8 ? Format::rgba64le : Format::rgba;
    const FrameDesc pixels =
        source.with_format(is_yuv ? Format::ayuv64le : rgb).resized(crop.width, crop.height);
    Plan plan;
    const int between = plan.add_intermediate(pixels);
    const ResizeOptions interleaving{.filter = Filter::bilinear, .crop = crop};
    plan.append(resampling_passes(resampling_of(source, pixels, interleaving), conditions),
                from_to(source_frame, between));
    options.crop.reset();
    plan.append(resampling_passes(resampling_of(pixels, geometry.destination, options), conditions),
                from_to(between, destination_frame));
    return plan;
}

/// Whether every sample is copied, so that there is nothing for alpha to weigh.
bool moves_nothing(const Geometry& geometry, const ResizeOptions& options) {
    const FrameDesc& source = geometry.source;
    const Rect whole{0, 0, source.width, source.height};
    return options.crop.value_or(whole) == whole && source.width == geometry.destination.width &&
           source.height == geometry.destination.height &&
           same_subsampling(source.format, geometry.destination.format) &&
           same_siting(source, geometry.destination);
}

} // namespace

void check_resize(const FrameDesc& source, const FrameDesc& destination,
                  const ResizeOptions& options) {
    for (const FrameDesc& desc : {source, destination}) {
        validate(desc);
        if (format_info(desc.format).sample == SampleType::s32) {
            refuse("cannot resample ", to_string(desc.format),
                   ": 32-bit integers do not survive the filter's arithmetic; use f32");
        }
    }
    check_filter_options(options);
    if (options.crop) {
        check_crop(source, *options.crop);
    }
    if (!options.convert_color) {
        check_same_color(source, destination, "make them equal, or set convert_color");
    }
}

Resampling resampling_of(const FrameDesc& source, const FrameDesc& destination,
                         const ResizeOptions& options, DepthRule depth_rule) {
    const FormatInfo& from = format_info(source.format);
    const FormatInfo& to = format_info(destination.format);
    Stages stages{
        (depth_rule == DepthRule::shift ? shift_matrix : color_matrix)(source, destination)};
    if (weighs_by_alpha(source, destination, options)) {
        const std::size_t alpha = components(from).size() - 1;
        stages.divide_by_alpha = {alpha, stages.matrix[components(to).size() - 1].gains[alpha],
                                  black_codes(source)};
    }
    return make_resampling(make_jobs(from, to, stages), source, destination, options);
}

Plan plan_resize(const Geometry& geometry, const ResizeOptions& options,
                 const Conditions& conditions) {
    return without_bit_fields(geometry, conditions, [&](const Geometry& planar) {
        ResizeOptions own = options;
        if (moves_nothing(planar, options)) {
            own.alpha = Alpha::independent;
        }
        if (weighs_by_alpha(planar.source, planar.destination, own) &&
            format_info(planar.source.format).plane_count > 1) {
            return interleave_and_resize(planar, options, conditions);
        }
        return resampling_passes(resampling_of(planar.source, planar.destination, own), conditions);
    });
}

} // namespace clframe::detail
