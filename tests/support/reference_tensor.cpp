#include "support/reference_tensor.hpp"

#include "support/catch.hpp"
#include "support/reference_resize.hpp"

#include <algorithm>
#include <cmath>

namespace test {
namespace {

using namespace clframe;

std::size_t index_of(int value) {
    return static_cast<std::size_t>(value);
}

Rect content_of(const Rect& box, int width, int height, Fit fit) {
    if (fit == Fit::stretch) {
        return {0, 0, width, height};
    }
    const double scale = std::min(1.0 * width / box.width, 1.0 * height / box.height);
    const auto side = [&](int length) {
        return std::max(static_cast<int>(std::floor(length * scale + 0.5 + 1e-9)), 1);
    };
    return {(width - side(box.width)) / 2, (height - side(box.height)) / 2, side(box.width),
            side(box.height)};
}

/// The values of one slot's channel, counted in the order of memory.
std::vector<double> channel_of(const Picture& storage, int slot, int channel) {
    const bool planar = storage.channels() == 1;
    const std::vector<double> all = storage.get(planar ? 0 : index_of(channel));
    const std::ptrdiff_t area = std::ptrdiff_t{storage.desc().width} * storage.desc().height;
    const auto begin = all.begin() + area * (planar ? 3 * slot + channel : slot);
    return {begin, begin + area};
}

} // namespace

void check_slot(const Picture& storage, int slot, const Picture& source,
                const std::optional<Rect>& box, const TensorOptions& options, int picture) {
    const int width = storage.desc().width;
    const Rect read = box.value_or(Rect{0, 0, source.desc().width, source.desc().height});
    const Rect content = content_of(read, width, storage.desc().height, options.fit);
    const Exact colors = reference_resize(
        source, {Format::rgb24, content.width, content.height, source.desc().count},
        {options.filter, options.antialias, options.edge, box, options.bicubic_b, options.bicubic_c,
         options.lanczos_lobes});
    const bool normalised = storage.spelling().number == 'f';
    for (int channel = 0; channel < 3; ++channel) {
        const std::size_t color =
            index_of(options.order == ChannelOrder::rgb ? channel : 2 - channel);
        const std::vector<double> values = channel_of(storage, slot, channel);
        double worst = 0;
        for (std::size_t i = 0; i < values.size() && !std::isnan(worst); ++i) {
            const int x = static_cast<int>(i) % width - content.x;
            const int y = static_cast<int>(i) / width - content.y;
            const bool inside = x >= 0 && x < content.width && y >= 0 && y < content.height;
            const double expected =
                inside ? colors[color][index_of((picture * content.height + y) * content.width + x)]
                       : options.pad;
            const double code =
                normalised ? (values[i] * options.std_dev[color] + options.mean[color]) * 255
                           : values[i];
            const double error = std::abs(code - std::clamp(expected, 0.0, 255.0));
            worst = error <= worst ? worst : error;
        }
        CAPTURE(slot, channel, read.x, read.y, read.width, read.height);
        CHECK(worst <= (normalised ? 255.0 / 1024 : 1));
    }
}

} // namespace test
