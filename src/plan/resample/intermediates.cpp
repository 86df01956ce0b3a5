#include "plan/resample/intermediates.hpp"

#include "format/geometry.hpp"
#include "format/light.hpp"
#include "plan/color/light.hpp"
#include "plan/resample/filters.hpp"
#include "plan/resample/match.hpp"
#include "plan/resample/match_rows.hpp"
#include "plan/resample/passes.hpp"
#include "plan/rows/bit_fields.hpp"
#include "plan/rows/deinterlace.hpp"
#include "plan/rows/shifts.hpp"

namespace clframe::detail {
namespace {

AlphaRule alpha_rule(const FrameDesc& destination, const StageOptions& options) {
    AlphaRule rule{options.alpha == Alpha::straight};
    if (is_named(options.background)) {
        rule.background = codes_of(destination, options.background, options.light.white_nits);
    }
    return rule;
}

/// A sampler weighs a sample by the alpha beside it, so planes have to be interleaved first.
bool interleaves(const FrameDesc& source, const FrameDesc& destination,
                 const StageOptions& options) {
    return has_alpha(format_info(source.format)) && plane_count(source) > 1 &&
           alpha_rule(destination, options).weighs(source, destination);
}

/// sRGB's curve is straight near black, so 16 bits hold its light to a tenth of a 10-bit code.
bool stays_in_srgb(const FrameDesc& source, const FrameDesc& destination,
                   const wire::LightSteps& steps) {
    const auto [from, to] = light_change(source, destination);
    return from == to && steps.decodes == wire::TRANSFER_SRGB && steps.lut_parts == 0 &&
           format_info(destination.format).bits <= 10;
}

/// The same pictures with every component at every pixel, and any alpha beside its colours.
FrameDesc with_whole_pixels(const FrameDesc& desc, bool is_deep) {
    const FormatInfo& info = format_info(desc.format);
    using enum Format;
    if (info.family == Family::yuv) {
        // Full-range chroma of 0 would fall below the deeper codes.
        return desc.with_format(has_alpha(info) ? ayuv64le : yuv444p16le)
            .with_tags({.range = Range::limited});
    }
    const bool has_floats = is_float(info.sample);
    if (has_alpha(info)) {
        const Format integers = is_deep || info.bits > 8 ? rgba64le : rgba;
        return info.family == Family::gray ? desc
                                           : desc.with_format(has_floats ? rgbaf32le : integers);
    }
    return info.family == Family::gray ? desc.with_format(has_floats ? grayf32le : gray16le)
                                       : desc.with_format(has_floats ? gbrpf32le : gbrp16le);
}

} // namespace

Progress::Progress(const Geometry& its_geometry, const Request& asked,
                   const Conditions& its_conditions)
    : geometry{its_geometry}, desc{geometry.source}, destination{geometry.destination},
      request{asked}, steps{light_steps(geometry, asked.stages.light)}, conditions{its_conditions} {
    if (drops_a_field(desc, destination)) {
        desc = deinterlaced(desc);
        frame = plan.append_intermediate(desc,
                                         plan_deinterlace({desc, geometry.source}, {}, conditions));
    } else if (desc.scan == Scan::interlaced) {
        // Any order will do, so long as a crop at an odd row can swap it.
        destination.scan = desc.scan =
            destination.scan == Scan::interlaced ? Scan::top_first : destination.scan;
    } else if (is_interlaced(desc.scan) && destination.scan == Scan::interlaced) {
        destination.scan = desc.scan;
    }
    const FormatInfo& info = format_info(desc.format);
    if (asked.sampler.match != Match::none) {
        prepare_to_match();
    } else if (steps && asked.stages.light.linear_light) {
        const bool needs_alpha = has_alpha(info) && (has_alpha(format_info(destination.format)) ||
                                                     is_named(asked.stages.background));
        const bool is_short =
            !needs_alpha && asked.store == Store::frame && stays_in_srgb(desc, destination, *steps);
        const Format pixels =
            needs_alpha ? Format::rgbaf32le : (is_short ? Format::gbrp16le : Format::gbrpf32le);
        expand_crop(desc.with_format(pixels).with_tags(
                        {.range = Range::full, .transfer = Transfer::linear}),
                    {Alpha::independent},
                    wire::LightSteps{std::exchange(steps->clips, 0),
                                     std::exchange(steps->decodes, wire::TRANSFER_NONE), 0, 0, 0,
                                     is_short ? 0 : 1});
    } else if (interleaves(desc, destination, asked.stages)) {
        expand_crop(with_whole_pixels(desc, false), {Alpha::independent}, {});
    }
}

Stages Progress::stages_to(const FrameDesc& made) const {
    AlphaRule rule = alpha_rule(destination, request.stages);
    if (rule.background) {
        rule.background = converted(color_matrix(destination, made), *rule.background);
    }
    Stages stages = color_stages(desc, made, steps, rule);
    if (request.stages.depth_rule == DepthRule::shift) {
        stages.matrix = shift_matrix(desc, made);
    }
    stages.dither = request.stages.light.dither;
    return stages;
}

/// Adds the passes that make `made` in the frame with that number, which is then the source.
void Progress::advance(const FrameDesc& made, int number) {
    const Jobs jobs =
        make_jobs(format_info(desc.format), format_info(made.format), stages_to(made));
    Resampling resampling = make_resampling(jobs, desc, made, request);
    // Nothing reads the border of a frame that is to be filtered again.
    if (resampling.head.formats.has_border != 0 && made.format == destination.format) {
        const StageOptions& options = request.stages;
        set_border(resampling, jobs,
                   samples_of(made, background_of(desc, made, options.background),
                              options.light.white_nits));
    }
    plan.append(resampling_passes(std::move(resampling), conditions), from_to(frame, number));
    desc = made;
    frame = number;
}

/// advance() to a new intermediate by another request, after which this one is still to come.
void Progress::advance_first(const FrameDesc& made, const Request& first,
                             const std::optional<wire::LightSteps>& first_steps) {
    const Request later = std::exchange(request, first);
    const auto later_steps = std::exchange(steps, first_steps);
    advance(made, plan.add_intermediate(made));
    request = later;
    steps = later_steps;
}

/// Takes the crop to an intermediate frame like `pixels`, in which each has a chroma of its own.
void Progress::expand_crop(FrameDesc pixels, const StageOptions& options,
                           const std::optional<wire::LightSteps>& first_steps) {
    const Framing reached = within_reach(request.framing, request.sampler);
    const Rect crop = reached.crop;
    pixels = pixels.resized(crop.width, crop.height);
    advance_first(crop.y % 2 == 0 ? pixels : with_fields_swapped(pixels),
                  {{Filter::bilinear},
                   Framing::plain(crop, crop.width, crop.height),
                   options,
                   Store::frame,
                   request.is_animated && !request.sampler.blurs()},
                  first_steps);
    request.framing = reached.from(crop.x, crop.y);
}

void Progress::prepare_to_match() {
    const auto bytes_like = [&](const FrameDesc& model) {
        return model.with_format(family(model) == Family::gray ? Format::gray : Format::rgbp)
            .with_tags({.range = Range::full, .orientation = desc.orientation});
    };
    if (steps || converts_to_match(desc, destination) ||
        (has_alpha(format_info(desc.format)) && is_named(request.stages.background))) {
        expand_crop(bytes_like(destination), request.stages, std::exchange(steps, std::nullopt));
    }
    if (const auto framings = across_first(request.framing, request.sampler.match)) {
        const auto& [first, rest] = *framings;
        const FrameDesc rows = bytes_like(desc).resized(first.content.width, first.content.height);
        const Request across{request.sampler, first, {}, request.store, request.is_animated};
        if (std::optional<Pass> pass = match_rows_pass(desc, across, conditions)) {
            frame = plan.append_intermediate(desc = rows, std::move(*pass), frame);
        } else {
            advance_first(rows, across);
        }
        request.framing = rest;
    }
}

void Progress::shrink(const Rect& crop, int width, int height) {
    advance_first(with_whole_pixels(desc, true).resized(width, height),
                  {request.sampler,
                   Framing::plain(crop, width, height),
                   {request.stages.alpha},
                   Store::slot});
}

/// Light is mapped into a frame with chroma at every pixel, from which a second pass filters it
/// down.
void Progress::map_light_at_every_pixel() {
    const StageOptions later{
        .alpha = request.stages.alpha,
        .background = request.stages.background,
        .light = {.white_nits = request.stages.light.white_nits,
                  .dither = std::exchange(request.stages.light.dither, false)}};
    const Rect content = request.framing.content;
    const Rect cells = request.framing.content = on_whole_cells(content, destination);
    const FrameDesc whole = destination.with_format(
        has_alpha(format_info(destination.format)) ? Format::ayuv64le : Format::yuv444p16le);
    advance(whole, plan.add_intermediate(whole));
    steps.reset();
    request = {{Filter::bilinear}, {cells, window_of(cells), cells, content}, later};
}

void Progress::filter() {
    const FrameDesc stored = destination;
    const FormatInfo& info = format_info(stored.format);
    // A filter makes luma and chroma apart, and would store each sample of yuyv422 alone.
    if (is_packed_422(info)) {
        const Format deep = info.bits == 10 ? Format::yuv422p10le : Format::yuv422p12le;
        destination = stored.with_format(info.bits == 8 ? Format::yuv422p : deep);
    }
    if (steps && is_subsampled(info)) {
        map_light_at_every_pixel();
    }
    if (is_packed_422(info)) {
        advance(destination, plan.add_intermediate(destination));
        plan.append(shift_pass({stored, destination}, 0, conditions),
                    from_to(frame, destination_frame));
    } else {
        advance(destination, destination_frame);
    }
}

Plan plan_request(const Geometry& geometry, const Request& request, const Conditions& conditions,
                  const std::function<void(Progress&)>& sample) {
    return without_bit_fields(geometry, conditions, [&](const Geometry& planar) {
        Progress progress{planar, request, conditions};
        sample(progress);
        return std::move(progress.plan);
    });
}

void set_border(Resampling& resampling, const Jobs& jobs, const Samples& border) {
    for (std::size_t job = 0; job < jobs.outlines.size(); ++job) {
        std::ranges::transform(jobs.outlines[job].components.outputs,
                               std::begin(resampling.head.jobs[job].canvas.border),
                               [&](std::size_t component) { return border[component]; });
    }
}

bool expands_crop(const FrameDesc& source, const FrameDesc& destination,
                  const StageOptions& options) {
    return options.light.linear_light || interleaves(source, destination, options);
}

Framing within_reach(const Framing& framing, const Sampler& sampler) {
    // Across 4:1:1, and down a field of 4:2:0.
    constexpr int widest_cell = 4;
    const auto [width, height] = framing.turn.axes(framing.target.width, framing.target.height);
    const double ratio =
        std::max({framing.window.width / width, framing.window.height / height, 1.0});
    Framing narrowed = framing;
    narrowed.crop = framing.near_window((filter_radius(sampler) + 1) * ratio * widest_cell);
    return narrowed;
}

} // namespace clframe::detail
