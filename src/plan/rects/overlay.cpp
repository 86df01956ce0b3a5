#include "plan/rects/overlay.hpp"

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
Stages layer_stages(const FrameDesc& colors, const FrameDesc& frame, const LayerKind& kind) {
    Stages stages = color_stages(
        colors, frame,
        kind.maps_light ? std::optional{light_steps(colors, frame, {.map = true})} : std::nullopt);
    if (has_alpha(format_info(frame.format))) {
        const std::size_t alpha = components(format_info(frame.format)).size() - 1;
        stages.matrix[alpha] = color_matrix({Format::rgb24}, frame)[alpha];
    }
    return stages;
}

int wire_kind(const LayerKind& kind) {
    if (kind.is_premultiplied) {
        return kind.maps_light ? wire::LAYER_TO_DIVIDE : wire::LAYER_PREMULTIPLIED;
    }
    return kind.is_mask ? wire::LAYER_MASK : wire::LAYER_STRAIGHT;
}

/// Whether the layer may have colours that the frame cannot hold.
bool needs_clipping(const FrameDesc& layer, const FrameDesc& frame, const LayerKind& kind) {
    const FormatInfo& info = format_info(layer.format);
    const bool is_plain_rgb = info.family == Family::rgb && !is_float(info.sample) &&
                              layer.effective_range() == Range::full;
    return !is_plain_rgb && wire_kind(kind) == wire::LAYER_STRAIGHT &&
           !is_float(format_info(frame.format).sample);
}

wire::Overlaying overlaying_of(const FrameDesc& layer, const FrameDesc& frame,
                               const LayerKind& kind) {
    const FormatInfo& from = format_info(layer.format);
    const FormatInfo& to = format_info(frame.format);
    const FrameDesc colors = layer_colors(layer, kind, frame);
    const Stages stages = layer_stages(colors, frame, kind);
    const ChainComponents chained{all_of(format_info(colors.format)), all_of(to)};
    const Component& cell = coarsest_component(to);
    const bool shows_through = kind.is_mask || has_alpha(from);
    wire::Overlaying made{};
    made.formats = {rasters_of(from),
                    rasters_of(to),
                    make_chain(stages, chained, format_info(colors.format), to),
                    wire_kind(kind),
                    shows_through ? from.component_count - 1 : -1,
                    needs_clipping(layer, frame, kind) ? 1 : 0,
                    cell.cell_width,
                    cell.cell_height,
                    cell.cell_width == 1 || cosited_across(frame.siting) ? 1 : 0,
                    cell.cell_height == 1 || cosited_down(frame.siting) ? 1 : 0};
    made.values = stage_values(stages, chained, 0);
    const ColorRow alpha = color_matrix(layer, {Format::rgbaf32le})[kind.is_mask ? 0 : 3];
    made.alpha_gain = static_cast<float>(alpha.gains[components(from).size() - 1]);
    made.alpha_offset = static_cast<float>(alpha.offset);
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

Pass overlay_pass(const FrameDesc& layer, const FrameDesc& frame, const LayerKind& kind,
                  const Conditions& conditions) {
    const wire::Overlaying overlaying = overlaying_of(layer, frame, kind);
    Program program{entry, conditions.shape_for_samples(), SAMPLER_DIRECT};
    const wire::LayerTuning tuning =
        program.shape == Shape::cpu ? wire::LayerTuning{1024, 16} : wire::LayerTuning{128, 16};
    program.tuning = words_of(tuning);
    program.light = kind.maps_light;
    if (program.shape != Shape::general) {
        program.formats = words_of(overlaying.formats);
    }
    if (program.shape == Shape::gpu) {
        program.alignment = std::min(conditions.alignment.rows, ALIGNED_SOURCES);
    }
    Pass pass = grouped_pass(std::move(program), 128, conditions);
    pass.tables = std::make_shared<const Words>(words_of(overlaying));
    pass.takes_values = true;
    pass.takes_details = true;
    pass.group_extent = {tuning.cells_across * overlaying.formats.cell_width, tuning.rows};
    return pass;
}

} // namespace

bool is_expanded_first(const FrameDesc& layer) {
    return is_subsampled(format_info(layer.format)) || has_bit_fields(format_info(layer.format));
}

FrameDesc layer_colors(const FrameDesc& layer, const LayerKind& kind, const FrameDesc& frame) {
    if (kind.is_mask && !kind.maps_light) {
        return frame;
    }
    FrameDesc colors = kind.is_mask ? layer.with_format(Format::rgbf32le) : layer;
    if (colors.transfer == Transfer::unspecified) {
        const bool is_yuv = format_info(colors.format).family == Family::yuv;
        colors.transfer = is_yuv ? Transfer::bt709 : Transfer::srgb;
    }
    if (colors.primaries == Primaries::unspecified) {
        colors.primaries = is_hdr(colors.transfer) ? Primaries::bt2020 : Primaries::bt709;
    }
    return colors;
}

Plan plan_overlay(const Geometry& geometry, const Conditions& conditions) {
    return without_bit_fields(geometry, conditions, [&](const Geometry& planar) {
        Plan plan;
        FrameDesc layer = planar.source;
        int number = source_frame;
        if (is_subsampled(format_info(layer.format))) {
            layer.format =
                has_alpha(format_info(layer.format)) ? Format::ayuv64le : Format::yuv444p16le;
            number = plan.add_intermediate(layer);
            plan.append(plan_convert({layer, planar.source}, {}, conditions),
                        from_to(source_frame, number));
        }
        plan.append(overlay_pass(layer, planar.destination, planar.layer, conditions),
                    from_to(number, destination_frame));
        return plan;
    });
}

} // namespace clframe::detail
