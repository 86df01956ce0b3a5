#include "plan/resample/tensor.hpp"

#include "format/geometry.hpp"
#include "format/light.hpp"
#include "format/options.hpp"
#include "format/rules.hpp"
#include "plan/color/codes.hpp"
#include "plan/color/light.hpp"
#include "plan/resample/boxes.hpp"
#include "plan/resample/filters.hpp"
#include "plan/resample/passes.hpp"
#include "plan/resample/resize.hpp"
#include "plan/warp.hpp"
#include "util/text.hpp"

#include <cmath>
#include <limits>

namespace clframe::detail {
namespace {

constexpr double white = 255;
constexpr double largest_half = 65504;

constexpr double largest_quantized = 1e6;

/// A slot as a row of the format table would describe it.
FormatInfo slot_format(const TensorDesc& tensor, ChannelOrder order) {
    FormatInfo info = format_info(tensor.storage().format);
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

Stages slot_stages(const Progress& source, const TensorDesc& tensor, const TensorOptions& options) {
    Stages stages = source.stages_to(source.destination);
    if (stages.divide_by_alpha && is_float(tensor.sample)) {
        // The slot's colours have 8 bits, and its floats show a fainter alpha than those do.
        stages.divide_by_alpha->gain *= 257;
    }
    if (tensor.sample == SampleType::u8 && !options.quantization) {
        return stages;
    }
    for (ColorRow& row : stages.matrix) {
        row.offset /= white;
        for (double& gain : row.gains) {
            gain /= white;
        }
    }
    if (stages.light) {
        stages.light->steps.is_precise = 1;
    }
    stages.normalise = normalisation(tensor.sample, options);
    return stages;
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

/// Adds the passes that filter a box.
void resample(Progress& progress, const Jobs& jobs, const TensorDesc& tensor,
              const TensorOptions& options, bool any_box) {
    const FrameDesc& canvas = progress.destination;
    Resampling resampling =
        any_box ? box_model(jobs, progress.desc, canvas, sampler_of(options), progress.conditions)
                : make_resampling(jobs, progress.desc, canvas, progress.request);
    Samples border{};
    std::ranges::transform(
        pad_values(progress, tensor, options), border.begin(),
        [&](double value) { return stored_sample(format_info(tensor.storage().format), value); });
    set_border(resampling, jobs, border);
    const Program general = general_program(resampling);
    progress.plan.append(resampling_passes(std::move(resampling), progress.conditions),
                         from_to(progress.frame, destination_frame));
    if (any_box && may_outgrow_tiles(progress.desc, tensor, options)) {
        progress.plan.spare = general;
    }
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
    if (quantization.zero_point < lowest || quantization.zero_point > lowest + 255) {
        refuse("zero_point ", quantization.zero_point, " is not between ", lowest, " and ",
               lowest + 255);
    }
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
    if (is_named(options.pad)) {
        (void)samples_of(slot, options.pad);
    }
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

Plan plan_tensor(const Geometry& geometry, const SlotView& view, const TensorDesc& tensor,
                 const TensorOptions& options, const Conditions& conditions) {
    Geometry colors = geometry;
    colors.destination = slot_colors(tensor, options, geometry.source);
    const Framing framing =
        std::holds_alternative<Framing>(view)
            ? std::get<Framing>(view)
            : Framing::plain(whole_picture(geometry.source), tensor.width, tensor.height);
    const Request request{sampler_of(options), framing, stages_of(options), Store::slot};
    return plan_request(colors, request, conditions, [&](Progress& progress) {
        const Jobs jobs =
            make_jobs(format_info(progress.desc.format), slot_format(tensor, options.order),
                      slot_stages(progress, tensor, options));
        if (std::holds_alternative<AnyMatrix>(view)) {
            warp(progress, jobs, tensor, options);
        } else {
            resample(progress, jobs, tensor, options, std::holds_alternative<AnyBox>(view));
        }
        for (Pass& pass : progress.plan.passes) {
            pass.is_listed = true;
        }
    });
}

} // namespace clframe::detail
