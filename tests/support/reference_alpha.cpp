#include "support/reference_alpha.hpp"

#include <algorithm>

namespace test {
namespace {

using namespace clframe;

FrameDesc as_floats(const FrameDesc& desc) {
    FrameDesc floats = desc.with_format(Format::rgbaf32le);
    floats.range.reset();
    return floats;
}

/// Each pixel gets a chroma of its own, and then goes through `change`.
Picture changed(const Picture& source, const std::function<Pixel(const Pixel&)>& change) {
    Picture floats{as_floats(source.desc())};
    Exact pixels = reference_resize(source, floats.desc(), {.filter = Filter::bilinear});
    for (std::size_t i = 0; i < pixels[0].size(); ++i) {
        std::tie(pixels[0][i], pixels[1][i], pixels[2][i], pixels[3][i]) =
            std::tuple_cat(change({pixels[0][i], pixels[1][i], pixels[2][i], pixels[3][i]}));
    }
    for (std::size_t channel = 0; channel < pixels.size(); ++channel) {
        floats.set(channel, pixels[channel]);
    }
    return floats;
}

} // namespace

bool keeps_alpha(const FrameDesc& source, const FrameDesc& destination) {
    return spell(source.format).has_alpha() && spell(destination.format).has_alpha();
}

Color background_between(const FrameDesc& source, const FrameDesc& destination,
                         const Color& background) {
    return keeps_alpha(source, destination) && background == Color{} ? Color::rgb(0, 0, 0, 0)
                                                                     : background;
}

Exact reference_alpha(const Picture& source, const Picture& result, Alpha alpha,
                      const Color& background, const Filtered& filtered) {
    const Color shown = background_between(source.desc(), result.desc(), background);
    if (alpha == Alpha::independent || !keeps_alpha(source.desc(), result.desc())) {
        return filtered(source, shown);
    }
    // Gray takes luma as it is, so the way through RGB has to go there and back by one matrix.
    const Picture pixels{result.channels() == 2
                             ? source.desc().with_tags({.matrix = result.desc().matrix})
                             : source.desc(),
                         std::as_bytes(std::span{source.bytes()})};
    const Pixel outside = color_codes(shown, as_floats(source.desc()));
    Exact expected = filtered(changed(pixels, std::identity{}), {Color::Kind::rgb, outside});
    // The filter is linear and the conversion affine. So a colour that every component responds to,
    // times alpha, shows the filtered alpha wherever a component lies.
    constexpr Pixel probe{1, 0.5, 0.25, 1};
    const auto weigh = [](const Pixel& p) {
        return Pixel{p[0] * p[3], p[1] * p[3], p[2] * p[3], p[3]};
    };
    const auto mark = [&](const Pixel& p) { return weigh({probe[0], probe[1], probe[2], p[3]}); };
    const Exact sums = filtered(changed(pixels, weigh), {Color::Kind::rgb, weigh(outside)});
    const Exact marks = filtered(changed(pixels, mark), {Color::Kind::rgb, mark(outside)});
    const PixelConverter codes_of = converter(as_floats(source.desc()), result.desc());
    const Pixel black = codes_of({0, 0, 0, 1});
    const Pixel full = codes_of(probe);
    const Spelling& spelling = result.spelling();
    for (std::size_t c = 0; c + 1 < expected.size(); ++c) {
        const std::vector<double> got = result.get(c);
        for (std::size_t i = 0; i < got.size(); ++i) {
            const double weight = (marks[c][i] - black[c]) / (full[c] - black[c]);
            if (std::abs(weight) > 1e-12) {
                double exact = black[c] + (sums[c][i] - black[c]) / weight;
                exact = spelling.number == 'f' ? exact : std::clamp(exact, 0.0, spelling.highest());
                expected[c][i] = got[i] + (exact - got[i]) * std::clamp(weight, 0.0, 1.0);
            }
        }
    }
    return expected;
}

Picture flattened(const Picture& source, const Color& background) {
    const Pixel under = color_codes(background, as_floats(source.desc()));
    return changed(source, [&](Pixel pixel) {
        for (std::size_t c = 0; c < 3; ++c) {
            pixel[c] = pixel[c] * pixel[3] + under[c] * (1 - pixel[3]);
        }
        pixel[3] = 1;
        return pixel;
    });
}

} // namespace test
