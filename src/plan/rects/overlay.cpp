#include "plan/rects/overlay.hpp"

#include <clframe/deinterlace.hpp>

#include "format/light.hpp"
#include "plan/color/light.hpp"
#include "plan/color/stages.hpp"
#include "plan/convert.hpp"
#include "plan/rects/rects.hpp"
#include "plan/rows/bit_fields.hpp"

#include <numeric>

namespace clframe::detail {
namespace {

constexpr EntryPoint entry{"overlay.cl", "overlay_general", "overlay_gpu", "overlay_cpu"};

std::vector<std::size_t> all_of(const FormatInfo& info) {
    std::vector<std::size_t> indexes(components(info).size());
    std::iota(indexes.begin(), indexes.end(), 0);
    return indexes;
}

/// The frame's alpha is blended as a component in which the layer is opaque.
Stages layer_stages(const Geometry& colors) {
    const FrameDesc& frame = colors.destination;
    Stages stages = color_stages(colors.source, frame, light_steps(colors, {}));
    if (has_alpha(format_info(frame.format))) {
        const std::size_t alpha = components(format_info(frame.format)).size() - 1;
        stages.matrix[alpha] = color_matrix({Format::rgb24}, frame)[alpha];
    }
    return stages;
}

int wire_kind(const LayerKind& kind, const Stages& stages) {
    if (kind.is_premultiplied) {
        return stages.light ? wire::LAYER_TO_DIVIDE : wire::LAYER_PREMULTIPLIED;
    }
    return kind.is_mask ? wire::LAYER_MASK : wire::LAYER_STRAIGHT;
}

/// Whether the layer may have colours that the frame cannot hold.
bool needs_clipping(const FrameDesc& layer, const FrameDesc& frame, int kind) {
    const FormatInfo& info = format_info(layer.format);
    const bool is_plain_rgb = info.family == Family::rgb && !is_float(info.sample) &&
                              layer.effective_range() == Range::full;
    return !is_plain_rgb && kind == wire::LAYER_STRAIGHT &&
           !is_float(format_info(frame.format).sample);
}

wire::Overlaying overlaying_of(const Geometry& geometry, const LayerKind& kind) {
    const FrameDesc& layer = geometry.source;
    const FrameDesc& frame = geometry.destination;
    const FormatInfo& from = format_info(layer.format);
    const FormatInfo& to = format_info(frame.format);
    Geometry ends = layer_colors(layer, kind.is_mask, frame);
    ends.lowers_peak = geometry.lowers_peak;
    const FrameDesc& colors = ends.source;
    const Stages stages = layer_stages(ends);
    const ChainComponents chained{all_of(format_info(colors.format)), all_of(to)};
    const Component& cell = coarsest_component(to);
    const bool shows_through = kind.is_mask || has_alpha(from);
    wire::Overlaying made{};
    made.formats = {rasters_of(from),
                    rasters_of(to),
                    make_chain(stages, chained, format_info(colors.format), to),
                    wire_kind(kind, stages),
                    shows_through ? from.component_count - 1 : -1,
                    needs_clipping(layer, frame, wire_kind(kind, stages)) ? 1 : 0,
                    cell.cell_width,
                    cell.cell_height,
                    sampling_across(frame, cell).first_quarters,
                    sampling_down(frame, cell).first_quarters,
                    kind.weighs_frame ? to.component_count - 1 : -1};
    made.values = stage_values(stages, chained, 0);
    const ColorRow alpha = color_matrix(layer, {Format::rgbaf32le})[kind.is_mask ? 0 : 3];
    made.alpha_gain = static_cast<float>(alpha.gains[components(from).size() - 1]);
    made.alpha_offset = static_cast<float>(alpha.offset);
    made.frame_alpha_gain = static_cast<float>(1 / opaque_code(frame));
    const auto narrow = [](double code) { return static_cast<float>(code); };
    std::ranges::transform(black_codes(colors), std::begin(made.layer_black), narrow);
    std::ranges::transform(black_codes(frame), std::begin(made.frame_black), narrow);
    if (has_alpha(to)) {
        // Premultiplied colours count from this, and the opaque alpha is then weighed like it.
        made.frame_black[to.component_count - 1] =
            narrow(stages.matrix[components(to).size() - 1].offset);
    }
    return made;
}

Pass overlay_pass(const Geometry& geometry, const LayerKind& kind, const Conditions& conditions) {
    const wire::Overlaying overlaying = overlaying_of(geometry, kind);
    Program program{entry, conditions.shape_for_samples(), SAMPLER_DIRECT};
    const wire::LayerTuning tuning =
        program.shape == Shape::cpu ? wire::LayerTuning{1024, 16} : wire::LayerTuning{128, 16};
    program.tuning = words_of(tuning);
    program.light = (overlaying.formats.chain.stages & wire::STAGE_LIGHT) != 0;
    if (program.shape != Shape::general) {
        program.formats = words_of(overlaying.formats);
    }
    program.alignment = conditions.source_alignment(program.shape);
    Pass pass = grouped_pass(std::move(program), 128, conditions);
    pass.tables = std::make_shared<const Words>(words_of(overlaying));
    pass.takes_values = true;
    pass.takes_details = true;
    pass.group_extent = {tuning.cells_across * overlaying.formats.cell_width, tuning.rows};
    return pass;
}

} // namespace

FrameDesc expanded_layer(const FrameDesc& layer, const FrameDesc& frame) {
    FrameDesc expanded = laid_like(layer, frame);
    if (const FormatInfo& info = format_info(layer.format); is_subsampled(info)) {
        expanded.format = has_alpha(info) ? Format::ayuv64le : Format::yuv444p16le;
    }
    return expanded;
}

Geometry layer_colors(const FrameDesc& layer, bool is_mask, const FrameDesc& frame) {
    // A frame that names no light is shown as SDR, whatever is laid over it.
    return is_mask ? Geometry{frame, frame}
                   : Geometry{with_light_of(layer, frame, Medium::plain_picture), layer};
}

Plan plan_overlay(const Geometry& geometry, const LayerKind& kind, const Conditions& conditions) {
    return without_bit_fields(geometry, conditions, [&](Geometry planar) {
        Plan plan;
        const FrameDesc layer = planar.source;
        planar.source = expanded_layer(layer, planar.destination);
        int number = source_frame;
        if (!identical(layer, planar.source)) {
            number = plan.append_intermediate(planar.source,
                                              plan_convert({planar.source, layer}, {}, conditions));
        }
        plan.append(overlay_pass(planar, kind, conditions), from_to(number, destination_frame));
        return plan;
    });
}

} // namespace clframe::detail
