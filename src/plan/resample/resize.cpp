#include "plan/resample/resize.hpp"

#include "format/geometry.hpp"
#include "format/rules.hpp"
#include "plan/color/light.hpp"
#include "plan/resample/filters.hpp"
#include "plan/resample/passes.hpp"
#include "plan/rows/bit_fields.hpp"
#include "plan/rows/patterns.hpp"
#include "plan/rows/shifts.hpp"
#include "util/text.hpp"

namespace clframe::detail {
namespace {

bool weighs_by_alpha(const FrameDesc& source, const FrameDesc& destination,
                     const ResizeOptions& options) {
    return options.alpha == Alpha::straight && has_alpha(format_info(source.format)) &&
           has_alpha(format_info(destination.format));
}

Jobs jobs_of(Stages stages, const FrameDesc& source, const FrameDesc& destination,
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
    return make_jobs(from, to, stages);
}

Framing framing_of(const FrameDesc& source, const FrameDesc& destination,
                   const ResizeOptions& options) {
    return make_framing(options.crop.value_or(whole_picture(source)), options.window,
                        {options.fit, options.pixel_aspect}, destination);
}

/// Light is mapped at every pixel, and a second pass then filters chroma down.
void finish(Progress& progress, const FrameDesc& destination) {
    const FormatInfo& info = format_info(destination.format);
    if (progress.steps && is_subsampled(info)) {
        Request& request = progress.request;
        const ResizeOptions last{
            .filter = Filter::bilinear,
            .light = {.dither = std::exchange(request.options.light.dither, false)},
            .background = std::exchange(request.options.background, {})};
        const Rect content = request.framing.content;
        const Rect cells = request.framing.content = on_whole_cells(content, destination);
        const FrameDesc whole =
            destination.with_format(has_alpha(info) ? Format::ayuv64le : Format::yuv444p16le);
        progress.advance(whole, progress.plan.add_intermediate(whole));
        progress.steps.reset();
        request = {last, {cells, window_of(cells), cells, content}};
    }
    progress.advance(destination, destination_frame);
}

/// Whether every sample is copied, so that there is nothing for alpha to weigh.
bool moves_nothing(const Geometry& geometry, const Request& request) {
    const FrameDesc& source = geometry.source;
    return request.framing == Framing::plain(whole_picture(source), source.width, source.height) &&
           request.blur == nullptr &&
           whole_picture(source) == whole_picture(geometry.destination) &&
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
    check_framing(options.window, {options.fit, options.pixel_aspect});
    if (options.background != Color{}) {
        (void)samples_of(destination, options.background);
    }
    check_light(source, destination, options.light);
    if (!options.convert_color && !uses_light(options.light)) {
        check_same_color(source, destination, "make them equal, or set convert_color");
    }
}

Resampling resampling_of(const FrameDesc& source, const FrameDesc& destination,
                         const ResizeOptions& options, DepthRule depth_rule) {
    const auto matrix = depth_rule == DepthRule::shift ? shift_matrix : color_matrix;
    return make_resampling(jobs_of({matrix(source, destination)}, source, destination, options),
                           source, destination,
                           {options, framing_of(source, destination, options)});
}

void set_border(Resampling& resampling, const Jobs& jobs, const Samples& border) {
    for (std::size_t job = 0; job < jobs.outlines.size(); ++job) {
        std::ranges::transform(jobs.outlines[job].components.outputs,
                               std::begin(resampling.head.jobs[job].canvas.border),
                               [&](std::size_t component) { return border[component]; });
    }
}

Progress::Progress(const FrameDesc& source, const FrameDesc& destination, const Request& asked,
                   const Conditions& its_conditions)
    : desc{source}, request{asked}, conditions{its_conditions} {
    const LightOptions& light = asked.options.light;
    if (!uses_light(light)) {
        return;
    }
    wire::LightSteps later = light_steps(source, destination, light);
    if (light.linear_light) {
        const bool keeps_alpha =
            has_alpha(format_info(source.format)) && has_alpha(format_info(destination.format));
        expand_crop(keeps_alpha ? Format::rgbaf32le : Format::gbrpf32le,
                    wire::LightSteps{std::exchange(later.clips, 0),
                                     std::exchange(later.decodes, wire::TRANSFER_NONE), 0, 0, 0,
                                     0});
    }
    steps = later;
}

void Progress::interleave_for(const FrameDesc& destination) {
    const FormatInfo& info = format_info(desc.format);
    if (weighs_by_alpha(desc, destination, request.options) && info.plane_count > 1) {
        const Format rgb = info.bits > 8 ? Format::rgba64le : Format::rgba;
        expand_crop(info.family == Family::yuv ? Format::ayuv64le : rgb, {});
    }
}

Jobs Progress::jobs_to(const FrameDesc& destination) const {
    return jobs_of(color_stages(desc, destination, steps), desc, destination, request.options);
}

void Progress::advance(const FrameDesc& made, int number) {
    const Jobs jobs = jobs_to(made);
    Resampling resampling = make_resampling(jobs, desc, made, request);
    if (resampling.head.formats.has_border != 0) {
        set_border(resampling, jobs, samples_of(made, request.options.background));
    }
    plan.append(resampling_passes(std::move(resampling), conditions), from_to(frame, number));
    desc = made;
    frame = number;
}

/// Takes the crop to an intermediate frame in which each pixel has a chroma of its own.
void Progress::expand_crop(Format format, const std::optional<wire::LightSteps>& first_steps) {
    Request later = request;
    later.framing = within_reach(request.framing, request.options);
    const Rect crop = later.framing.crop;
    later.framing = later.framing.from(crop.x, crop.y);
    FrameDesc pixels = desc.with_format(format).resized(crop.width, crop.height);
    pixels.range = first_steps ? Range::full : pixels.range;

    request = {{.filter = Filter::bilinear}, Framing::plain(crop, crop.width, crop.height)};
    const auto later_steps = std::exchange(steps, first_steps);
    advance(pixels, plan.add_intermediate(pixels));
    request = later;
    steps = later_steps;
}

Framing within_reach(const Framing& framing, const ResizeOptions& options) {
    constexpr int widest_cell = 4;
    const double ratio = std::max({framing.window.width / framing.target.width,
                                   framing.window.height / framing.target.height, 1.0});
    Framing narrowed = framing;
    narrowed.crop = framing.near_window((filter_radius(options) + 1) * ratio * widest_cell);
    return narrowed;
}

Plan plan_resize(const Geometry& geometry, const ResizeOptions& options,
                 const Conditions& conditions, const BlurOptions* blur) {
    Request request{options, framing_of(geometry.source, geometry.destination, options), blur};
    if (request.framing.content.width == 0) {
        return plan_fill({geometry.destination, geometry.destination}, options.background,
                         conditions);
    }
    const auto filter = [&](const Geometry& planar) {
        if (moves_nothing(planar, request)) {
            request.options.alpha = Alpha::independent;
        }
        Progress progress{planar.source, planar.destination, request, conditions};
        progress.interleave_for(planar.destination);
        finish(progress, planar.destination);
        return std::move(progress.plan);
    };
    return without_bit_fields(geometry, conditions, [&](const Geometry& whole_samples) {
        return by_way_of_planes(whole_samples, conditions, filter);
    });
}

} // namespace clframe::detail
