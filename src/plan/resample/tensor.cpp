#include "plan/resample/tensor.hpp"

#include "format/geometry.hpp"
#include "format/rules.hpp"
#include "plan/color/codes.hpp"
#include "plan/color/light.hpp"
#include "plan/resample/boxes.hpp"
#include "plan/resample/filters.hpp"
#include "plan/resample/passes.hpp"
#include "plan/resample/resize.hpp"
#include "plan/rows/bit_fields.hpp"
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
    Stages stages = color_stages(source.desc, slot_colors(tensor, options), source.steps);
    stages.dither = options.light.dither;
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

std::array<double, 3> pad_codes(const TensorOptions& options) {
    return options.pad_color.value_or(std::array{options.pad, options.pad, options.pad});
}

Color pad_color(const TensorOptions& options) {
    const auto [red, green, blue] = pad_codes(options);
    return Color::rgb(red / white, green / white, blue / white);
}

/// The padding's value in each channel, within what the samples hold.
Codes pad_values(const TensorDesc& tensor, const TensorOptions& options) {
    const auto [red, green, blue] = pad_codes(options);
    const bool is_gray = red == green && green == blue;
    Codes values = is_gray ? Codes{red, red, red, white}
                           : codes_of(slot_colors(tensor, options), pad_color(options));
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
    const int ratio =
        std::max(divide_up(source.width, tensor.width), divide_up(source.height, tensor.height));
    return ratio * filter_radius(as_resize(options)) > 32;
}

/// Adds the passes that filter a box.
void resample(Progress& progress, const Jobs& jobs, const TensorDesc& tensor,
              const TensorOptions& options, bool any_box) {
    const FrameDesc canvas = slot_colors(tensor, options);
    Resampling resampling =
        any_box ? box_model(jobs, progress.desc, canvas, as_resize(options), progress.conditions)
                : make_resampling(jobs, progress.desc, canvas, progress.request);
    Samples border{};
    std::ranges::transform(pad_values(tensor, options), border.begin(), [&](double value) {
        return stored_sample(format_info(tensor.storage().format), value);
    });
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
    const WarpOptions sampler{.filter = options.filter,
                              .background = pad_color(options),
                              .bicubic_b = options.bicubic_b,
                              .bicubic_c = options.bicubic_c};
    progress.plan.append(warp_pass(jobs, {slot_colors(tensor, options), progress.desc}, sampler,
                                   pad_values(tensor, options), progress.conditions),
                         from_to(progress.frame, destination_frame));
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

} // namespace

ResizeOptions as_resize(const TensorOptions& options) {
    return {.filter = options.filter,
            .antialias = options.antialias,
            .edge = options.edge,
            .bicubic_b = options.bicubic_b,
            .bicubic_c = options.bicubic_c,
            .lanczos_lobes = options.lanczos_lobes,
            .light = options.light};
}

FrameDesc slot_colors(const TensorDesc& tensor, const TensorOptions& options) {
    const Format color = tensor.channels == 4 ? Format::rgba : Format::rgb24;
    // Pillow, OpenCV and torchvision all make gray of RGB with BT.601's weights.
    return {.format = tensor.channels == 1 ? Format::gray : color,
            .width = tensor.width,
            .height = tensor.height,
            .matrix = Matrix::bt601,
            .transfer = options.transfer,
            .primaries = options.primaries};
}

void check_tensor_options(const TensorDesc& tensor, const TensorOptions& options) {
    check_filter_options(as_resize(options));
    (void)to_string(options.fit);
    (void)to_string(options.order);
    (void)to_string(options.anchor);
    validate(slot_colors(tensor, options));
    for (const double pad : pad_codes(options)) {
        if (!(pad >= 0 && pad <= white)) {
            refuse("pad ", pad, " is not between 0 and 255");
        }
    }
    double largest = tensor.sample == SampleType::f16
                         ? largest_half
                         : static_cast<double>(std::numeric_limits<float>::max()) / 2;
    if (options.quantization) {
        check_quantization(tensor, *options.quantization);
        largest = largest_quantized * options.quantization->scale;
    } else if (!is_float(tensor.sample)) {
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

void check_tensor_source(const FrameDesc& source, const TensorOptions& options) {
    if (format_info(source.format).family == Family::array) {
        refuse("cannot make a tensor from ", to_string(source.format),
               ": a plain array has no colour; describe it as a picture");
    }
    check_light(source, slot_colors({1, 1}, options), options.light);
}

Plan plan_tensor(const Geometry& geometry, const TensorDesc& tensor, const TensorOptions& options,
                 const Conditions& conditions) {
    return without_bit_fields(geometry, conditions, [&](const Geometry& planar) {
        const Framing framing = planar.box.value_or(
            Framing::plain(whole_picture(planar.source), tensor.width, tensor.height));
        Progress progress{planar.source,
                          slot_colors(tensor, options),
                          {as_resize(options), framing, nullptr, true},
                          conditions};
        const Jobs jobs =
            make_jobs(format_info(progress.desc.format), slot_format(tensor, options.order),
                      slot_stages(progress, tensor, options));
        if (planar.any_matrix) {
            warp(progress, jobs, tensor, options);
        } else {
            resample(progress, jobs, tensor, options, planar.any_box);
        }
        for (Pass& pass : progress.plan.passes) {
            pass.is_listed = true;
        }
        return std::move(progress.plan);
    });
}

} // namespace clframe::detail
