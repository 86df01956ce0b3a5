#include "support/reference_warp.hpp"

#include <algorithm>
#include <cmath>

namespace test {
namespace {

using namespace clframe;

Point first_sample(const Channel& cell, Siting siting) {
    return {siting != Siting::center ? 0.5 : cell.across / 2.0,
            siting == Siting::topleft ? 0.5 : cell.down / 2.0};
}

/// Index and weight. `at` counts pixels.
std::vector<std::pair<int, double>> taps_at(double at, double first, int cell,
                                            const WarpOptions& options) {
    if (options.filter == Filter::nearest) {
        return {{static_cast<int>(std::floor(at / cell)), 1}};
    }
    const double centre = (at - first) / cell;
    std::vector<std::pair<int, double>> taps;
    for (int step = -1; step <= 2; ++step) {
        const int index = static_cast<int>(std::floor(centre)) + step;
        const double weight = filter_kernel({.filter = options.filter,
                                             .bicubic_b = options.bicubic_b,
                                             .bicubic_c = options.bicubic_c},
                                            std::abs(index - centre));
        if (weight != 0) {
            taps.emplace_back(index, weight);
        }
    }
    return taps;
}

class Sampler {
public:
    Sampler(const Picture& source, const WarpOptions& options)
        : source_{source}, options_{options}, values_{source.values()},
          background_{color_codes(options.background, source.desc())} {}

    [[nodiscard]] Pixel pixel_at(int picture, Point at) const {
        Pixel pixel = background_;
        const bool is_near = std::abs(at.x) < 0x1p20 && std::abs(at.y) < 0x1p20;
        for (std::size_t channel = 0; is_near && channel < values_.size(); ++channel) {
            const Channel& cell = source_.spelling().channels[channel];
            const Point first = first_sample(cell, source_.desc().siting);
            pixel[channel] = 0;
            for (const auto& [y, down] : taps_at(at.y, first.y, cell.down, options_)) {
                for (const auto& [x, across] : taps_at(at.x, first.x, cell.across, options_)) {
                    pixel[channel] += down * across * tap(channel, picture, x, y);
                }
            }
        }
        return pixel;
    }

private:
    [[nodiscard]] double tap(std::size_t channel, int picture, int x, int y) const {
        constexpr std::array rules{Edge::renormalize, Edge::clamp, Edge::mirror};
        const Edge edge = rules.at(static_cast<std::size_t>(options_.edge));
        const int width = source_.width(channel);
        const int height = source_.height(channel);
        x = apply_edge(x, 0, width - 1, edge);
        y = apply_edge(y, 0, height - 1, edge);
        const int index = (picture * height + y) * width + x;
        return x < 0 || y < 0 || x >= width || y >= height
                   ? background_[channel]
                   : values_[channel][static_cast<std::size_t>(index)];
    }

    const Picture& source_;
    const WarpOptions& options_;
    Exact values_;
    Pixel background_;
};

} // namespace

Positions positions_of(const std::vector<Homography>& matrices) {
    return [matrices](int picture, Point to) {
        // The two equations of the matrix, solved for the source position.
        const auto& m = matrices[static_cast<std::size_t>(picture) % matrices.size()].values;
        const double a = m[0] - m[6] * to.x;
        const double b = m[1] - m[7] * to.x;
        const double c = m[8] * to.x - m[2];
        const double d = m[3] - m[6] * to.y;
        const double e = m[4] - m[7] * to.y;
        const double f = m[8] * to.y - m[5];
        const Point from{(c * e - b * f) / (a * e - b * d), (a * f - c * d) / (a * e - b * d)};
        return m[6] * from.x + m[7] * from.y + m[8] > 0 ? from : Point{std::nan(""), 0};
    };
}

Positions positions_of(const Picture& map) {
    return [values = map.values(), desc = map.desc()](int picture, Point to) {
        const auto neighbours = [](double at, int count) {
            const int first = std::clamp(static_cast<int>(at - 0.5), 0, std::max(count - 2, 0));
            const double share = at - 0.5 - first;
            return std::array{std::pair{first, 1 - share},
                              std::pair{std::min(first + 1, count - 1), share}};
        };
        Point from;
        for (const auto& [y, down] : neighbours(to.y, desc.height)) {
            for (const auto& [x, across] : neighbours(to.x, desc.width)) {
                const int index = (picture % desc.count * desc.height + y) * desc.width + x;
                if (down * across != 0) {
                    from.x += down * across * values[0][static_cast<std::size_t>(index)];
                    from.y += down * across * values[1][static_cast<std::size_t>(index)];
                }
            }
        }
        return from;
    };
}

Exact reference_warp(const Picture& source, const FrameDesc& destination,
                     const Positions& positions, const WarpOptions& options) {
    const Sampler sampler{source, options};
    const Picture shape{destination};
    const PixelConverter convert = converter(source.desc(), destination);
    Exact result(shape.channels());
    for (std::size_t channel = 0; channel < result.size(); ++channel) {
        const Channel& cell = shape.spelling().channels[channel];
        const Point first = first_sample(cell, destination.siting);
        for (int row = 0; row < destination.count * shape.height(channel); ++row) {
            const int picture = row / shape.height(channel);
            for (int x = 0; x < shape.width(channel); ++x) {
                const Point to{first.x + x * cell.across,
                               first.y + row % shape.height(channel) * cell.down};
                result[channel].push_back(
                    convert(sampler.pixel_at(picture, positions(picture, to)))[channel]);
            }
        }
    }
    return result;
}

} // namespace test
