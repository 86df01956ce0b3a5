#include "support/reference_tensor.hpp"

#include "support/catch.hpp"
#include "support/reference_alpha.hpp"
#include "support/reference_warp.hpp"

#include <algorithm>
#include <cmath>

namespace test {
namespace {

using namespace clframe;

std::size_t index_of(int value) {
    return static_cast<std::size_t>(value);
}

/// The values of one slot's channel, counted in the order of memory.
std::vector<double> channel_of(const Picture& storage, int channels, int slot, int channel) {
    const bool planar = storage.channels() == 1;
    const std::vector<double> all = storage.get(planar ? 0 : index_of(channel));
    const std::ptrdiff_t area = std::ptrdiff_t{storage.desc().width} * storage.desc().height;
    const auto begin = all.begin() + area * (planar ? channels * slot + channel : slot);
    return {begin, begin + area};
}

/// Moves the letterbox of each picture to the top left.
void anchor(Exact& colors, const FrameDesc& slot, const Rect& target) {
    for (std::vector<double>& values : colors) {
        const std::ptrdiff_t area = std::ptrdiff_t{slot.width} * slot.height;
        for (auto first = values.begin(); first != values.end(); first += area) {
            std::rotate(first, first + target.y * slot.width + target.x, first + area);
        }
    }
}

/// From 0 to 255, and not clipped.
Exact slot_colors(const FrameDesc& slot, const Picture& source, const Part& part,
                  const TensorOptions& options) {
    const Color pad = background_between(source.desc(), slot, options.pad);
    if (part.matrix) {
        return reference_warp(
            source, slot, positions_of({*part.matrix}),
            {options.filter, WarpEdge::constant, pad, options.bicubic_b, options.bicubic_c});
    }
    const ResizeOptions resizing{.filter = options.filter,
                                 .antialias = options.antialias,
                                 .edge = options.edge,
                                 .crop = part.box,
                                 .bicubic_b = options.bicubic_b,
                                 .bicubic_c = options.bicubic_c,
                                 .lanczos_lobes = options.lanczos_lobes,
                                 .window = part.window,
                                 .fit = options.fit,
                                 .pixel_aspect = part.pixel_aspect,
                                 .background = pad};
    Exact colors = reference_resize(source, slot, resizing);
    if (options.anchor == Anchor::top_left) {
        anchor(colors, slot, reference_layout(source.desc(), slot, resizing).target);
    }
    return colors;
}

} // namespace

void check_part(const Picture& storage, int channels, int slot, const Picture& source,
                const Part& part, const TensorOptions& options, int picture) {
    const Format color = channels == 3 ? Format::rgb24 : Format::rgba;
    const Exact colors = slot_colors({channels == 1 ? Format::gray : color, storage.desc().width,
                                      storage.desc().height, source.desc().count, Matrix::bt601},
                                     source, part, options);
    const Spelling& samples = storage.spelling();
    const bool is_float = samples.number == 'f';
    const Quantization steps = options.quantization.value_or(Quantization{});
    for (int channel = 0; channel < channels; ++channel) {
        const bool is_swapped = options.order == ChannelOrder::bgr && channels > 1 && channel < 3;
        const std::size_t own = index_of(is_swapped ? 2 - channel : channel);
        // A value is a code from 0 to 255 times this, plus that.
        double gain = 1;
        double offset = samples.lowest();
        if (is_float || options.quantization) {
            const double step = steps.scale * (own < 3 ? options.std_dev[own] : 1);
            gain = 1 / (255 * step);
            offset = steps.zero_point - (own < 3 ? options.mean[own] : 0) / step;
        }
        const std::vector<double> values = channel_of(storage, channels, slot, channel);
        double worst = 0;
        for (std::size_t i = 0; i < values.size() && !std::isnan(worst); ++i) {
            const double code = colors[own][index_of(picture) * values.size() + i];
            const double exact =
                (source.spelling().number == 'f' ? code : std::clamp(code, 0.0, 255.0)) * gain +
                offset;
            const double error = std::abs(
                values[i] -
                (is_float ? exact : std::clamp(exact, samples.lowest(), samples.highest())));
            worst = error <= worst ? worst : error;
        }
        const Rect box = part.box.value_or(Rect{});
        CAPTURE(slot, channel, box.x, box.y, box.width, box.height);
        CHECK(worst <= (is_float ? gain * 255 / 1024 : 1));
    }
}

void check_slot(const Picture& storage, int slot, const Picture& source,
                const std::optional<Rect>& box, const TensorOptions& options, int picture) {
    check_part(storage, 3, slot, source, {box}, options, picture);
}

} // namespace test
