#include "plan/resample/resize.hpp"

#include "format/geometry.hpp"
#include "format/rules.hpp"
#include "plan/color/light.hpp"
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

Resampling through(Stages stages, const FrameDesc& source, const FrameDesc& destination,
                   const ResizeOptions& options) {
    const FormatInfo& from = format_info(source.format);
    const FormatInfo& to = format_info(destination.format);
    if (weighs_by_alpha(source, destination, options)) {
        const std::size_t alpha = components(from).size() - 1;
        // A float has no code 0 for alpha to round to, so that of 16 bits stands in.
        const FrameDesc coded = is_float(to.sample) ? FrameDesc{Format::rgba64le} : destination;
        const std::size_t last = components(format_info(coded.format)).size() - 1;
        stages.divide_by_alpha = {alpha, color_matrix(source, coded)[last].gains[alpha],
                                  black_codes(source)};
    }
    stages.dither = options.light.dither;
    return make_resampling(make_jobs(from, to, stages), source, destination, options);
}

/// Adds the passes that make `desc` in the frame with that number, which is then the source.
void advance(Progress& progress, const FrameDesc& desc, int frame, const ResizeOptions& options,
             const std::optional<wire::LightSteps>& steps, const Conditions& conditions) {
    const Stages stages = color_stages(progress.desc, desc, steps);
    progress.plan.append(
        resampling_passes(through(stages, progress.desc, desc, options), conditions),
        from_to(progress.frame, frame));
    progress.desc = desc;
    progress.frame = frame;
}

/// Takes the crop to an intermediate frame in which each pixel has a chroma of its own.
void expand_crop(Progress& progress, Format format, const std::optional<wire::LightSteps>& steps,
                 const Conditions& conditions) {
    const FrameDesc& source = progress.desc;
    const Rect crop =
        std::exchange(progress.options.crop, {}).value_or(Rect{0, 0, source.width, source.height});
    FrameDesc pixels = source.with_format(format).resized(crop.width, crop.height);
    pixels.range = steps ? Range::full : pixels.range;
    advance(progress, pixels, progress.plan.add_intermediate(pixels),
            {.filter = Filter::bilinear, .crop = crop}, steps, conditions);
}

/// A sampler weighs a sample by the alpha beside it, so planes are first interleaved.
void interleave(Progress& progress, const Conditions& conditions) {
    const FormatInfo& info = format_info(progress.desc.format);
    const Format rgb = info.bits > 8 ? Format::rgba64le : Format::rgba;
    expand_crop(progress, info.family == Family::yuv ? Format::ayuv64le : rgb, {}, conditions);
}

/// Light is mapped at every pixel, and a second pass then filters chroma down.
void finish(Progress& progress, const FrameDesc& destination, const Conditions& conditions) {
    const FormatInfo& info = format_info(destination.format);
    ResizeOptions options = progress.options;
    if (!progress.steps || !is_subsampled(info)) {
        advance(progress, destination, destination_frame, options, progress.steps, conditions);
        return;
    }
    const FrameDesc whole =
        destination.with_format(has_alpha(info) ? Format::ayuv64le : Format::yuv444p16le);
    const LightOptions dither{.dither = std::exchange(options.light.dither, false)};
    advance(progress, whole, progress.plan.add_intermediate(whole), options, progress.steps,
            conditions);
    advance(progress, destination, destination_frame, {.filter = Filter::bilinear, .light = dither},
            {}, conditions);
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
    check_light(source, destination, options.light);
    if (!options.convert_color && !uses_light(options.light)) {
        check_same_color(source, destination, "make them equal, or set convert_color");
    }
}

Resampling resampling_of(const FrameDesc& source, const FrameDesc& destination,
                         const ResizeOptions& options, DepthRule depth_rule) {
    const auto matrix = depth_rule == DepthRule::shift ? shift_matrix : color_matrix;
    return through({matrix(source, destination)}, source, destination, options);
}

Progress start_light(const FrameDesc& source, const FrameDesc& destination,
                     const ResizeOptions& options, const Conditions& conditions) {
    Progress progress{source, options};
    if (!uses_light(options.light)) {
        return progress;
    }
    wire::LightSteps& steps =
        progress.steps.emplace(light_steps(source, destination, options.light));
    if (options.light.linear_light) {
        const wire::LightSteps decoding{std::exchange(steps.clips, 0),
                                        std::exchange(steps.decodes, wire::TRANSFER_NONE),
                                        0,
                                        0,
                                        0,
                                        0};
        const bool keeps_alpha =
            has_alpha(format_info(source.format)) && has_alpha(format_info(destination.format));
        expand_crop(progress, keeps_alpha ? Format::rgbaf32le : Format::gbrpf32le, decoding,
                    conditions);
    }
    return progress;
}

Plan plan_resize(const Geometry& geometry, const ResizeOptions& options,
                 const Conditions& conditions) {
    return without_bit_fields(geometry, conditions, [&](const Geometry& planar) {
        Progress progress = start_light(planar.source, planar.destination, options, conditions);
        if (moves_nothing(planar, options)) {
            progress.options.alpha = Alpha::independent;
        }
        if (weighs_by_alpha(progress.desc, planar.destination, progress.options) &&
            format_info(progress.desc.format).plane_count > 1) {
            interleave(progress, conditions);
        }
        finish(progress, planar.destination, conditions);
        return std::move(progress.plan);
    });
}

} // namespace clframe::detail
