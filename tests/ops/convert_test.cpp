// convert, and straight alpha. The resize tests cover the kernels that most conversions run on.

#include <clframe/clframe.hpp>

#include "support/catch.hpp"
#include "support/harness.hpp"

#include <cmath>

using namespace clframe;
using namespace test;

namespace {

Operation converting(const std::string& kernels, const ConvertOptions& options = {}) {
    return {kernels, [options](const Stream& stream, const Frame& from, const Frame& to) {
                return convert(stream, from, to, options);
            }};
}

void check_convert(const std::string& kernels, const FrameDesc& from, const FrameDesc& to,
                   Filter filter = Filter::bilinear) {
    const Picture source{from, Pattern::noise, 1};
    check_accuracy(run_everywhere(converting(kernels, {filter}), source, to),
                   reference_resize(source, to, {filter}));
}

Exact shifted(Exact values, int bits) {
    for (std::vector<double>& channel : values) {
        for (double& value : channel) {
            value = std::floor(std::ldexp(std::round(value), bits));
        }
    }
    return values;
}

} // namespace

TEST_CASE("convert: repacking, and widening limited range, are exact and need no filter",
          "[pixels][thorough]") {
    const Picture source{{Format::nv12, 101, 37, 2}, Pattern::noise, 1};
    for (const Format format : {Format::yuv420p, Format::p010le}) {
        check_exact(
            run_everywhere(converting("convert"), source, source.desc().with_format(format)),
            shifted(source.values(), spell(format).bits - 8));
    }
    const Picture array{{Format::s32x1, 33, 3}, Pattern::extremes, 2};
    check_accuracy(
        run_everywhere(converting("convert"), array, array.desc().with_format(Format::s16x1)),
        array.values());
}

TEST_CASE("convert: packed 10 bits keep every legal code, to planar and back",
          "[pixels][thorough]") {
    using enum Format;
    const auto [packed, planar] = GENERATE(table<Format, Format>({{v210, yuv422p10le},
                                                                  {x2rgb10le, gbrp10le},
                                                                  {y210le, yuv422p10le},
                                                                  {xv30le, yuv444p10le}}));
    for (const auto& [width, spacing] : {std::pair{192, Spacing::aligned},
                                         {101, Spacing::aligned},
                                         {1, Spacing::aligned},
                                         {31, Spacing::tight},
                                         {32, Spacing::tight},
                                         {55, Spacing::tight},
                                         {56, Spacing::tight},
                                         {50, Spacing::tight},
                                         {77, Spacing::bytes}}) {
        const Picture source{{packed, width, 5, 2}, Pattern::noise, 1};
        const Conditions conditions{spacing, spacing == Spacing::bytes ? Path::any : Path::tuned};
        const Picture planes = run_everywhere(converting("convert"), source,
                                              source.desc().with_format(planar), conditions);
        check_exact(planes, source.values());
        Exact legal = source.values();
        for (std::vector<double>& codes : legal) {
            for (double& code : codes) {
                code = packed == v210 ? std::clamp(code, 4.0, 1019.0) : code;
            }
        }
        check_exact(run_everywhere(converting("convert"), planes, source.desc(), conditions),
                    legal);
    }
}

TEST_CASE("convert: subsampling, siting, matrix, range and depth follow the formula",
          "[pixels][thorough]") {
    const FrameDesc nv12{Format::nv12, 101, 37};
    check_convert("resize", nv12, nv12.with_format(Format::rgb24));
    check_convert("resize", nv12, nv12.with_format(Format::rgb24), Filter::nearest);
    check_convert("resize", nv12.with_format(Format::bgr24), nv12);
    check_convert("resize", nv12, {Format::nv12, 101, 37, 1, Matrix::bt2020, Range::full});
    check_convert("resize", nv12, {Format::nv12, 101, 37, 1, Matrix::bt709, {}, Siting::center});
    check_convert("resize", nv12.with_format(Format::gray), nv12.with_format(Format::gray16le));
}

TEST_CASE("convert: the rule shift is a bare shift, whatever the range", "[pixels][thorough]") {
    const ConvertOptions shift{Filter::nearest, DepthRule::shift};
    const FrameDesc narrow{.format = Format::nv12,
                           .width = 101,
                           .height = 37,
                           .range = GENERATE(Range::limited, Range::full)};
    const Picture bytes{narrow, Pattern::noise, 1};
    const Picture words{narrow.with_format(Format::p016le), Pattern::noise, 2};
    check_exact(run_everywhere(converting("convert", shift), bytes, words.desc()),
                shifted(bytes.values(), 8));
    check_exact(run_everywhere(converting("convert", shift), words, narrow),
                shifted(words.values(), -8));
    check_exact(
        run_everywhere(converting("resize", shift), words, narrow.with_format(Format::nv24)),
        shifted(reference_resize(words, narrow.with_format(Format::yuv444p16le), {Filter::nearest}),
                -8));
}

TEST_CASE("convert: the other forms, and bad calls") {
    const Stream stream{context()};
    const Picture white = Picture::flat({Format::gray, 2, 2}, {255});
    const FrameDesc wide = white.desc().with_format(Format::gray16le);
    CHECK(convert(context(), white.view(), wide).picture.bytes()[0] == std::byte{255});
    const std::vector results{Frame{context(), wide}};
    convert(stream, std::vector{send(stream, white)}, results);
    CHECK(fetch(stream, results[0]).get(0)[3] == 65535);

    const Frame source{context(), {Format::nv12, 8, 8}};
    const auto to = [&](const FrameDesc& desc, DepthRule rule) {
        return convert(stream, source, Frame{context(), desc}, {.depth_rule = rule});
    };
    CHECK_REFUSED(to({Format::nv12, 8, 6}, DepthRule::scale), "convert keeps the size");
    CHECK_REFUSED(to({Format::rgb48le, 8, 8}, DepthRule::shift), "a shift cannot make rgb48le");
    CHECK_REFUSED(to({Format::p016le, 8, 8, 1, Matrix::bt601}, DepthRule::shift),
                  "a shift cannot change that");
    CHECK_REFUSED(convert(stream, source, source), "overlap");
}

TEST_CASE("resize: straight alpha is the formula on premultiplied colours", "[pixels][thorough]") {
    using enum Format;
    const auto [format, path] = GENERATE(table<Format, Path>({{abgr, Path::tuned},
                                                              {rgba64le, Path::tuned},
                                                              {ya8, Path::tuned},
                                                              {gbrap, Path::passes},
                                                              {yuva420p, Path::passes}}));
    const Picture source{{format, 151, 23}, GENERATE(Pattern::noise, Pattern::extremes), 1};
    check_resize(source, source.desc().resized(90, 31), {.filter = Filter::lanczos},
                 {.path = path});
}

TEST_CASE("resize: with straight alpha, a hidden colour does not bleed", "[pixels]") {
    Picture source{{Format::bgra, 4, 1}};
    source.bytes() = {0, 0, 200, 255, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0};
    const FrameDesc half = source.desc().resized(2, 1);
    CHECK(run_everywhere(scaling(), source, half).bytes() == Bytes{0, 0, 200, 128, 0, 255, 0, 0});
    CHECK(run_everywhere(scaling({.alpha = Alpha::independent}), source, half).bytes() ==
          Bytes{0, 128, 100, 128, 0, 255, 0, 0});
    CHECK(run_everywhere(scaling(), source, source.desc()).bytes() == source.bytes());
}
