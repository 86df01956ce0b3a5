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
#include "util/text.hpp"

#include <cmath>
#include <limits>

namespace clframe::detail {
namespace {

constexpr double white = 255;
constexpr double largest_half = 65504;

/// The place of red, green or blue in memory.
int memory_index(std::size_t channel, ChannelOrder order) {
    return static_cast<int>(order == ChannelOrder::rgb ? channel : 2 - channel);
}

/// A slot as a row of the format table would describe it.
FormatInfo slot_format(const TensorDesc& tensor, ChannelOrder order) {
    FormatInfo info = format_info(tensor.storage().format);
    const bool planar = tensor.layout == TensorLayout::nchw;
    info.plane_count = planar ? 3 : 1;
    info.component_count = 3;
    for (std::size_t channel = 0; channel < 3; ++channel) {
        const int index = memory_index(channel, order);
        info.components[channel] = planar ? Component{index, 0, 1} : Component{0, index, 3};
    }
    return info;
}

Stages slot_stages(const Progress& source, SampleType sample, const TensorOptions& options) {
    Stages stages = color_stages(source.desc, slot_colors(options), source.steps);
    stages.dither = options.light.dither;
    if (!is_float(sample)) {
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
    Stages::Normalise& normalise = stages.normalise.emplace(Stages::Normalise{});
    for (std::size_t channel = 0; channel < 3; ++channel) {
        normalise.scales[channel] = 1 / options.std_dev[channel];
        normalise.biases[channel] = (0 - options.mean[channel]) / options.std_dev[channel];
    }
    return stages;
}

wire::Canvas slot_canvas(const Rect& content, const TensorDesc& tensor, const FormatInfo& format,
                         const JobOutline& job, const TensorOptions& options) {
    wire::Canvas canvas{content.x, content.y, tensor.width, tensor.height, {}};
    std::ranges::transform(job.components.outputs, std::begin(canvas.border), [&](std::size_t i) {
        const double normalised = (options.pad / white - options.mean[i]) / options.std_dev[i];
        return stored_sample(format, is_float(tensor.sample) ? normalised : options.pad);
    });
    return canvas;
}

/// False if every box of the source is sure to fit the tuned kernels' tiles at their usual size.
bool may_outgrow_tiles(const FrameDesc& source, const TensorDesc& tensor,
                       const TensorOptions& options) {
    const int ratio =
        std::max(divide_up(source.width, tensor.width), divide_up(source.height, tensor.height));
    return ratio * filter_radius(as_resize(options)) > 32;
}

/// `side` times `to` / `from`, to nearest with halves up, and at least 1.
int in_proportion(std::int64_t side, std::int64_t to, std::int64_t from) {
    return static_cast<int>(std::max<std::int64_t>((2 * side * to + from) / (2 * from), 1));
}

} // namespace

ResizeOptions as_resize(const TensorOptions& options, const std::optional<Rect>& box) {
    return {.filter = options.filter,
            .antialias = options.antialias,
            .edge = options.edge,
            .crop = box,
            .bicubic_b = options.bicubic_b,
            .bicubic_c = options.bicubic_c,
            .lanczos_lobes = options.lanczos_lobes,
            .light = options.light};
}

FrameDesc slot_colors(const TensorOptions& options) {
    return {.format = Format::rgb24,
            .width = 1,
            .height = 1,
            .transfer = options.transfer,
            .primaries = options.primaries};
}

void check_tensor_options(const TensorDesc& tensor, const TensorOptions& options) {
    check_filter_options(as_resize(options));
    (void)to_string(options.fit);
    (void)to_string(options.order);
    validate(slot_colors(options));
    if (!(options.pad >= 0 && options.pad <= white)) {
        refuse("pad ", options.pad, " is not between 0 and 255");
    }
    if (!is_float(tensor.sample)) {
        return;
    }
    const double largest = tensor.sample == SampleType::f16
                               ? largest_half
                               : static_cast<double>(std::numeric_limits<float>::max()) / 2;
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

void check_tensor_source(const FrameDesc& source, const Rect& box, const TensorOptions& options) {
    if (format_info(source.format).family == Family::array) {
        refuse("cannot make a tensor from ", to_string(source.format),
               ": a plain array has no colour; describe it as a picture");
    }
    check_crop(source, box);
    check_light(source, slot_colors(options), options.light);
}

Placement place(const Rect& box, const TensorDesc& tensor, Fit fit) {
    int width = tensor.width;
    int height = tensor.height;
    if (fit == Fit::letterbox) {
        if (std::int64_t{box.width} * height >= std::int64_t{box.height} * width) {
            height = in_proportion(box.height, width, box.width);
        } else {
            width = in_proportion(box.width, height, box.height);
        }
    }
    const Rect content{(tensor.width - width) / 2, (tensor.height - height) / 2, width, height};
    const double scale_x = static_cast<double>(width) / box.width;
    const double scale_y = static_cast<double>(height) / box.height;
    return {content, scale_x, scale_y, content.x - box.x * scale_x, content.y - box.y * scale_y};
}

Plan plan_tensor(const Geometry& geometry, const TensorDesc& tensor, const TensorOptions& options,
                 const Conditions& conditions) {
    return without_bit_fields(geometry, conditions, [&](const Geometry& planar) {
        const Rect box = planar.box.value_or(Rect{0, 0, planar.source.width, planar.source.height});
        Progress progress =
            start_light(planar.source, slot_colors(options), as_resize(options, box), conditions);
        const FrameDesc& source = progress.desc;
        const FormatInfo format = slot_format(tensor, options.order);
        Jobs jobs = make_jobs(format_info(source.format), format,
                              slot_stages(progress, tensor.sample, options));
        jobs.formats.has_border = 1;

        const Rect content = place(box, tensor, options.fit).content;
        Resampling resampling =
            planar.any_box
                ? box_model(jobs, source, as_resize(options), conditions)
                : make_resampling(jobs, source, {Format::rgb24, content.width, content.height},
                                  progress.options, true);
        for (std::size_t job = 0; job < jobs.outlines.size(); ++job) {
            resampling.head.jobs[job].canvas =
                slot_canvas(content, tensor, format, jobs.outlines[job], options);
        }
        const Program general = general_program(resampling);
        Plan plan = std::move(progress.plan);
        plan.append(resampling_passes(std::move(resampling), conditions),
                    from_to(progress.frame, destination_frame));
        for (Pass& pass : plan.passes) {
            pass.is_listed = true;
        }
        if (planar.any_box && may_outgrow_tiles(source, tensor, options)) {
            plan.spare = general;
        }
        return plan;
    });
}

} // namespace clframe::detail
