// Seeded resizes of each format against the reference. Every pair of formats costs kernel builds,
// so each is tried with many sizes and options.

#include "support/catch.hpp"
#include "support/harness.hpp"

#include <random>

using namespace clframe;
using namespace test;

namespace {

class Dice {
public:
    explicit Dice(std::uint32_t seed) : random_{seed} {}

    int between(int low, int high) {
        return low + static_cast<int>(random_() % static_cast<unsigned>(high - low + 1));
    }

    template <typename Enum>
    Enum up_to(Enum last) {
        return static_cast<Enum>(between(0, static_cast<int>(last)));
    }

    /// Small sides are as likely as large ones.
    int side(int most) { return between(1, between(0, 3) == 0 ? 6 : most); }

    FrameDesc desc(Format format, int count) {
        return {format,
                side(150),
                side(40),
                count,
                up_to(Matrix::bt2020),
                up_to(Range::full),
                up_to(Siting::topleft)};
    }

    ResizeOptions options(const FrameDesc& source) {
        ResizeOptions options{up_to(Filter::area), between(0, 3) != 0, up_to(Edge::clamp)};
        if (between(0, 2) == 0) {
            const int x = between(0, source.width - 1);
            const int y = between(0, source.height - 1);
            options.crop = {x, y, between(1, source.width - x), between(1, source.height - y)};
        }
        return options;
    }

private:
    std::mt19937 random_;
};

/// The tuned kernels take a few taps at any size; with more, the device's limits decide.
Path path_for(const FrameDesc& source, const FrameDesc& destination) {
    return source.width <= 4 * destination.width && source.height <= 4 * destination.height
               ? Path::tuned
               : Path::either;
}

void sweep(Format format, int rounds, Spacing spacing = Spacing::aligned) {
    for (int round = 0; round < rounds; ++round) {
        const auto seed = static_cast<std::uint32_t>(static_cast<int>(format) * 1000 + round);
        Dice dice{seed};
        const FrameDesc source = dice.desc(format, dice.between(1, 3));
        FrameDesc destination = source.resized(dice.side(150), dice.side(40));
        destination.siting = dice.up_to(Siting::topleft);
        const Picture picture{source, dice.up_to(Pattern::extremes), seed};
        check_resize(picture, destination, dice.options(source),
                     {spacing, path_for(source, destination), seed});
    }
}

/// One filter and like ratios, so that a pair needs one program for each shape.
void convert(Format from, Format to, Spacing spacing = Spacing::samples, Path path = Path::tuned) {
    for (std::uint32_t seed = 0; seed < 4; ++seed) {
        Dice dice{seed + static_cast<std::uint32_t>(from) * 100};
        const FrameDesc source =
            dice.desc(from, 2).resized(dice.between(60, 90), dice.between(9, 20));
        FrameDesc destination = dice.desc(to, 2).resized(dice.between(50, 99), dice.between(9, 20));
        destination.matrix = source.matrix;
        check_resize({source, dice.up_to(Pattern::extremes), seed}, destination,
                     {.edge = Edge::mirror}, {spacing, path, seed});
    }
}

} // namespace

TEST_CASE("resize: gray", "[pixels]") {
    sweep(Format::gray, 60);
    sweep(Format::gray16le, 30);
}

TEST_CASE("resize: nv12 and nv21", "[pixels]") {
    sweep(Format::nv12, 100);
    sweep(Format::nv21, 10);
}

TEST_CASE("resize: p010 and p016", "[pixels][thorough]") {
    sweep(Format::p010le, 30);
    sweep(Format::p016le, 20);
}

TEST_CASE("resize: planar, 8 and 10 bits", "[pixels][thorough]") {
    sweep(GENERATE(Format::yuv420p, Format::yuv422p, Format::yuv444p, Format::yuv420p10le,
                   Format::yuv422p10le, Format::yuv444p10le),
          12);
}

TEST_CASE("resize: planar, 12 and 16 bits", "[pixels][thorough]") {
    sweep(GENERATE(Format::yuv420p12le, Format::yuv422p12le, Format::yuv444p12le,
                   Format::yuv420p16le, Format::yuv422p16le, Format::yuv444p16le),
          12);
}

TEST_CASE("resize: planes of two channels", "[pixels][thorough]") {
    sweep(GENERATE(Format::u8x2, Format::u16x2), 10);
}

TEST_CASE("resize: odd pitches and offsets", "[pixels]") {
    sweep(Format::nv12, 40, Spacing::bytes);
    sweep(Format::nv12, 20, Spacing::tight);
    sweep(Format::p010le, 20, Spacing::samples);
    sweep(Format::gray16le, 20, Spacing::samples);
}

TEST_CASE("resize: nv12 to rgb24, with every matrix, range and siting", "[pixels]") {
    for (std::uint32_t seed = 0; seed < 40; ++seed) {
        Dice dice{seed};
        const FrameDesc source = dice.desc(Format::nv12, dice.between(1, 2));
        const FrameDesc destination =
            source.with_format(Format::rgb24).resized(dice.side(150), dice.side(40));
        check_resize({source, dice.up_to(Pattern::extremes), seed}, destination,
                     dice.options(source), {Spacing::aligned, path_for(source, destination), seed});
    }
}

TEST_CASE("resize: between YUV layouts and depths", "[pixels][thorough]") {
    convert(Format::yuv420p, Format::nv12, Spacing::aligned);
    convert(Format::p010le, Format::yuv444p);
    convert(Format::uyvy422, Format::p016le, Spacing::aligned);
    convert(Format::nv16, Format::yuyv422);
}

TEST_CASE("resize: between gray, YUV and RGB", "[pixels][thorough]") {
    convert(Format::bgr24, Format::nv12);
    convert(Format::yuv422p10le, Format::bgra, Spacing::aligned);
    convert(Format::gray, Format::yuv420p);
    convert(Format::gbrp, Format::rgb0);
    convert(Format::rgba, Format::rgba64le);
}

TEST_CASE("resize: signed and float arrays", "[pixels][thorough]") {
    convert(Format::s16x3, Format::s8x3);
    convert(Format::f32x1, Format::f16x1, Spacing::aligned);
    convert(Format::f16x2, Format::f32x2);
}

TEST_CASE("resize: a change of matrix, when asked for", "[pixels]") {
    const FrameDesc source{
        .format = Format::nv12, .width = 70, .height = 22, .matrix = Matrix::bt601};
    const FrameDesc destination{
        .format = Format::nv12, .width = 45, .height = 31, .range = Range::full};
    check_resize({source, Pattern::noise, 1}, destination, {});
}

TEST_CASE("resize: every format, from and to each kind of layout, on the general kernels",
          "[pixels]") {
    using enum Format;
    const Stream stream{context(), {.shape = Shape::general}};
    Dice dice{7};
    const auto check = [&](Format from, Format to) {
        const Picture source{dice.desc(from, 1).resized(11, 7), Pattern::noise, 3};
        const Frame output{context(), dice.desc(to, 1).resized(7, 9)};
        resize(stream, send(stream, source), output);
        CAPTURE(to_string(from), to_string(to));
        check_resized(source, fetch(stream, output), {});
    };
    // A sampler knows only the source's format and a store only the destination's, so a format is
    // paired with one of each kind, and not with all.
    for (const FormatInfo& info : all_formats()) {
        if (info.family != Family::array) {
            for (const Format other :
                 {gray16le, ya8, nv12, yuva422p10le, yuyv422, bgra, gbrpf32le}) {
                check(info.format, other);
                check(other, info.format);
            }
        } else if (info.sample != SampleType::s32) {
            const std::string channels = "x" + std::to_string(info.component_count);
            // Floats are judged against a full scale of 1, which integer values are far beyond.
            const bool is_float = spell(info.format).number == 'f';
            check(parse_format((is_float ? "f32" : "s16") + channels), info.format);
            check(info.format, parse_format("u8" + channels));
        }
    }
}

TEST_CASE("resize: the tuned kernels read and write alpha planes, 4:1:1, 4:4:0 and floats",
          "[pixels][thorough]") {
    convert(Format::yuva420p, Format::argb, Spacing::aligned, Path::passes);
    convert(Format::ya8, Format::yuva444p10le);
    convert(Format::yuv411p, Format::gbrpf32le);
    convert(Format::gbrpf32le, Format::yuv440p, Spacing::aligned);
}

TEST_CASE("resize: the tuned kernels read and write packed 10 bits", "[pixels][thorough]") {
    convert(Format::y210le, Format::x2bgr10le, Spacing::aligned);
    convert(Format::v210, Format::y210le, Spacing::aligned);
}

TEST_CASE("resize: the tuned kernels write padding that comes first", "[pixels][thorough]") {
    convert(Format::yvyu422, Format::xrgb, Spacing::aligned);
}
