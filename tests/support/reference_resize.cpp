#include "support/reference_resize.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <utility>

namespace test {
namespace {

using clframe::Edge;
using clframe::Filter;
using clframe::FrameDesc;
using clframe::Rect;
using clframe::ResizeOptions;
using clframe::Siting;
using Model = Spelling::Model;

struct Side {
    int start; ///< In luma samples.
    int length;
    int subsampling;
    bool cosited;
    double window_start = start;
    double window_length = length;

    [[nodiscard]] double position(int sample) const {
        return subsampling * sample + (cosited ? 0.5 : subsampling / 2.0);
    }
};

/// Source index to weight.
std::map<int, double> weights(const Side& from, const Side& to, int sample,
                              const ResizeOptions& options) {
    const int low = from.start / from.subsampling;
    const int high = (from.start + from.length - 1) / from.subsampling;
    double at = from.window_start + to.position(sample) * from.window_length / to.length;
    if (from.window_start != from.start || from.window_length != from.length) {
        at = std::clamp(at, 1.0 * from.start, 1.0 * from.start + from.length);
    }
    const auto pixel = static_cast<int>(at + 1e-9);
    std::map<int, double> nearest{{std::clamp(pixel / from.subsampling, low, high), 1.0}};

    const double centre = (at - from.position(0)) / from.subsampling;
    const double ratio = from.window_length * to.subsampling / (to.length * from.subsampling);
    if (options.filter == Filter::nearest || (ratio == 1 && centre == std::floor(centre))) {
        return nearest;
    }
    const double stretch = options.antialias ? std::max(ratio, 1.0) : 1.0;
    const int reach =
        static_cast<int>(std::max(options.lanczos_lobes, 2) * std::max(ratio, 1.0)) + 2;
    std::map<int, double> found;
    double sum = 0;
    for (int index = static_cast<int>(centre) - reach; index <= centre + reach; ++index) {
        const double overlap =
            std::min(index + 0.5, centre + ratio / 2) - std::max(index - 0.5, centre - ratio / 2);
        const double weight = options.filter == Filter::area
                                  ? std::max(overlap, 0.0)
                                  : filter_kernel(options, std::abs(index - centre) / stretch);
        const int read = apply_edge(index, low, high, options.edge);
        if (read >= low && read <= high && weight != 0) {
            found[read] += weight;
            sum += weight;
        }
    }
    for (auto& [index, weight] : found) {
        weight /= sum;
    }
    return std::abs(sum) < 1e-9 ? nearest : found;
}

/// Resamples the middle index of an array of `outer` x `length` x `inner`.
std::vector<double> resample_axis(const std::vector<double>& values, int length, int inner,
                                  const Side& from, const Side& to, const ResizeOptions& options) {
    const auto stride = static_cast<std::size_t>(inner);
    const auto in_length = static_cast<std::size_t>(length);
    const auto out_length = static_cast<std::size_t>((to.length - 1) / to.subsampling + 1);
    const std::size_t outer = values.size() / (in_length * stride);
    std::vector<double> result(outer * out_length * stride);
    for (std::size_t sample = 0; sample < out_length; ++sample) {
        for (const auto& [index, weight] : weights(from, to, static_cast<int>(sample), options)) {
            for (std::size_t block = 0; block < outer; ++block) {
                for (std::size_t i = 0; i < stride; ++i) {
                    result[(block * out_length + sample) * stride + i] +=
                        weight *
                        values[(block * in_length + static_cast<std::size_t>(index)) * stride + i];
                }
            }
        }
    }
    return result;
}

Rect crop_of(const FrameDesc& source, const ResizeOptions& options) {
    return options.crop.value_or(Rect{0, 0, source.width, source.height});
}

/// To the samples of the layout's target.
std::vector<double> resample(const std::vector<double>& values, const FrameDesc& from,
                             const Channel& cells, const FrameDesc& to, const Channel& grid,
                             const ResizeOptions& options) {
    const Rect crop = crop_of(from, options);
    const auto [window, target] = reference_layout(from, to, options);
    const auto narrowed = resample_axis(
        values, (from.width - 1) / cells.across + 1, 1,
        {crop.x, crop.width, cells.across, from.siting != Siting::center, window.x, window.width},
        {0, target.width, grid.across, to.siting != Siting::center}, options);
    return resample_axis(
        narrowed, (from.height - 1) / cells.down + 1, (target.width - 1) / grid.across + 1,
        {crop.y, crop.height, cells.down, from.siting == Siting::topleft, window.y, window.height},
        {0, target.height, grid.down, to.siting == Siting::topleft}, options);
}

/// For each sample along an axis of the destination, its index in the target; -1 for background.
std::vector<int> shown(int side, int cell, int start, int length, const Side& from) {
    std::vector<int> indexes(static_cast<std::size_t>((side - 1) / cell + 1), -1);
    for (int pixel = 0; pixel < length; ++pixel) {
        const double at = from.window_start + (pixel + 0.5) * from.window_length / length;
        if (at >= from.start && at < from.start + from.length) {
            indexes[static_cast<std::size_t>((start + pixel) / cell)] = pixel / cell;
        }
    }
    return indexes;
}

/// Puts the target's samples on the background.
std::vector<double> placed(const std::vector<double>& values, const FrameDesc& from,
                           const FrameDesc& to, const Channel& grid, const ResizeOptions& options,
                           double background) {
    const Rect crop = crop_of(from, options);
    const auto [window, target] = reference_layout(from, to, options);
    const std::vector<int> columns = shown(to.width, grid.across, target.x, target.width,
                                           {crop.x, crop.width, 1, true, window.x, window.width});
    const std::vector<int> rows = shown(to.height, grid.down, target.y, target.height,
                                        {crop.y, crop.height, 1, true, window.y, window.height});
    const int width = (target.width - 1) / grid.across + 1;
    const int height = (target.height - 1) / grid.down + 1;
    std::vector<double> result;
    for (int picture = 0; picture < from.count; ++picture) {
        for (const int y : rows) {
            for (const int x : columns) {
                const int index = (picture * height + y) * width + x;
                result.push_back(x < 0 || y < 0 ? background
                                                : values[static_cast<std::size_t>(index)]);
            }
        }
    }
    return result;
}

std::map<int, double> blur_taps(int at, int low, int high, int cell,
                                const clframe::BlurOptions& options) {
    const double sigma = options.sigma / cell;
    const double half = options.box / 2.0 / cell;
    const int reach = static_cast<int>(std::ceil(3 * sigma + half));
    std::map<int, double> taps;
    double sum = 0;
    for (int i = -reach; i <= reach; ++i) {
        const double weight = options.box == 0 ? std::exp(-i * i / (2 * sigma * sigma))
                                               : std::min(i + 0.5, half) - std::max(i - 0.5, -half);
        const int read = apply_edge(at + i, low, high, options.edge);
        if (read >= low && read <= high && weight > 0) {
            taps[read] += weight;
            sum += weight;
        }
    }
    for (auto& [index, weight] : taps) {
        weight /= sum;
    }
    return taps;
}

/// Turns one pixel's codes into signals and back.
class Colors {
public:
    explicit Colors(const FrameDesc& desc) : spelling_{spell(desc.format)}, matrix_{desc.matrix} {
        const bool yuv = spelling_.model == Model::yuv;
        const bool limited = desc.range ? desc.range == clframe::Range::limited : yuv;
        const double scale =
            spelling_.number == 'f' ? 1 / 255.0 : std::pow(2.0, spelling_.bits - 8);
        const double top = spelling_.highest();
        for (std::size_t i = 0; i < 3; ++i) {
            const bool chroma = yuv && i > 0;
            offsets_[i] = scale * (chroma ? 128 : (limited ? 16 : 0));
            spans_[i] = limited ? scale * (chroma ? 224 : 219) : top;
        }
        spans_[3] = top;
    }

    [[nodiscard]] Pixel convert_from(const Colors& source, Pixel pixel) const {
        const Model from = source.spelling_.model;
        const Model to = spelling_.model;
        if (from == Model::array || to == Model::array) {
            return pixel;
        }
        const bool has_alpha = source.spelling_.has_alpha();
        const std::size_t colors = source.spelling_.channels.size() - (has_alpha ? 1 : 0);
        pixel[3] = has_alpha ? pixel[colors] / source.spans_[3] : 1;
        for (std::size_t i = 0; i < 3; ++i) {
            pixel[i] = i < colors ? (pixel[i] - source.offsets_[i]) / source.spans_[i] : 0;
        }
        const bool through_rgb = from == Model::yuv && to == Model::yuv;
        if (from != Model::rgb && (to == Model::rgb || through_rgb)) {
            pixel = source.to_rgb(pixel);
        }
        if (to != Model::rgb && (from == Model::rgb || through_rgb)) {
            pixel = to_yuv(pixel);
        }
        for (std::size_t i = 0; i < pixel.size(); ++i) {
            pixel[i] = offsets_[i] + spans_[i] * pixel[i];
        }
        pixel[1] = to == Model::gray ? pixel[3] : pixel[1];
        return pixel;
    }

private:
    [[nodiscard]] std::array<double, 2> red_and_blue() const {
        constexpr std::array<std::array<double, 2>, 6> weights{
            {{0.299, 0.114},
             {0.2126, 0.0722},
             {0.2627, 0.0593},
             {0.30, 0.11},
             {0.212, 0.087},
             {0.2289746, 0.0792869}}}; // The last is derived from P3.
        return weights.at(static_cast<std::size_t>(matrix_));
    }

    [[nodiscard]] Pixel to_rgb(const Pixel& yuv) const {
        const auto [kr, kb] = red_and_blue();
        const double red = yuv[0] + 2 * (1 - kr) * yuv[2];
        const double blue = yuv[0] + 2 * (1 - kb) * yuv[1];
        return {red, (yuv[0] - kr * red - kb * blue) / (1 - kr - kb), blue, yuv[3]};
    }

    [[nodiscard]] Pixel to_yuv(const Pixel& rgb) const {
        const auto [kr, kb] = red_and_blue();
        const double luma = kr * rgb[0] + (1 - kr - kb) * rgb[1] + kb * rgb[2];
        return {luma, (rgb[2] - luma) / (2 * (1 - kb)), (rgb[0] - luma) / (2 * (1 - kr)), rgb[3]};
    }

    Spelling spelling_;
    clframe::Matrix matrix_;
    Pixel offsets_{};
    Pixel spans_{};
};

} // namespace

double filter_kernel(const ResizeOptions& options, double x) {
    const double b = options.bicubic_b;
    const double c = options.bicubic_c;
    const double lobes = options.lanczos_lobes;
    const double pi = std::numbers::pi;
    if (options.filter == Filter::bilinear) {
        return std::max(0.0, 1 - x);
    }
    if (options.filter == Filter::lanczos && x < lobes) {
        return x < 1e-9 ? 1
                        : lobes * std::sin(pi * x) * std::sin(pi * x / lobes) / (pi * pi * x * x);
    }
    if (options.filter == Filter::bicubic && x < 1) {
        return ((12 - 9 * b - 6 * c) * x * x * x + (-18 + 12 * b + 6 * c) * x * x + (6 - 2 * b)) /
               6;
    }
    if (options.filter == Filter::bicubic && x < 2) {
        return ((-b - 6 * c) * x * x * x + (6 * b + 30 * c) * x * x + (-12 * b - 48 * c) * x +
                (8 * b + 24 * c)) /
               6;
    }
    return 0;
}

int apply_edge(int index, int low, int high, Edge edge) {
    while (edge == Edge::mirror && (index < low || index > high)) {
        index = index < low ? 2 * low - 1 - index : 2 * high + 1 - index;
    }
    return edge == Edge::clamp ? std::clamp(index, low, high) : index;
}

PixelConverter converter(const FrameDesc& from, const FrameDesc& to) {
    return [source = Colors{from}, own = Colors{to}](const Pixel& codes) {
        return own.convert_from(source, codes);
    };
}

Pixel color_codes(const clframe::Color& color, const FrameDesc& desc) {
    using Kind = clframe::Color::Kind;
    const Spelling spelling = spell(desc.format);
    if (color.kind == Kind::codes || spelling.model == Model::array) {
        return color.values;
    }
    Pixel signals = color.kind == Kind::black ? Pixel{0, 0, 0, 1} : color.values;
    for (double& signal : signals) {
        signal /= color.kind == Kind::rgb255 ? 255 : 1;
    }
    Pixel codes = converter({clframe::Format::rgbaf32le}, desc)(signals);
    for (double& code : codes) {
        code = std::clamp(code, 0.0, spelling.highest());
    }
    return codes;
}

Layout reference_layout(const FrameDesc& source, const FrameDesc& destination,
                        const ResizeOptions& options) {
    Layout layout{options.window.value_or(window_of(crop_of(source, options))),
                  {0, 0, destination.width, destination.height}};
    auto& [window, target] = layout;
    const double across = destination.width / (window.width * options.pixel_aspect);
    const double down = destination.height / window.height;
    if (options.fit == clframe::Fit::cover) {
        const double width = window.width * across / std::max(across, down);
        const double height = window.height * down / std::max(across, down);
        window = {window.x + (window.width - width) / 2, window.y + (window.height - height) / 2,
                  width, height};
    }
    const auto shrink = [](int& start, int& length, double exact, int cell) {
        const auto nearest = [&](int unit) {
            return static_cast<int>(std::nearbyint(exact / unit)) * unit;
        };
        const int side =
            nearest(1) >= length ? length : std::min(std::max(nearest(cell), cell), length);
        start = (std::exchange(length, side) - side) / 2 / cell * cell;
    };
    if (options.fit == clframe::Fit::letterbox) {
        const Channel cell = spell(destination.format).chroma();
        const double gain = std::min(across, down);
        shrink(target.x, target.width, window.width * options.pixel_aspect * gain, cell.across);
        shrink(target.y, target.height, window.height * gain, cell.down);
    }
    return layout;
}

Exact reference_blur(const Picture& source, const clframe::BlurOptions& options, const Rect& rect) {
    Exact result = source.values();
    for (std::size_t channel = 0; channel < result.size(); ++channel) {
        const Channel& cell = source.spelling().channels[channel];
        const int width = source.width(channel);
        const int height = source.height(channel);
        const int left = rect.x / cell.across;
        const int right = (rect.x + rect.width - 1) / cell.across;
        const int top = rect.y / cell.down;
        const int bottom = (rect.y + rect.height - 1) / cell.down;
        for (const bool is_across : {true, false}) {
            const std::vector<double> before = result[channel];
            for (int i = 0; i < std::ssize(before); ++i) {
                const int x = i % width;
                const int y = i / width % height;
                if (x < left || x > right || y < top || y > bottom) {
                    continue;
                }
                double& sum = result[channel][static_cast<std::size_t>(i)] = 0;
                for (const auto& [index, weight] :
                     is_across ? blur_taps(x, left, right, cell.across, options)
                               : blur_taps(y, top, bottom, cell.down, options)) {
                    const int read = i + (is_across ? index - x : (index - y) * width);
                    sum += weight * before[static_cast<std::size_t>(read)];
                }
            }
        }
    }
    return result;
}

std::vector<double> reference_filter(const std::vector<double>& values, const FrameDesc& source,
                                     const FrameDesc& destination, const Channel& grid,
                                     const ResizeOptions& options) {
    return resample(values, source, {}, destination, grid, options);
}

Exact reference_resize(const Picture& source, const FrameDesc& destination,
                       const ResizeOptions& options) {
    const Colors from{source.desc()};
    const Colors to{destination};
    Exact result;
    const Spelling spelling = spell(destination.format);
    for (const Channel& grid : spelling.channels) {
        Exact resampled;
        for (std::size_t channel = 0; channel < source.channels(); ++channel) {
            resampled.push_back(resample(source.get(channel), source.desc(),
                                         source.spelling().channels[channel], destination, grid,
                                         options));
        }
        std::vector<double> values(resampled[0].size());
        for (std::size_t i = 0; i < values.size(); ++i) {
            Pixel pixel{};
            for (std::size_t channel = 0; channel < resampled.size(); ++channel) {
                pixel[channel] = resampled[channel][i];
            }
            values[i] = to.convert_from(from, pixel)[result.size()];
        }
        result.push_back(placed(values, source.desc(), destination, grid, options,
                                color_codes(options.background, destination)[result.size()]));
    }
    return result;
}

} // namespace test
