#include "support/reference_samples.hpp"

#include <algorithm>
#include <cmath>

namespace test {
namespace {

/// One channel's samples. A single picture stands for all.
class Grid {
public:
    Grid(const Picture& picture, std::size_t channel)
        : values_{picture.get(channel)}, width_{picture.width(channel)},
          height_{picture.height(channel)}, count_{picture.desc().count} {}

    [[nodiscard]] double at(int picture, int x, int y) const {
        return values_.at(static_cast<std::size_t>((picture % count_ * height_ + y) * width_ + x));
    }

private:
    std::vector<double> values_;
    int width_;
    int height_;
    int count_;
};

std::vector<Grid> grids(const Picture* picture) {
    std::vector<Grid> all;
    for (std::size_t channel = 0; picture != nullptr && channel < picture->channels(); ++channel) {
        all.emplace_back(*picture, channel);
    }
    return all;
}

/// Calls `value(channel, picture, x, y)` for every sample of `shape`.
template <typename Value>
Exact tabulate(const Picture& shape, const Value& value) {
    Exact result(shape.channels());
    for (std::size_t channel = 0; channel < shape.channels(); ++channel) {
        for (int picture = 0; picture < shape.desc().count; ++picture) {
            for (int y = 0; y < shape.height(channel); ++y) {
                for (int x = 0; x < shape.width(channel); ++x) {
                    result[channel].push_back(value(channel, picture, x, y));
                }
            }
        }
    }
    return result;
}

double stored_value(double value, const Spelling& spelling) {
    if (spelling.number != 'f') {
        return std::isnan(value)
                   ? 0
                   : std::clamp(std::nearbyint(value), spelling.lowest(), spelling.highest());
    }
    const auto single = static_cast<double>(static_cast<float>(value));
    if (spelling.bits == 32 || single == 0) {
        return single;
    }
    const double step = std::ldexp(1.0, std::max(std::ilogb(single), -14) - 10);
    return std::nearbyint(single / step) * step;
}

} // namespace

clframe::FrameDesc moved_desc(const clframe::FrameDesc& source, Motion motion) {
    if (motion == Motion::turn90 || motion == Motion::turn270) {
        return source.resized(source.height, source.width);
    }
    return source.resized(source.width * (motion == Motion::mirror_across ? 2 : 1),
                          source.height * (motion == Motion::mirror_down ? 2 : 1));
}

Exact reference_move(const Picture& source, Motion motion) {
    const Picture shape{moved_desc(source.desc(), motion)};
    const std::vector<Grid> from = grids(&source);
    return tabulate(shape, [&](std::size_t channel, int picture, int x, int y) {
        const int far_x = shape.width(channel) - 1 - x;
        const int far_y = shape.height(channel) - 1 - y;
        const std::array<std::array<int, 2>, 8> places{{{x, y},
                                                        {x, far_y},
                                                        {far_x, y},
                                                        {x, y < source.height(channel) ? y : far_y},
                                                        {x < source.width(channel) ? x : far_x, y},
                                                        {y, far_x},
                                                        {far_x, far_y},
                                                        {far_y, x}}};
        const std::array<int, 2> place = places.at(static_cast<std::size_t>(motion));
        return from[channel].at(picture, place[0], place[1]);
    });
}

Exact reference_invert(const Picture& source) {
    const Spelling& spelling = source.spelling();
    Exact result = source.values();
    const std::size_t colors = result.size() - (spelling.has_alpha() ? 1 : 0);
    for (std::size_t channel = 0; channel < colors; ++channel) {
        for (double& value : result[channel]) {
            value = spelling.lowest() + spelling.highest() - value;
        }
    }
    return result;
}

Exact reference_transform(const TransformInputs& inputs, const Picture& start,
                          const SampleFunction& function) {
    const std::vector<Grid> a = grids(&inputs.a);
    const std::vector<Grid> b = grids(inputs.b);
    const std::vector<Grid> mask = grids(inputs.mask);
    const std::vector<Grid> before = grids(&start);
    const bool whole_pixels =
        start.spelling().chroma().across * start.spelling().chroma().down == 1;
    return tabulate(start, [&](std::size_t channel, int picture, int x, int y) {
        const Channel& cells = start.spelling().channels[channel];
        if (!mask.empty() && mask[0].at(picture, x * cells.across, y * cells.down) == 0) {
            return before[channel].at(picture, x, y);
        }
        const auto read = [&](const std::vector<Grid>& source, std::size_t wanted) {
            return wanted < source.size() ? source[wanted].at(picture, x, y) : 0.0;
        };
        Sample sample{read(a, a.size() == 1 ? 0 : channel), read(b, b.size() == 1 ? 0 : channel), x,
                      y, static_cast<int>(channel)};
        for (std::size_t i = 0; whole_pixels && i < sample.pixel_a.size(); ++i) {
            sample.pixel_a[i] = read(a, i);
            sample.pixel_b[i] = read(b, i);
        }
        return stored_value(function(sample), start.spelling());
    });
}

} // namespace test
