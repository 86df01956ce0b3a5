#include "plan/resample/resize.hpp"

#include "format/geometry.hpp"
#include "format/options.hpp"
#include "format/rules.hpp"
#include "plan/color/light.hpp"
#include "plan/resample/box_blur.hpp"
#include "plan/resample/filters.hpp"
#include "plan/resample/match.hpp"
#include "plan/rows/bit_fields.hpp"
#include "plan/rows/deinterlace.hpp"
#include "plan/rows/patterns.hpp"
#include "util/text.hpp"

#include <cmath>

namespace clframe::detail {
namespace {

/// Whether no output is made of several pixels, so that there is nothing for alpha to weigh.
bool mixes_no_pixels(const Geometry& geometry, const Request& request) {
    const FrameDesc& source = geometry.source;
    const FrameDesc& destination = geometry.destination;
    if (request.sampler.filter == Filter::nearest) {
        return true;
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

Framing framing_of(const FrameDesc& source, const FrameDesc& destination,
                   const ResizeOptions& options) {
    return make_framing(options.crop.value_or(whole_picture(source)), options.window,
                        {options.fit, options.pixel_aspect}, destination,
                        turn_between(source, destination));
}

} // namespace

void check_resampling(const FrameDesc& source, const FrameDesc& destination,
                      const StageOptions& options) {
    for (const FrameDesc& desc : {source, destination}) {
        validate(desc);
        if (format_info(desc.format).sample == SampleType::s32) {
            refuse("cannot resample ", to_string(desc.format),
                   ": 32-bit integers do not survive the filter's arithmetic; use f32");
        }
    }
    check_light(source, destination, options.light);
    check_color(destination, options.background);
    if (drops_a_field(source, destination)) {
        check_can_deinterlace(source);
    } else if (is_interlaced(source.scan) && source.orientation != destination.orientation) {
        refuse("fields cannot be turned, and the source's orientation is ",
               to_string(source.orientation), " and the interlaced destination's ",
               to_string(destination.orientation), "; describe the destination as progressive");
    }
}

void check_resize(const FrameDesc& source, const FrameDesc& destination,
                  const ResizeOptions& options) {
    check_options(options);
    check_resampling(source, destination, stages_of(options));
    if (options.crop) {
        check_crop(source, *options.crop);
    }
    check_framing(options.window, {options.fit, options.pixel_aspect});
    if (options.match != Match::none) {
        check_match(sampler_of(options), options.light, destination);
        check_match(sampler_of(options), framing_of(source, destination, options));
    }
}

Plan plan_filter(const Geometry& geometry, Request request, const Conditions& conditions) {
    if (has_alpha(format_info(geometry.destination.format)) && mixes_no_pixels(geometry, request)) {
        request.stages.alpha = Alpha::independent;
    }
    return plan_request(geometry, request, conditions);
}

Plan plan_resize(const Geometry& geometry, const ResizeOptions& options,
                 const Conditions& conditions) {
    const FrameDesc& source = geometry.source;
    const FrameDesc& destination = geometry.destination;
    const Framing framing = framing_of(source, destination, options);
    if (framing.content.width == 0) {
        const Codes codes =
            codes_of(destination, background_of(source, destination, options.background),
                     options.light.white_nits);
        return plan_fill({destination, destination}, {Color::Kind::codes, codes}, conditions);
    }
    return plan_filter(geometry,
                       {sampler_of(options), framing, stages_of(options), Store::frame,
                        options.crop || options.window},
                       conditions);
}

Plan plan_blur(const Geometry& geometry, const BlurOptions& options, const Conditions& conditions) {
    // The destination may leave out some of the source's tags, which asks for no conversion.
    const FrameDesc& desc = geometry.source;
    if (blurs_by_sums(unpacked(desc), options)) {
        return without_bit_fields({desc, desc}, conditions, [&](const Geometry& planar) {
            return plan_box_blur(planar.source, options, conditions);
        });
    }
    const Framing whole = Framing::plain(whole_picture(desc), desc.width, desc.height);
    return plan_request({desc, desc},
                        {sampler_of(options), whole, {options.alpha}, Store::frame, true},
                        conditions);
}

} // namespace clframe::detail
