#include "support/catch.hpp"
#include "support/reference_light.hpp"

#include <clframe/clframe.hpp>

#include <cmath>
#include <numeric>

namespace {

using namespace clframe;
using namespace test;
using enum Format;
using enum Transfer;

FrameDesc tagged(FrameDesc desc, Transfer transfer, std::optional<Primaries> primaries = {}) {
    desc.transfer = transfer;
    desc.primaries = primaries.value_or(is_hdr(transfer) ? Primaries::bt2020 : Primaries::bt709);
    desc.matrix = is_hdr(transfer) ? Matrix::bt2020 : Matrix::bt709;
    return desc;
}

Picture noise(const FrameDesc& desc) {
    return {desc, Pattern::noise, 7};
}

/// One program serves every call in the general shape, and other tests hold the tuned ones to it.
Picture resized(const Picture& source, const FrameDesc& destination, const ResizeOptions& options) {
    const Stream stream{context(), {.shape = Shape::general}};
    const Frame result{context(), destination};
    resize(stream, send(stream, source), result, options);
    return fetch(stream, result);
}

void check_once(const Picture& source, const FrameDesc& destination, const ResizeOptions& options) {
    CAPTURE(to_string(source.desc()), to_string(source.desc().transfer), to_string(destination),
            to_string(destination.transfer));
    check_light_accuracy(resized(source, destination, options),
                         reference_light(source, destination, options));
}

/// The first pixel's codes, in fractions, by way of 16 bits.
std::vector<double> mapped_codes(const FrameDesc& from, const std::vector<double>& codes,
                                 const FrameDesc& to, double unit) {
    std::vector<double> first;
    for (const auto& channel : resized(Picture::flat(from, codes), to, {}).values()) {
        first.push_back(channel[0] / unit);
    }
    return first;
}

double mean(const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

} // namespace

TEST_CASE("light: HDR becomes SDR with the same bytes everywhere", "[pixels][thorough]") {
    const Picture film = noise(tagged({p010le, 150, 38}, pq));
    check_light(film, tagged({nv12, 150, 38}, bt709), {.filter = Filter::bilinear});
    check_light(noise(tagged({yuv420p10le, 150, 38}, hlg)), tagged({rgb24, 91, 23}, srgb), {},
                Spacing::samples);
}

TEST_CASE("light: SDR becomes HDR with the same bytes everywhere", "[pixels][thorough]") {
    check_light(noise(tagged({rgba, 70, 20}, srgb)), tagged({rgba64le, 70, 20}, pq), {});
    check_light(noise(tagged({rgb24, 70, 20}, gamma22)), tagged({yuv444p10le, 70, 20}, hlg), {});
}

TEST_CASE("light: any transfer goes to any other, at every depth") {
    for (const Transfer from : {bt709, gamma22, srgb, linear, pq, hlg}) {
        const Picture source = noise(tagged({rgb48le, 120, 80}, from, Primaries::bt2020));
        for (const Transfer to : {bt709, gamma22, srgb, linear, pq, hlg}) {
            for (const Format format : {rgb24, gbrp10le, gbrp12le, rgb48le, gbrpf32le}) {
                check_once(source, tagged({format, 120, 80}, to, Primaries::bt709), {});
            }
        }
    }
}

TEST_CASE("light: any primaries go to any others") {
    using enum Primaries;
    for (const Primaries from : {bt601_525, bt601_625, Primaries::bt709, p3, bt2020}) {
        for (const Primaries to : {bt601_525, bt601_625, Primaries::bt709, p3, bt2020}) {
            check_once(noise(tagged({rgb24, 60, 40}, srgb, from)),
                       tagged({gbrp10le, 60, 40}, srgb, to), {});
        }
    }
}

TEST_CASE("light: every picture format is mapped, from and to") {
    for (const FormatInfo& info : all_formats()) {
        if (info.family != Family::array) {
            check_once(noise(tagged({info.format, 50, 22}, pq)), tagged({yuva420p, 37, 15}, bt709),
                       {.alpha = Alpha::independent});
            check_once(noise(tagged({rgba, 50, 22}, srgb)), tagged({info.format, 37, 15}, hlg),
                       {.crop = Rect{1, 1, 45, 20}, .alpha = Alpha::independent});
        }
    }
}

TEST_CASE("light: peaks, white and the kinds of tone map") {
    const Picture film = noise(tagged({rgb48le, 100, 60}, pq));
    for (const ToneMap tone_map :
         {ToneMap::natural, ToneMap::bt2390, ToneMap::per_channel, ToneMap::clip}) {
        for (const double peak : {1.0, 203.0, 203.5, 260.0, 1000.0, 4000.0, 10000.0}) {
            // Half of the samples end at the last, so it is a whole PQ code, which rounds with no
            // bias.
            for (const double white : {40.0, 203.0, 599.56}) {
                CAPTURE(tone_map, peak, white);
                const LightOptions light{peak, white, white, tone_map};
                check_once(film, tagged({rgb48le, 100, 60}, bt709, Primaries::bt2020),
                           {.light = light});
                check_once(film, tagged({gbrp12le, 100, 60}, pq), {.light = light});
            }
        }
    }
}

TEST_CASE("light: linear floats are not clipped, and have a peak only if it is given") {
    const FrameDesc floats = tagged({rgbf32le, 40, 30}, linear, Primaries::bt2020);
    const Picture film = noise(tagged({rgb48le, 40, 30}, pq));
    const Picture light = resized(film, floats, {});
    CHECK(std::ranges::max(light.get(0)) > 40);
    check_accuracy(resized(light, film.desc(), {}), film.values());
    check_once(light, tagged({rgb24, 40, 30}, srgb), {});
    check_once(light, tagged({rgb24, 40, 30}, srgb), {.light = {4000}});
}

TEST_CASE("light: known values") {
    const FrameDesc video = tagged({yuv444p16le, 2, 2}, bt709);
    const auto is_near = [](double value, double wanted) {
        return std::abs(value - wanted) < 0.06;
    };
    for (const auto& [code, luma] :
         {std::pair{509, 178.6}, {573, 214.0}, {636, 230.8}, {723, 235.0}}) {
        const auto codes =
            mapped_codes(tagged({p010le, 2, 2}, pq), {1.0 * code, 512, 512}, video, 256);
        CHECK(is_near(codes[0], luma));
        CHECK((codes[1] == 128 && codes[2] == 128));
    }
    CHECK(
        is_near(mapped_codes(tagged({p010le, 2, 2}, hlg), {721, 512, 512}, video, 256)[0], 213.9));
    CHECK(is_near(
        mapped_codes(tagged({nv12, 2, 2}, bt709), {235, 128, 128}, tagged(video, pq), 64)[0],
        572.7));
    const auto color = mapped_codes(tagged({rgb24, 2, 2}, srgb, Primaries::p3), {201, 80, 61},
                                    tagged({rgb48le, 2, 2}, srgb), 257);
    CHECK(std::ranges::equal(color, std::array{217.5, 68.7, 51.3}, is_near));
}

TEST_CASE("light: gray stays gray, and ramps rise") {
    std::vector<double> ramp(1024);
    std::iota(ramp.begin(), ramp.end(), 0);
    for (const Transfer from : {bt709, srgb, pq, hlg}) {
        Picture source = Picture::flat(tagged({yuv444p10le, 1024, 1}, from), {0, 512, 512});
        source.set(0, ramp);
        for (const Transfer to : {bt709, srgb, pq, hlg}) {
            for (const Format format : {yuv444p, yuv444p10le, yuv444p12le, yuv444p16le}) {
                CAPTURE(from, to, format);
                const Picture result =
                    resized(source, tagged({format, 1024, 1}, to), {.light = {4000}});
                const std::vector neutral(1024, (result.spelling().highest() + 1) / 2);
                CHECK(std::ranges::is_sorted(result.get(0)));
                CHECK((result.get(1) == neutral && result.get(2) == neutral));
            }
        }
    }
}

TEST_CASE("light: the option's peak wins over the frame's, and a new one compiles nothing") {
    const Stream stream{context()};
    FrameDesc desc = tagged({p010le, 64, 32}, pq);
    const FrameDesc sdr = tagged({rgb24, 64, 32}, srgb);
    const Frame result{context(), sdr};
    const auto run = [&](std::optional<double> peak) {
        convert(stream, send(stream, noise(desc)), result, {.light = {peak}});
        return fetch(stream, result).bytes();
    };
    const Bytes usual = run({});
    const Bytes bright = run(4000);
    CHECK(usual == run(1000));
    CHECK(usual != bright);
    const std::uint64_t built = context().counters().programs_built;
    desc.peak_nits = 4000;
    CHECK(run({}) == bright);
    CHECK(run(1000) == usual);
    for (const double peak : {50, 203, 204, 10000}) {
        run(peak);
    }
    CHECK(context().counters().programs_built == built);
}

TEST_CASE("light: each frame of a span is mapped by its own tags") {
    const Stream stream{context(), {.shape = Shape::general}};
    const FrameDesc sdr = tagged({rgb24, 20, 10}, srgb);
    std::vector<FrameDesc> descs(3, tagged({p010le, 20, 10}, pq));
    descs[1].peak_nits = 4000;
    descs[2].transfer = hlg;
    std::vector<Frame> sources;
    std::vector<Frame> results;
    for (const FrameDesc& desc : descs) {
        sources.push_back(send(stream, noise(desc)));
        results.emplace_back(context(), sdr);
    }
    resize(stream, sources, results, {});
    for (std::size_t i = 0; i < descs.size(); ++i) {
        CHECK(fetch(stream, results[i]).bytes() == resized(noise(descs[i]), sdr, {}).bytes());
    }
}

TEST_CASE("light: a tensor takes HDR frames and their boxes", "[pixels][thorough]") {
    const Picture film = noise(tagged({p010le, 90, 40}, pq));
    const Rect box{7, 3, 61, 30};
    const LightOptions light{.linear_light = GENERATE(false, true)};
    const Operation operation{
        "resize", [&](const Stream& stream, const Frame& from, const Frame& to) {
            const std::vector<TensorItem> items{{from, box}};
            return to_tensor(stream, items, Tensor{to}, {.light = light}).done;
        }};
    check_light_accuracy(
        run_everywhere(operation, film, {f32x3, 40, 24}, {.path = Path::passes}),
        reference_light(film, tagged({rgbf32le, 40, 24}, srgb), {.crop = box, .light = light}));
}

TEST_CASE("light: a LUT", "[pixels]") {
    const Lut grade = sample_lut(33);
    check_light(noise({nv12, 100, 36}), {nv12, 100, 36},
                {.filter = Filter::bilinear, .light = {.lut = &grade}});
    for (const int points : {2, 3, 17, 129}) {
        const Lut other = sample_lut(points, {{0.1F, -0.5F, 0}, {0.9F, 1, 2}});
        check_once(noise({rgb48le, 60, 40}), {rgb48le, 60, 40}, {.light = {.lut = &other}});
    }
    check_once(noise(tagged({p010le, 60, 40}, pq)), tagged({bgra, 33, 21}, srgb),
               {.light = {.lut = &grade}});
}

TEST_CASE("light: a LUT's curves, alone and as a shaper", "[pixels]") {
    LutCurves curves{{}, {{0.1F, -0.5F, 0}, {0.9F, 1, 2}}};
    for (int i = 0; i < 3 * 1024; ++i) {
        curves.values.push_back(
            std::pow(static_cast<float>(i) / 3072, static_cast<float>(1 + i % 3)));
    }
    const Lut shaped{curves, 5, sample_lut(5).values()};
    check_light(noise({rgb24, 50, 9}), {rgb24, 50, 9},
                {.filter = Filter::bilinear, .light = {.lut = &shaped}});
    const Lut alone{curves};
    check_once(noise({rgb48le, 60, 40}), {rgb48le, 60, 40}, {.light = {.lut = &alone}});
}

TEST_CASE("light: filtering in linear light", "[pixels][thorough]") {
    Picture checkers{tagged({gray, 64, 64}, srgb)};
    for (std::size_t i = 0; i < checkers.bytes().size(); ++i) {
        checkers.bytes()[i] = (i + i / 64) % 2 == 0 ? 0 : 255;
    }
    const ResizeOptions options{.filter = Filter::area, .light = {.linear_light = true}};
    CHECK(std::abs(mean(resized(checkers, {gray16le, 8, 8}, options).get(0)) / 257 - 187.5) < 0.05);
    check_light(noise(tagged({rgb24, 90, 40}, srgb)), {gbrp10le, 51, 22}, {.light = options.light});
    check_light(noise(tagged({nv12, 90, 40}, bt709)), {nv12, 51, 22},
                {.crop = Rect{3, 1, 80, 37}, .light = options.light});
    check_once(noise(tagged({yuva420p10le, 90, 40}, hlg)), tagged({rgba, 51, 22}, srgb),
               {.alpha = Alpha::independent, .light = {.linear_light = true}});
}

TEST_CASE("light: colours that straight alpha hides do not bleed") {
    for (const Format format : {rgba, gbrap}) {
        Picture source = Picture::flat(tagged({format, 2, 1}, srgb), {200, 90, 30, 255});
        source.set(1, {90, 255});
        source.set(3, {255, 0});
        for (const bool linear_light : {false, true}) {
            const LightOptions light{.linear_light = linear_light};
            const Picture result =
                resized(source, source.desc().resized(1, 1),
                        {.filter = Filter::area, .alpha = Alpha::straight, .light = light});
            check_accuracy(result, {{200}, {90}, {30}, {127.5}});
        }
    }
}

TEST_CASE("dither: means are kept, and whole codes stay", "[pixels]") {
    constexpr ResizeOptions dithering{.filter = Filter::bilinear, .light = {.dither = true}};
    const Picture source = noise({p010le, 150, 38});
    const Picture result = run_everywhere(resizing(dithering), source, {nv12, 150, 38});
    check_accuracy(result, reference_resize(source, result.desc(), {}));
    run_everywhere(resizing({.light = dithering.light}), source, {rgb24, 101, 27});

    for (int fraction = 0; fraction < 256; fraction += 5) {
        const double code = 100 * 256 + fraction;
        const Picture flat = Picture::flat({p016le, 128, 128}, {code, code, code});
        const Exact values = resized(flat, {nv12, 128, 128}, dithering).values();
        for (const auto& channel : values) {
            CHECK(std::abs(mean(channel) - code / 256) < 0.02);
            CHECK(std::ranges::min(channel) == 100 + (fraction > 251 ? 1 : 0));
            CHECK(std::ranges::max(channel) == (fraction == 0 ? 100 : 101));
        }
        CHECK((values[1] != values[2] || fraction == 0 || fraction > 251));
    }
    check_exact(resized(Picture::flat({gray16le, 70, 70}, {257 * 201}), {gray, 70, 70}, dithering),
                Picture::flat({gray, 70, 70}, {201}).values());
}

TEST_CASE("dither: the noise is blue, and floats are dithered too") {
    const Stream stream{context(), {.shape = Shape::general}};
    const Frame result{context(), {u8x1, 64, 64}};
    convert(stream, send(stream, Picture::flat({f32x1, 64, 64}, {0.5})), result,
            {.light = {.dither = true}});
    const std::vector<double> dots = fetch(stream, result).get(0);
    CHECK(mean(dots) == 0.5);
    // White noise would leave blocks of 8x8 a variance of 16.
    std::vector<double> blocks(64, -32);
    for (std::size_t i = 0; i < dots.size(); ++i) {
        blocks[i / 512 * 8 + i % 64 / 8] += dots[i];
    }
    CHECK(std::inner_product(blocks.begin(), blocks.end(), blocks.begin(), 0.0) / 64 < 4);
}

TEST_CASE("light: a call that maps nothing does not mind a wrong peak") {
    FrameDesc odd = tagged({p010le, 20, 10}, pq);
    odd.peak_nits = -1;
    CHECK(resized(noise(odd), odd, {}).bytes() == noise(odd).cleaned().bytes());
}

TEST_CASE("light: refusals") {
    const FrameDesc hdr = tagged({p010le, 8, 8}, pq);
    const FrameDesc sdr = tagged({nv12, 8, 8}, bt709);
    const auto run = [](const FrameDesc& from, const FrameDesc& to, const LightOptions& light) {
        return resize(context(), Picture{from}.view(), to, {.light = light});
    };
    for (const double peak : {0.0, -5.0, 10001.0, std::nan("")}) {
        CHECK_REFUSED(run(hdr, sdr, {peak}), "is not between 1 and 10000 nits");
        CHECK_REFUSED(run(hdr, hdr, {{}, peak}), "the destination's peak");
        CHECK_REFUSED(run(hdr, sdr, {{}, {}, peak}), "white");
        FrameDesc odd = hdr;
        odd.peak_nits = static_cast<float>(peak);
        CHECK_REFUSED(run(odd, sdr, {}), "peak_nits");
    }
    CHECK_REFUSED(run(tagged({f32x3, 8, 8}, linear), sdr, {.linear_light = true}), "has no light");
    CHECK_REFUSED(convert(context(), Picture{hdr}.view(), hdr,
                          {.depth_rule = DepthRule::shift, .light = {.dither = true}}),
                  "a shift changes only the depth");
    CHECK_REFUSED(parse_transfer("log"), "choose from unspecified, bt709");
    CHECK(parse_transfer("SMPTE2084") == pq);
    CHECK(parse_primaries("bt470bg") == Primaries::bt601_625);
}
