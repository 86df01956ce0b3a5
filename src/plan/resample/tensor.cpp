#include "plan/resample/tensor.hpp"

#include "cl/wire/measures.h"
#include "format/geometry.hpp"
#include "format/light.hpp"
#include "format/options.hpp"
#include "format/rules.hpp"
#include "plan/color/codes.hpp"
#include "plan/color/light.hpp"
#include "plan/measure/passes.hpp"
#include "plan/resample/adjustment.hpp"
#include "plan/resample/boxes.hpp"
#include "plan/resample/filters.hpp"
#include "plan/resample/match.hpp"
#include "plan/resample/passes.hpp"
#include "plan/resample/resize.hpp"
#include "plan/warp.hpp"
#include "util/text.hpp"

#include <cmath>
#include <limits>

namespace clframe::detail {
namespace {

constexpr double white = 255;

constexpr double largest_quantized = 1e6;

/// A slot as a row of the format table would describe it.
FormatInfo slot_format(const TensorDesc& tensor, ChannelOrder order) {
    FormatInfo info = format_info(tensor.storage().format);
    info.sample = tensor.sample;
    const bool planar = tensor.layout == TensorLayout::nchw;
    info.plane_count = planar ? tensor.channels : 1;
    info.component_count = tensor.channels;
    for (int channel = 0; channel < tensor.channels; ++channel) {
        const bool is_swapped = order == ChannelOrder::bgr && tensor.channels > 1 && channel < 3;
        const int index = is_swapped ? 2 - channel : channel;
        info.components[to_size(channel)] =
            planar ? Component{index, 0, 1} : Component{0, index, tensor.channels};
    }
    return info;
}

/// From colours between 0 and 1 to the tensor's values.
Stages::Normalise normalisation(SampleType sample, const TensorOptions& options) {
    const bool is_raw = !is_float(sample) && !options.quantization;
    const Quantization steps = options.quantization.value_or(
        is_raw ? Quantization{1 / white, is_signed(sample) ? -128 : 0} : Quantization{});
    Stages::Normalise normalise;
    for (std::size_t channel = 0; channel < max_components; ++channel) {
        const bool is_plain = is_raw || channel == options.mean.size();
        const double step = steps.scale * (is_plain ? 1 : options.std_dev[channel]);
        normalise.scales[channel] = 1 / step;
        normalise.biases[channel] =
            steps.zero_point - (is_plain ? 0 : options.mean[channel]) / step;
    }
    return normalise;
}

/// The stages that make colours from 0 to 1, and then normalise them.
Stages normalising(Stages stages, const Stages::Normalise& normalise) {
    for (ColorRow& row : stages.matrix) {
        row.offset /= white;
        for (double& gain : row.gains) {
            gain /= white;
        }
    }
    if (stages.light) {
        stages.light->steps.is_precise = 1;
    }
    stages.normalise = normalise;
    return stages;
}

/// Those that make a slot's colours from 0 to 255.
Stages color_stages_of(const Progress& source, const TensorDesc& tensor, bool is_adjusted) {
    Stages stages = source.stages_to(source.destination);
    stages.adjusts = is_adjusted;
    if (stages.divide_by_alpha && is_float(tensor.sample)) {
        // The slot's colours have 8 bits, and its floats show a fainter alpha than those do.
        stages.divide_by_alpha->gain *= 257;
    }
    return stages;
}

Jobs slot_jobs(const Progress& source, const TensorDesc& tensor, const TensorOptions& options,
               bool is_adjusted) {
    const Stages stages = color_stages_of(source, tensor, is_adjusted);
    return make_jobs(format_info(source.desc.format), slot_format(tensor, options.order),
                     stage_white(tensor, options) == white
                         ? stages
                         : normalising(stages, normalisation(tensor.sample, options)));
}

const Color& pad_of(const TensorOptions& options) {
    return is_named(options.pad) ? options.pad : options.background;
}

/// The padding's value in each channel, within what the samples hold.
Codes pad_values(const Progress& source, const TensorDesc& tensor, const TensorOptions& options) {
    Codes values = codes_of(source.destination,
                            background_of(source.desc, source.destination, pad_of(options)),
                            options.light.white_nits);
    const Stages::Normalise normalise = normalisation(tensor.sample, options);
    const double lowest = is_signed(tensor.sample) ? -128 : 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (tensor.sample != SampleType::u8 || options.quantization) {
            values[i] = values[i] / white * normalise.scales[i] + normalise.biases[i];
        }
        if (!is_float(tensor.sample)) {
            values[i] = std::clamp(values[i], lowest, lowest + white);
        }
    }
    return values;
}

/// False if every box of the source is sure to fit the tuned kernels' tiles at their usual size.
bool may_outgrow_tiles(const FrameDesc& source, const TensorDesc& tensor,
                       const TensorOptions& options) {
    const FrameDesc upright = source.upright();
    const int ratio =
        std::max(divide_up(upright.width, tensor.width), divide_up(upright.height, tensor.height));
    return ratio * filter_radius(sampler_of(options)) > 32;
}

Samples pad_samples(const Progress& source, const TensorDesc& tensor,
                    const TensorOptions& options) {
    Samples border{};
    std::ranges::transform(pad_values(source, tensor, options), border.begin(), [&](double value) {
        return stored_sample(slot_format(tensor, options.order), value);
    });
    return border;
}

/// Adds the passes that filter into the frame with that number, and apply that part of an
/// Adjustment if it is not 0. Returns the program of the general kernels for the same.
Program resample(Progress& progress, const Jobs& jobs, const Samples& border, bool any_box,
                 int frame, int part) {
    const FrameDesc& canvas = progress.destination;
    Resampling resampling =
        any_box ? box_model(jobs, progress.desc, canvas, progress.request, progress.conditions)
                : make_resampling(jobs, progress.desc, canvas, progress.request);
    set_border(resampling, jobs, border);
    Program general = general_program(resampling);
    general.adjusts = part;
    const std::size_t first = progress.plan.passes.size();
    progress.plan.append(resampling_passes(std::move(resampling), progress.conditions),
                         from_to(progress.frame, frame));
    if (part != 0) {
        adjust_in(progress.plan, first, part);
    }
    return general;
}

/// Adds the passes that make the first part of an item with a contrast, measure that, and make the
/// second part. Returns what resample() does for the first.
Program resample_in_parts(Progress& progress, const TensorDesc& tensor,
                          const TensorOptions& options, bool any_box, const Rect& content) {
    Plan& plan = progress.plan;
    const Samples border = pad_samples(progress, tensor, options);
    const FrameDesc between = measured_slot(progress.destination);
    const int made = plan.add_intermediate(between);
    const int sums = plan.add_intermediate({Format::u8x1, max_components * sizeof(wire::Sums), 1});
    Stages::Normalise to_codes;
    to_codes.scales.fill(opaque_code(between));
    Program general =
        resample(progress,
                 make_jobs(format_info(progress.desc.format), format_info(between.format),
                           normalising(color_stages_of(progress, tensor, true), to_codes)),
                 {}, any_box, made, 1);

    plan.append(
        plan_stats({between, between}, whole_picture(between), progress.conditions.well_aligned()),
        from_to(made, sums));

    progress.desc = between;
    progress.frame = made;
    progress.steps.reset();
    progress.request = {{Filter::nearest},
                        {content, window_of(content), content, content},
                        {.alpha = Alpha::independent, .light = {.dither = options.light.dither}},
                        Store::slot};
    const std::size_t first = plan.passes.size();
    resample(progress, slot_jobs(progress, tensor, options, true), border, false, destination_frame,
             2);
    for (Pass& pass : std::span{plan.passes}.subspan(first)) {
        pass.program.sources = wire::MAX_SOURCES;
        pass.frames[second_frame] = sums;
    }
    return general;
}

void warp(Progress& progress, const Jobs& jobs, const TensorDesc& tensor,
          const TensorOptions& options) {
    const Color& pad = pad_of(options);
    const bool are_codes = pad.kind == Color::Kind::codes;
    const Color outside = are_codes ? Color{Color::Kind::rgb255,
                                            {pad.values[0], pad.values[1], pad.values[2],
                                             tensor.channels == 4 ? pad.values[3] : white}}
                                    : pad;
    add_warp_pass(progress, jobs,
                  {WarpEdge::constant, outside, pad_values(progress, tensor, options)});
}

void check_quantization(const TensorDesc& tensor, const Quantization& quantization) {
    if (is_float(tensor.sample)) {
        refuse("quantization is for a tensor of u8 or s8, and this one holds floats");
    }
    if (!(quantization.scale > 0) || !std::isfinite(quantization.scale)) {
        refuse("the quantization's scale is ", quantization.scale, "; it must be above 0");
    }
    const int lowest = is_signed(tensor.sample) ? -128 : 0;
    check_between("zero_point", quantization.zero_point, lowest, lowest + 255);
}

/// Codes become colours from 0 to 1, so larger statistics are a slip.
void check_unit_scale(const TensorOptions& options) {
    constexpr double widest_deviation = 16;
    for (std::size_t channel = 0; channel < 3; ++channel) {
        if (options.mean[channel] > 1 || options.std_dev[channel] > widest_deviation) {
            refuse(
                "mean[", channel, "] is ", options.mean[channel], " and std_dev[", channel, "] ",
                options.std_dev[channel],
                ", but the colours go from 0 to 1; if these are for 0 to 255, divide both by 255");
        }
    }
}

} // namespace

FrameDesc slot_colors(const TensorDesc& tensor, const TensorOptions& options,
                      const FrameDesc& source) {
    const Format color = tensor.channels == 4 ? Format::rgba : Format::rgb24;
    // Pillow, OpenCV and torchvision all make gray of RGB with BT.601's weights.
    return with_light_of(source,
                         {.format = tensor.channels == 1 ? Format::gray : color,
                          .width = tensor.width,
                          .height = tensor.height,
                          .matrix = Matrix::bt601,
                          .transfer = options.transfer,
                          .primaries = options.primaries},
                         Medium::tensor);
}

void check_tensor_options(const TensorDesc& tensor, const TensorOptions& options) {
    check_options(options);
    const FrameDesc slot = slot_colors(tensor, options, {});
    validate(slot);
    if (options.match != Match::none) {
        check_match(sampler_of(options), options.light, slot);
    }
    check_color(slot, options.pad);
    double largest = tensor.sample == SampleType::f16
                         ? largest_half
                         : static_cast<double>(std::numeric_limits<float>::max()) / 2;
    if (options.quantization) {
        check_quantization(tensor, *options.quantization);
        largest = largest_quantized * options.quantization->scale;
    } else if (!is_float(tensor.sample)) {
        if (options.mean != TensorOptions{}.mean || options.std_dev != TensorOptions{}.std_dev) {
            refuse("a tensor of bytes holds the colours as they are, so it cannot hold a mean or a "
                   "std_dev; use floats, or give a quantization");
        }
        return;
    }
    for (std::size_t channel = 0; channel < 3; ++channel) {
        const double mean = options.mean[channel];
        const double deviation = options.std_dev[channel];
        if (!(deviation > 0) || !std::isfinite(deviation)) {
            refuse("std_dev[", channel, "] is ", deviation, "; it must be above 0");
        }
        if (!(std::abs(mean) / deviation <= largest && std::abs(1 - mean) / deviation <= largest)) {
            refuse("mean[", channel, "] ", mean, " and std_dev[", channel, "] ", deviation,
                   " give values that the tensor's samples cannot hold");
        }
    }
}

void check_tensor_source(const FrameDesc& source, const TensorDesc& tensor,
                         const TensorOptions& options) {
    if (format_info(source.format).family == Family::array) {
        refuse("cannot make a tensor from ", to_string(source.format),
               ": a plain array has no colour; describe it as a picture");
    }
    if (!is_float(format_info(source.format).sample)) {
        check_unit_scale(options);
    }
    check_resampling(source, slot_colors(tensor, options, source), stages_of(options));
}

double stage_white(const TensorDesc& tensor, const TensorOptions& options) {
    return tensor.sample == SampleType::u8 && !options.quantization ? white : 1;
}

Plan plan_tensor(const Geometry& geometry, const SlotKind& kind, const TensorDesc& tensor,
                 const TensorOptions& options, const Conditions& conditions) {
    Geometry colors = geometry;
    colors.destination = slot_colors(tensor, options, geometry.source);
    const auto* own = std::get_if<Framing>(&kind.view);
    const auto* box = std::get_if<AnyBox>(&kind.view);
    const auto* matrix = std::get_if<AnyMatrix>(&kind.view);
    const Framing whole = Framing::plain(whole_picture(geometry.source), tensor.width,
                                         tensor.height, box != nullptr ? box->turn : Turn{});
    const Request request{.sampler = sampler_of(options),
                          .framing = own != nullptr ? *own : whole,
                          .stages = stages_of(options),
                          .store = Store::slot,
                          .flips_vary = kind.is_adjusted};
    // Panels take the host longer to make than they save on a photo, whose size is often new.
    constexpr int least_pixels_for_panels = 1 << 19;
    Conditions suited = conditions;
    suited.has_matrix_units =
        conditions.has_matrix_units &&
        (options.match == Match::none ||
         request.framing.crop.width * request.framing.crop.height >= least_pixels_for_panels);
    return plan_request(colors, request, suited, [&](Progress& progress) {
        if (matrix != nullptr) {
            if (const auto& shrinking = matrix->shrinking) {
                progress.shrink(shrinking->crop, shrinking->target.width, shrinking->target.height);
            }
            warp(progress, slot_jobs(progress, tensor, options, kind.is_adjusted), tensor, options);
            adjust_in(progress.plan, progress.plan.passes.size() - 1, kind.is_adjusted ? 1 : 0);
        } else {
            const bool needs_spare =
                box != nullptr && may_outgrow_tiles(progress.desc, tensor, options);
            const Program general =
                kind.measured
                    ? resample_in_parts(progress, tensor, options, box != nullptr, *kind.measured)
                    : resample(progress, slot_jobs(progress, tensor, options, kind.is_adjusted),
                               pad_samples(progress, tensor, options), box != nullptr,
                               destination_frame, kind.is_adjusted ? 1 : 0);
            progress.plan.spare = needs_spare ? std::optional{general} : std::nullopt;
        }
        for (Pass& pass : progress.plan.passes) {
            pass.is_listed = true;
        }
    });
}

} // namespace clframe::detail
