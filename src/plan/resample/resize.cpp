#include "plan/resample/resize.hpp"

#include "format/geometry.hpp"
#include "format/options.hpp"
#include "format/rules.hpp"
#include "plan/color/light.hpp"
#include "plan/resample/filters.hpp"
#include "plan/resample/passes.hpp"
#include "plan/rows/bit_fields.hpp"
#include "plan/rows/deinterlace.hpp"
#include "plan/rows/patterns.hpp"
#include "plan/rows/shifts.hpp"
#include "util/text.hpp"

#include <cmath>

namespace clframe::detail {
namespace {

AlphaRule alpha_rule(const FrameDesc& destination, const ResizeOptions& options) {
    AlphaRule rule{options.alpha == Alpha::straight};
    if (is_named(options.background)) {
        rule.background = codes_of(destination, options.background, options.light.white_nits);
    }
    return rule;
}

/// A sampler weighs a sample by the alpha beside it, so planes have to be interleaved first.
bool interleaves(const FrameDesc& source, const FrameDesc& destination,
                 const ResizeOptions& options) {
    return has_alpha(format_info(source.format)) && plane_count(source) > 1 &&
           alpha_rule(destination, options).weighs(source, destination);
}

Framing framing_of(const FrameDesc& source, const FrameDesc& destination,
                   const ResizeOptions& options) {
    return make_framing(options.crop.value_or(whole_picture(source)), options.window,
                        {options.fit, options.pixel_aspect}, destination,
                        turn_between(source, destination));
}

/// Light is mapped at every pixel, and a second pass then filters chroma down.
void finish(Progress& progress) {
    const FrameDesc& destination = progress.destination;
    const FormatInfo& info = format_info(destination.format);
    if (progress.steps && is_subsampled(info)) {
        Request& request = progress.request;
        const ResizeOptions last{
            .filter = Filter::bilinear,
            .alpha = request.options.alpha,
            .light = {.white_nits = request.options.light.white_nits,
                      .dither = std::exchange(request.options.light.dither, false)},
            .background = request.options.background};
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

/// Whether no output is made of several pixels, so that there is nothing for alpha to weigh.
bool mixes_no_pixels(const Geometry& geometry, const Request& request) {
    const FrameDesc& source = geometry.source;
    const FrameDesc& destination = geometry.destination;
    if (request.blur != nullptr || request.options.filter == Filter::nearest) {
        return request.blur == nullptr;
    }
    const auto& [crop, window, target, content, turn] = request.framing;
    const Component& cell = coarsest_component(format_info(destination.format));
    const bool keeps_pixels = turn.axes(window.width, window.height) ==
                                  std::pair{1.0 * target.width, 1.0 * target.height} &&
                              std::fmod(window.x, cell.cell_width) == 0 &&
                              std::fmod(window.y, cell.cell_height) == 0;
    const bool keeps_fields = !is_interlaced(destination.scan) ||
                              (!swaps_fields(source, destination) &&
                               std::fmod(window.y - target.y, 2 * cell.cell_height) == 0);
    const bool keeps_chroma =
        !is_subsampled(format_info(destination.format)) ||
        (turn.is_none() && same_subsampling(source.format, destination.format) &&
         same_siting(source, destination));
    return keeps_pixels && keeps_fields && keeps_chroma;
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
    check_options(options);
    if (options.crop) {
        check_crop(source, *options.crop);
    }
    check_framing(options.window, {options.fit, options.pixel_aspect});
    check_light(source, destination, options.light);
    if (is_named(options.background)) {
        (void)samples_of(destination, options.background);
    }
    if (drops_a_field(source, destination)) {
        check_can_deinterlace(source);
    } else if (is_interlaced(source.scan) && source.orientation != destination.orientation) {
        refuse("fields cannot be turned, and the source's orientation is ",
               to_string(source.orientation), " and the interlaced destination's ",
               to_string(destination.orientation), "; describe the destination as progressive");
    }
}

bool expands_crop(const FrameDesc& source, const FrameDesc& destination,
                  const ResizeOptions& options) {
    return options.light.linear_light || interleaves(source, destination, options);
}

Resampling resampling_of(const FrameDesc& source, const FrameDesc& destination,
                         const ResizeOptions& options, DepthRule depth_rule) {
    const auto matrix = depth_rule == DepthRule::shift ? shift_matrix : color_matrix;
    const Stages stages{.matrix = matrix(source, destination), .dither = options.light.dither};
    return make_resampling(
        make_jobs(format_info(source.format), format_info(destination.format), stages), source,
        destination, {options, framing_of(source, destination, options)});
}

void set_border(Resampling& resampling, const Jobs& jobs, const Samples& border) {
    for (std::size_t job = 0; job < jobs.outlines.size(); ++job) {
        std::ranges::transform(jobs.outlines[job].components.outputs,
                               std::begin(resampling.head.jobs[job].canvas.border),
                               [&](std::size_t component) { return border[component]; });
    }
}

Progress::Progress(const Geometry& geometry, const Request& asked, const Conditions& its_conditions)
    : desc{geometry.source}, destination{geometry.destination}, request{asked},
      steps{light_steps(geometry, asked.options.light)}, conditions{its_conditions} {
    if (drops_a_field(desc, destination)) {
        frame = plan.add_intermediate(deinterlaced(desc));
        plan.append(plan_deinterlace({deinterlaced(desc), desc}, {}, conditions),
                    from_to(source_frame, frame));
        desc = deinterlaced(desc);
    } else if (desc.scan == Scan::interlaced) {
        // Any order will do, so long as a crop at an odd row can swap it.
        destination.scan = desc.scan =
            destination.scan == Scan::interlaced ? Scan::top_first : destination.scan;
    } else if (is_interlaced(desc.scan) && destination.scan == Scan::interlaced) {
        destination.scan = desc.scan;
    }
    const FormatInfo& info = format_info(desc.format);
    if (steps && asked.options.light.linear_light) {
        const bool needs_alpha = has_alpha(info) && (has_alpha(format_info(destination.format)) ||
                                                     is_named(asked.options.background));
        expand_crop(needs_alpha ? Format::rgbaf32le : Format::gbrpf32le,
                    wire::LightSteps{std::exchange(steps->clips, 0),
                                     std::exchange(steps->decodes, wire::TRANSFER_NONE), 0, 0, 0,
                                     0});
    } else if (interleaves(desc, destination, asked.options)) {
        const Format rgb = info.bits > 8 ? Format::rgba64le : Format::rgba;
        expand_crop(info.family == Family::yuv ? Format::ayuv64le : rgb, {});
    }
}

Stages Progress::stages_to(const FrameDesc& made) const {
    AlphaRule rule = alpha_rule(destination, request.options);
    if (rule.background) {
        rule.background = converted(color_matrix(destination, made), *rule.background);
    }
    Stages stages = color_stages(desc, made, steps, rule);
    stages.dither = request.options.light.dither;
    return stages;
}

void Progress::advance(const FrameDesc& made, int number) {
    const Jobs jobs =
        make_jobs(format_info(desc.format), format_info(made.format), stages_to(made));
    Resampling resampling = make_resampling(jobs, desc, made, request);
    // Nothing reads the border of an intermediate.
    if (resampling.head.formats.has_border != 0 && number == destination_frame) {
        const ResizeOptions& options = request.options;
        set_border(resampling, jobs,
                   samples_of(made, background_of(desc, made, options.background),
                              options.light.white_nits));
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
    if (first_steps) {
        pixels = pixels.with_tags({.range = Range::full, .transfer = Transfer::linear});
    } else if (format == Format::ayuv64le) {
        pixels.range = Range::limited; // Full-range chroma of 0 would fall below the deeper codes.
    }
    pixels = crop.y % 2 == 0 ? pixels : with_fields_swapped(pixels);

    request = {{.filter = Filter::bilinear, .alpha = Alpha::independent},
               Framing::plain(crop, crop.width, crop.height)};
    const auto later_steps = std::exchange(steps, first_steps);
    advance(pixels, plan.add_intermediate(pixels));
    request = later;
    steps = later_steps;
}

Framing within_reach(const Framing& framing, const ResizeOptions& options) {
    // Across 4:1:1, and down a field of 4:2:0.
    constexpr int widest_cell = 4;
    const auto [width, height] = framing.turn.axes(framing.target.width, framing.target.height);
    const double ratio =
        std::max({framing.window.width / width, framing.window.height / height, 1.0});
    Framing narrowed = framing;
    narrowed.crop = framing.near_window((filter_radius(options) + 1) * ratio * widest_cell);
    return narrowed;
}

Plan plan_resize(const Geometry& geometry, const ResizeOptions& options,
                 const Conditions& conditions, const BlurOptions* blur) {
    Request request{options, framing_of(geometry.source, geometry.destination, options), blur};
    if (request.framing.content.width == 0) {
        const Codes codes =
            codes_of(geometry.destination,
                     background_of(geometry.source, geometry.destination, options.background),
                     options.light.white_nits);
        return plan_fill({geometry.destination, geometry.destination}, {Color::Kind::codes, codes},
                         conditions);
    }
    const auto filter = [&](const Geometry& planar) {
        if (has_alpha(format_info(planar.destination.format)) && mixes_no_pixels(planar, request)) {
            request.options.alpha = Alpha::independent;
        }
        Progress progress{planar, request, conditions};
        finish(progress);
        return std::move(progress.plan);
    };
    return without_bit_fields(geometry, conditions, [&](const Geometry& whole_samples) {
        return by_way_of_planes(whole_samples, conditions, filter);
    });
}

} // namespace clframe::detail
