#include <clframe/clframe.hpp>

#include "support/catch.hpp"
#include "support/harness.hpp"
#include "support/reference_samples.hpp"

#include <cmath>
#include <numeric>

using namespace clframe;
using namespace test;

namespace {

using enum Format;

struct Call {
    Format a;
    Format destination;
    TransformOptions options;
    SampleFunction reference;
    std::optional<Format> b{};
    bool masked = false;
};

/// Half its samples are 0.
Picture make_mask(const FrameDesc& desc) {
    Picture mask{desc, Pattern::noise, 4};
    for (std::uint8_t& byte : mask.bytes()) {
        byte = byte % 2 == 0 ? 0 : byte;
    }
    return mask;
}

/// The second source and the mask are guarded and spaced like the other frames.
void check_at(const Call& call, const FrameDesc& size, Pattern pattern,
              const Conditions& conditions) {
    const Picture a{size.with_format(call.a), pattern, 1};
    const Picture b{size.with_format(call.b.value_or(call.a)), pattern, 2};
    const Picture mask =
        make_mask(size.with_format(gray).with_count(pattern == Pattern::noise ? size.count : 1));
    const Picture start = Picture{size.with_format(call.destination), Pattern::noise, 3}.cleaned();
    const auto run = [&](const Stream& stream, const Frame& from, const Frame& to) {
        const auto place = [&](const Picture& picture) {
            GuardedFrame guarded{stream, picture.desc(), conditions.spacing, 5};
            guarded.write(picture);
            return guarded.frame();
        };
        TransformOptions options = call.options;
        options.mask = call.masked ? std::optional{place(mask)} : std::nullopt;
        return call.b ? transform(stream, from, place(b), to, options)
                      : transform(stream, from, to, options);
    };
    INFO(call.options.function.expression());
    const Operation operation{"transform", run, call.masked ? std::optional{start} : std::nullopt};
    check_exact(run_everywhere(operation, a, start.desc(), conditions),
                reference_transform({a, call.b ? &b : nullptr, call.masked ? &mask : nullptr},
                                    start, call.reference));
}

void check(const Call& call) {
    check_at(call, {gray, 101, 7, 2}, Pattern::noise, {});
    check_at(call, {gray, 64, 4, 2}, Pattern::extremes, {});
    check_at(call, {gray, 1, 1}, Pattern::noise, {});
    check_at(call, {gray, 70, 5}, Pattern::noise, {Spacing::samples});
}

/// The arithmetic is the same code in every shape, so one is enough to try a function.
void check_function(const Function& function, Format format, Format destination,
                    const SampleFunction& reference) {
    const Stream stream{context()};
    for (const Pattern pattern : {Pattern::noise, Pattern::extremes}) {
        const Picture a{{format, 99, 5}, pattern, 1};
        const Picture b{a.desc(), pattern, 2};
        const Frame result{context(), a.desc().with_format(destination)};
        transform(stream, send(stream, a), send(stream, b), result, {function});
        INFO(function.expression());
        check_exact(fetch(stream, result),
                    reference_transform({a, &b}, Picture{result.desc()}, reference));
    }
}

int whole(double value) {
    return static_cast<int>(value);
}

double fused(double a, double b, double c) {
    return static_cast<double>(
        std::fma(static_cast<float>(a), static_cast<float>(b), static_cast<float>(c)));
}

} // namespace

TEST_CASE("transform: subsampled formats, with positions and masks", "[pixels][thorough]") {
    const auto placed = [](const Sample& s) { return s.a + s.x - 3 * s.y + 50 * s.c; };
    check({nv12, nv12, {"a * gain + 16", {{"gain", 1.5}}}, [](const Sample& s) {
               return s.a * 1.5 + 16;
           }});
    check({yuv420p, p010le, {"a + x - 3 * y + 50 * c"}, placed, {}, true});
    check({uyvy422, yuv422p10le, {"a + x - 3 * y + 50 * c"}, placed, {}, true});
    check({p210le,
           yuyv422,
           {"a / 4 - b"},
           [](const Sample& s) { return std::floor(s.a / 4) - s.b; },
           nv16});
    const auto distance = [](const Sample& s) { return std::abs(s.a - s.b); };
    check({uyvy422, uyvy422, {"abs(a - b)"}, distance, uyvy422});
    check({y210le, y210le, {"abs(a - b)"}, distance, y210le});
    check({y212le, y212le, {"abs(a - b)"}, distance, y212le});
}

TEST_CASE("transform: each frame has its own sample type", "[pixels][thorough]") {
    check({gray,
           gray,
           {"abs(a - b) > t ? 255 : 0", {{"t", 40}}},
           [](const Sample& s) { return std::abs(s.a - s.b) > 40 ? 255 : 0; },
           gray,
           true});
    check({s16x3,
           s8x3,
           {"a * b"},
           [](const Sample& s) { return static_cast<float>(s.a * s.b); },
           f16x3});
    check({s32x2, f32x2, {"a"}, [](const Sample& s) { return s.a; }, {}, true});
    check({f32x4, f16x4, {"a * 4"}, [](const Sample& s) { return s.a * 4; }});
}

TEST_CASE("transform: whole pixels, and channel counts that differ", "[pixels][thorough]") {
    check({bgr24, gray, {"(a0 + 2 * a1 + a2) >> 2"}, [](const Sample& s) {
               return std::floor((s.pixel_a[0] + 2 * s.pixel_a[1] + s.pixel_a[2]) / 4);
           }});
    check({gbrp,
           bgr0,
           {"c == 0 ? a2 : a - b"},
           [](const Sample& s) { return s.c == 0 ? s.pixel_a[2] : s.a - s.b; },
           gray,
           true});
    check({f32x2, f32x1, {"fma(a0, a0, a1)"}, [](const Sample& s) {
               return fused(s.pixel_a[0], s.pixel_a[0], s.pixel_a[1]);
           }});
}

TEST_CASE("transform: samples at odd addresses take the general kernel", "[pixels]") {
    check_at({s32x2, f32x2, {"a"}, [](const Sample& s) { return s.a; }, {}, true}, {gray, 33, 3, 2},
             Pattern::noise, {Spacing::bytes, Path::general});
}

TEST_CASE("transform: x is right to the end of a row of any length", "[pixels]") {
    const auto [from, to] =
        GENERATE(std::pair{Format::gray, Format::gray}, std::pair{Format::yuv420p, Format::p010le});
    const Stream stream{context(), {.shape = Shape::cpu}};
    for (int width = 1; width <= 130; ++width) {
        const Picture source{{from, width, 2}, Pattern::noise, 1};
        const Frame result{context(), source.desc().with_format(to)};
        transform(stream, send(stream, source), result, {"a / 4 + x"});
        check_exact(fetch(stream, result),
                    reference_transform({source}, Picture{result.desc()},
                                        [](const Sample& s) { return std::floor(s.a / 4) + s.x; }));
    }
}

TEST_CASE("transform: in place", "[pixels]") {
    const Picture source{{rgb24, 101, 9, 2}, Pattern::noise, 1};
    const Operation swap{"transform",
                         [](const Stream& stream, const Frame& /*from*/, const Frame& to) {
                             return transform(stream, to, to, to,
                                              {"c == 0 ? a2 : (c == 1 ? b0 : a1)"});
                         },
                         source};
    check_exact(run_everywhere(swap, source, source.desc()),
                {source.get(2), source.get(0), source.get(1)});
}

TEST_CASE("transform: C's arithmetic, rounding to even, and saturation") {
    check_function("(a > b) + !a", u8x1, s8x1,
                   [](const Sample& s) { return (s.a > s.b ? 1 : 0) + (s.a == 0 ? 1 : 0); });
    check_function("abs(a - b) - 10", u8x1, u8x1,
                   [](const Sample& s) { return std::abs(s.a - s.b) - 10; });
    check_function("a * 0.5", s8x1, s16x1, [](const Sample& s) { return s.a / 2; });
    check_function("(uint)a", s8x1, s16x1, [](const Sample& s) { return s.a < 0 ? 1e9 : s.a; });
    check_function("x == 3 ? NAN : (a - b) * 0x1p33f", f32x1, s32x1, [](const Sample& s) {
        return s.x == 3 ? 0 : static_cast<float>(s.a - s.b) * 0x1p33F;
    });
    if (context().device().exact_division) {
        check_function("sqrt(a0 * a0 + a1 * a1) / 3", f32x2, f32x1, [](const Sample& s) {
            const auto square = [](double value) { return static_cast<float>(value * value); };
            return std::sqrt(square(s.pixel_a[0]) + square(s.pixel_a[1])) / 3;
        });
    }
}

TEST_CASE("transform: the built-ins follow their formulas, and do not overflow", "[thorough]") {
    check_function(builtin::add(), s32x1, s32x1, [](const Sample& s) { return s.a + s.b; });
    check_function(builtin::subtract(), s32x1, s32x1, [](const Sample& s) { return s.a - s.b; });
    check_function(builtin::absdiff(), s32x1, s32x1,
                   [](const Sample& s) { return std::abs(s.a - s.b); });
    check_function(builtin::multiply(), u16x1, s32x1, [](const Sample& s) { return s.a * s.b; });
    check_function(builtin::add(), f16x1, f32x1, [](const Sample& s) { return s.a + s.b; });
    check_function(builtin::min(), s8x1, u8x1, [](const Sample& s) { return std::min(s.a, s.b); });
    check_function(builtin::max(), f32x1, f32x1,
                   [](const Sample& s) { return std::max(s.a, s.b); });
    check_function(builtin::bitwise_and(), gray, gray,
                   [](const Sample& s) { return whole(s.a) & whole(s.b); });
    check_function(builtin::bitwise_or(), s8x1, s8x1,
                   [](const Sample& s) { return whole(s.a) | whole(s.b); });
    check_function(builtin::bitwise_xor(), p010le, p010le,
                   [](const Sample& s) { return whole(s.a) ^ whole(s.b); });
    check_function(builtin::threshold(99, 7, 3), gray, gray,
                   [](const Sample& s) { return s.a > 99 ? 7 : 3; });
    check_function(builtin::blend(0.25F), gray, gray,
                   [](const Sample& s) { return 0.75 * s.a + 0.25 * s.b; });
    check_function(builtin::gain_offset(1.1F, -9), gray, gray16le,
                   [](const Sample& s) { return fused(s.a, 1.1, -9); });
}

TEST_CASE("transform: look-up tables", "[pixels]") {
    std::vector<int> table(100);
    std::iota(table.begin(), table.end(), 200);
    check({s8x1, u8x1, {builtin::lookup(table)}, [](const Sample& s) {
               return 200 + std::clamp(s.a, 0.0, 99.0);
           }});
    check_function(builtin::lookup(std::vector{0.5F, 2.5F}), gray, f32x1,
                   [](const Sample& s) { return s.a == 0 ? 0.5 : 2.5; });
}

TEST_CASE("transform: new values compile and allocate nothing, in any form of the call") {
    const Context fresh{context().device()};
    const Stream stream{fresh};
    const Picture ones = Picture::flat({gray, 2, 1, 2}, {1});
    const Frame source = send(stream, ones);
    const Frame result{fresh, ones.desc()};
    const std::vector sources{source[0], source[1]};
    const std::vector results{result[0], result[1]};
    // These names are also a function's and a macro's.
    const auto adding = [](int value) {
        return TransformOptions{"a + max + KERNEL", {{"max", value}, {"KERNEL", 0}}};
    };
    transform(stream, source, result, adding(1));
    const Counters before = fresh.counters();
    transform(stream, sources, results, adding(5));
    CHECK(fetch(stream, result).bytes() == Bytes(4, 6));
    CHECK(fresh.counters().allocations == before.allocations);
    CHECK(fresh.counters().launches == before.launches + 1);
    CHECK(transform(fresh, ones.view(), ones.desc(), adding(7)).picture.bytes()[3] == std::byte{8});
    CHECK(fresh.counters().programs_built + fresh.counters().programs_loaded == 1);

    transform(stream, sources, results, results, {builtin::add()});
    CHECK(fetch(stream, result).bytes() == Bytes(4, 7));
    Picture mask{{gray, 2, 1}};
    mask.bytes() = {0, 1};
    const Result masked = transform(fresh, ones.view(), ones.view(), ones.desc(),
                                    {.function = builtin::add(), .mask = send(stream, mask)});
    CHECK(masked.picture.bytes()[2] == std::byte{1});
    CHECK(masked.picture.bytes()[3] == std::byte{2});
}

TEST_CASE("transform: bad calls are refused by name") {
    const Stream stream{context()};
    const auto frame = [](Format format, int width = 8) {
        return Frame{context(), {format, width, 4}};
    };
    const Frame source = frame(nv12);
    const auto with = [&](const TransformOptions& options) {
        return transform(stream, source, frame(nv12), options);
    };
    CHECK_ERROR(BuildError, with({"a * gian"}), "the expression 'a * gian' does not compile");
    CHECK_ERROR(BuildError, with({"a * gian"}), "expression:1:5");
    CHECK_REFUSED(with({" "}), "the expression is empty");
    CHECK_REFUSED(with({"a) + (1"}), "unbalanced");
    CHECK_REFUSED(with({"a;"}), "not a single expression");
    CHECK_REFUSED(with({"a + b"}), "there is no second source");
    CHECK_REFUSED(with({"a0"}), "nv12 is subsampled");
    CHECK_REFUSED(with({"a", {{"2x", 1}}}), "'2x' is not a letter followed by");
    CHECK_REFUSED(with({"a", {{"k = 1", 1}}}), "'k = 1' is not a letter followed by");
    CHECK_REFUSED(with({"a", {{"x", 1}}}), "'x' is reserved");
    CHECK_REFUSED(with({"a", {{"float", 1}}}), "'float' is reserved");
    CHECK_REFUSED(with({"a", {{"k", 1}, {"k", 2}}}), "'k' is given twice");
    CHECK_REFUSED(with({"a", std::vector<Parameter>(17, {"k", 1})}), "at most 16");
    CHECK_REFUSED(with({.mask = frame(gray16le)}), "the mask is gray16le");
    CHECK_REFUSED(with({.mask = frame(gray, 6)}), "the mask is gray 6x4");
    CHECK_REFUSED(transform(stream, source, frame(rgb24), {}), "not subsampled alike");
    CHECK_REFUSED(transform(stream, frame(rgb24), frame(rgba), {"a + c"}),
                  "only 3 channel(s) for the 4 of rgba");
    CHECK_REFUSED(transform(stream, source.crop({0, 0, 4, 4}), source.crop({2, 0, 4, 4}), {}),
                  "overlap");
    CHECK_REFUSED(
        transform(stream, frame(f32x1), frame(gray), frame(gray), {builtin::bitwise_or()}),
        "takes integer samples");
    CHECK_REFUSED(builtin::lookup(std::vector<int>{}), "not 0");
}

TEST_CASE("transform: evenly spaced spans of two sources share a launch") {
    const Stream stream{context()};
    const Picture first{{Format::nv12, 34, 6, 3}, Pattern::noise, 1};
    const Picture second{first.desc(), Pattern::noise, 2};
    const Frame a = send(stream, first);
    const Frame b = send(stream, second);
    const Frame whole{context(), a.desc()};
    const Frame spanned{context(), a.desc()};
    const auto apart = [](const Frame& frame) { return std::vector{frame[0], frame[1], frame[2]}; };
    transform(stream, a, b, whole, {builtin::absdiff()});
    const std::uint64_t launches = context().counters().launches;
    transform(stream, apart(a), apart(b), apart(spanned), {builtin::absdiff()});
    CHECK(context().counters().launches == launches + 1);
    CHECK(fetch(stream, spanned).bytes() == fetch(stream, whole).bytes());
    CHECK_REFUSED(
        transform(stream, apart(a), std::vector{b[1], b[0], b[2]}, apart(b), {builtin::add()}),
        "overlaps what is read for another");
}
