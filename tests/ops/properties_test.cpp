// Random calls. CLFRAME_TEST_SEED gives other ones.

#include "support/catch.hpp"
#include "support/judges.hpp"
#include "support/operations.hpp"
#include "support/reference_light.hpp"

#include <clframe/clframe.hpp>

#include <cstdlib>
#include <random>

namespace {

using namespace clframe;
using namespace test;

/// The standard's distributions differ between libraries; the engine does not.
class Dice {
public:
    explicit Dice(std::uint32_t own_seed) : engine_{own_seed + 1000 * base_seed()} {}

    int from(int lowest, int highest) {
        return lowest + static_cast<int>(engine_() % static_cast<unsigned>(highest - lowest + 1));
    }

    template <typename Enum>
    Enum up_to(Enum last) {
        return static_cast<Enum>(from(0, static_cast<int>(last)));
    }

    /// Not the first value, which is `unspecified`.
    template <typename Enum>
    Enum specified(Enum last) {
        return static_cast<Enum>(from(1, static_cast<int>(last)));
    }

    Format picture_format() {
        for (;;) {
            const auto format = Format{from(0, static_cast<int>(all_formats().size()) - 1)};
            if (format_info(format).family != Family::array) {
                return format;
            }
        }
    }

    /// Often tiny, and now and then wider than a tile.
    FrameDesc desc(Format format, int count) {
        constexpr std::array widest{4, 40, 130, 700};
        return {format,
                from(1, widest.at(static_cast<std::size_t>(from(0, 3)))),
                from(1, 40),
                count,
                up_to(Matrix::bt2020),
                up_to(Range::full),
                up_to(Siting::topleft)};
    }

    Picture picture(const FrameDesc& desc) {
        return {desc, up_to(Pattern::extremes), static_cast<std::uint32_t>(engine_())};
    }

    ResizeOptions options(const FrameDesc& source) {
        ResizeOptions options{up_to(Filter::area), from(0, 1) == 1, up_to(Edge::clamp)};
        if (from(0, 1) == 1) {
            const int x = from(0, source.width - 1);
            const int y = from(0, source.height - 1);
            options.crop = Rect{x, y, from(1, source.width - x), from(1, source.height - y)};
            // The reference for straight alpha spreads chroma over the pixels before it crops.
            options.alpha =
                spell(source.format).chroma().across == 1 ? Alpha::straight : Alpha::independent;
        }
        return options;
    }

    double number(double lowest, double highest) {
        return lowest + (highest - lowest) * from(0, 1000) / 1000;
    }

    /// Often partly outside.
    Rect rect_near(const FrameDesc& desc) {
        return {from(-9, desc.width - 1), from(-9, desc.height - 1), from(10, desc.width + 10),
                from(10, desc.height + 10)};
    }

    Color color() { return Color::rgb(number(0, 1), number(0, 1), number(0, 1), number(0, 1)); }

    Conditions conditions() {
        return {up_to(Spacing::tight), Path::either, static_cast<std::uint32_t>(engine_())};
    }

private:
    static std::uint32_t base_seed() {
        const char* seed = std::getenv("CLFRAME_TEST_SEED");
        return seed != nullptr ? static_cast<std::uint32_t>(std::stoul(seed)) : 0;
    }

    std::mt19937 engine_;
};

/// Once on the default device, in one shape, between guards. The general shape builds no program
/// for a new format.
Picture run_in(Shape shape, const Operation& operation, const Picture& source,
               const FrameDesc& destination, Dice& dice) {
    const Stream stream{context(), {.shape = shape}};
    GuardedFrame from{stream, source.desc(), dice.up_to(Spacing::tight), 1};
    GuardedFrame to{stream, destination, dice.up_to(Spacing::tight), 2};
    from.write(source);
    if (operation.start) {
        to.write(*operation.start);
    }
    operation.run(stream, from.frame(), to.frame());
    return to.read();
}

/// Holds the general shape to the reference, and the device's own to the general one. That builds a
/// program for each format, so only the first rounds do it.
template <typename Call>
Picture run_round(int round, const Call& call, const Picture& source, const FrameDesc& destination,
                  Dice& dice, const std::optional<Picture>& start = {}) {
    const Operation operation{"", call, start};
    Picture result = run_in(Shape::general, operation, source, destination, dice);
    if (round < 2) {
        const Shape shape = round == 0 ? Shape::gpu : Shape::cpu;
        check_exact(run_in(shape, operation, source, destination, dice), result.values());
    }
    return result;
}

} // namespace

TEST_CASE("properties: any warp follows the formula", "[pixels][thorough]") {
    Dice dice{6};
    for (int round = 0; round < 150; ++round) {
        const Picture source = dice.picture(dice.desc(dice.picture_format(), 1));
        FrameDesc destination = dice.desc(dice.picture_format(), 1);
        if (spell(destination.format).model == Spelling::Model::gray) {
            // The reference flattens alpha in RGB, and has to come back to the same luma.
            destination.matrix = source.desc().matrix;
        }
        Homography matrix = Homography::rotation(
            dice.number(-180, 180), {dice.number(0, 40), dice.number(0, 40)}, dice.number(0.5, 3));
        matrix.values[6] = dice.from(0, 1) * dice.number(0, 0.0003);
        const WarpOptions options{.filter =
                                      dice.from(0, 1) == 0 ? Filter::bilinear : Filter::bicubic,
                                  .edge = dice.up_to(WarpEdge::mirror),
                                  .background = dice.color()};
        CAPTURE(round, to_string(source.desc()), to_string(destination));
        const auto call = [&](const Stream& stream, const Frame& from, const Frame& to) {
            return warp(stream, from, to, matrix, options);
        };
        check_warped(source, run_round(round, call, source, destination, dice),
                     positions_of({matrix}), options);
    }
}

TEST_CASE("properties: any drawing and blur follow the formula", "[pixels][thorough]") {
    Dice dice{7};
    for (int round = 0; round < 100; ++round) {
        const Picture frame = dice.picture(dice.desc(dice.picture_format(), 1)).cleaned();
        const FrameDesc& desc = frame.desc();
        const std::vector<DrawItem> items{{dice.rect_near(desc), dice.color(), dice.from(0, 3)},
                                          {dice.rect_near(desc), dice.color(), dice.from(0, 3)}};
        // The reference for straight alpha only approximates subsampled chroma.
        const BlurOptions options{.sigma = dice.number(0.3, 6),
                                  .edge = dice.up_to(Edge::clamp),
                                  .alpha = spell(desc.format).chroma().across == 1
                                               ? Alpha::straight
                                               : Alpha::independent};
        CAPTURE(round, to_string(desc));
        const auto drawing = [&](const Stream& stream, const Frame& /*from*/, const Frame& to) {
            return draw(stream, to, items);
        };
        const auto check = spell(desc.format).number == 'f' ? check_accuracy : check_exact;
        check(run_round(round, drawing, frame, desc, dice, frame), reference_draw(frame, items));
        const auto blurring = [&](const Stream& stream, const Frame& from, const Frame& to) {
            return blur(stream, from, to, options);
        };
        const Picture blurred = run_round(round, blurring, frame, desc, dice);
        check_accuracy(blurred,
                       reference_blurred(frame, blurred, options, {0, 0, desc.width, desc.height}));
    }
}

TEST_CASE("properties: any overlay and deinterlacing follow the formula", "[pixels][thorough]") {
    Dice dice{8};
    for (int round = 0; round < 100; ++round) {
        const Picture frame = dice.picture(dice.desc(dice.picture_format(), 1)).cleaned();
        const FrameDesc& desc = frame.desc();
        const Rect place = dice.rect_near(desc);
        const HostLayer layer{dice.picture({Format::rgba, place.width, place.height}), place.x,
                              place.y, dice.number(0, 1)};
        CAPTURE(round, to_string(desc));
        const auto blending = [&](const Stream& stream, const Frame& from, const Frame& to) {
            return overlay(stream, to, layer.of(from));
        };
        check_accuracy(run_round(round, blending, layer.picture, desc, dice, frame),
                       reference_overlay(frame, layer));
        if (spell(desc.format).number == 'f') {
            continue;
        }
        const DeinterlaceOptions options{dice.up_to(Field::bottom), dice.from(0, 1) == 1};
        const auto weaving = [&](const Stream& stream, const Frame& from, const Frame& to) {
            return deinterlace(stream, from, {}, to, options);
        };
        check_exact(run_round(round, weaving, frame, desc, dice),
                    reference_deinterlace(frame, {}, options));
    }
}

TEST_CASE("properties: any mapping of light follows the formula", "[pixels][thorough]") {
    constexpr std::array formats{Format::p010le, Format::yuv444p12le, Format::nv12, Format::rgb24};
    Dice dice{9};
    for (int round = 0; round < 60; ++round) {
        const auto any_desc = [&] {
            FrameDesc desc{formats.at(static_cast<std::size_t>(dice.from(0, 3))), dice.from(40, 90),
                           dice.from(30, 50)};
            desc.transfer = dice.specified(Transfer::hlg);
            desc.primaries = dice.specified(Primaries::bt2020);
            return desc;
        };
        const Picture source = noise(any_desc());
        const FrameDesc destination = any_desc();
        const ResizeOptions options{.light = {.tone_map = dice.up_to(ToneMap::clip)}};
        CAPTURE(round, to_string(source.desc()), to_string(destination));
        const Picture result = run_round(round, resizing(options).run, source, destination, dice);
        if (source.desc().transfer == destination.transfer &&
            source.desc().primaries == destination.primaries) {
            check_resized(source, result, options);
        } else {
            check_light_accuracy(result, reference_light(source, destination, options));
        }
    }
}

TEST_CASE("properties: any resize follows the formula", "[pixels]") {
    Dice dice{1};
    for (int round = 0; round < 300; ++round) {
        const int count = dice.from(1, 2);
        const Picture source = dice.picture(dice.desc(dice.picture_format(), count));
        const FrameDesc destination = dice.desc(dice.picture_format(), count);
        const ResizeOptions options = dice.options(source.desc());
        const Rect crop = options.crop.value_or(Rect{});
        CAPTURE(round, to_string(source.desc()), to_string(destination), to_string(options.filter),
                options.antialias, crop.x, crop.y, crop.width, crop.height);
        check_resized(source, run_in(Shape::general, resizing(options), source, destination, dice),
                      options);
    }
}

TEST_CASE("properties: every shape gives the same bytes for any resize", "[pixels][thorough]") {
    Dice dice{2};
    for (int pair = 0; pair < 2; ++pair) {
        const Format from = dice.picture_format();
        const Format to = dice.picture_format();
        for (int round = 0; round < 12; ++round) {
            const Picture source = dice.picture(dice.desc(from, dice.from(1, 2)));
            const FrameDesc destination = dice.desc(to, source.desc().count);
            const ResizeOptions options = dice.options(source.desc());
            check_resize(source, destination, options, dice.conditions());
        }
    }
}

TEST_CASE("properties: flipping twice and inverting twice change nothing", "[pixels]") {
    Dice dice{3};
    for (int round = 0; round < 100; ++round) {
        const Format format = dice.picture_format();
        if (spell(format).number == 'f') {
            continue;
        }
        const Picture source = dice.picture(dice.desc(format, dice.from(1, 3))).cleaned();
        const Shape shape = dice.up_to(Shape::cpu);
        CAPTURE(round, to_string(source.desc()), shape);
        for (const Operation& operation :
             {moving(Motion::flip_down), moving(Motion::flip_across), inverting()}) {
            const Picture once = run_in(shape, operation, source, source.desc(), dice);
            check_exact(run_in(shape, operation, once, source.desc(), dice), source.values());
        }
    }
}

TEST_CASE("properties: widening and then narrowing loses nothing", "[pixels][thorough]") {
    using enum Format;
    constexpr auto pairs = std::to_array<std::pair<Format, Format>>({{nv12, p016le},
                                                                     {yuv420p, p010le},
                                                                     {yuv422p9le, yuv422p14le},
                                                                     {yuv444p12le, yuv444p16le},
                                                                     {gray14le, gray16le},
                                                                     {bgra, rgba64le},
                                                                     {s16x2, f32x2}});
    Dice dice{4};
    for (int round = 0; round < 70; ++round) {
        const auto [narrow, wide] = pairs.at(static_cast<std::size_t>(round) % pairs.size());
        const Picture source = dice.picture(dice.desc(narrow, 1));
        const ConvertOptions options{.depth_rule = wide == f32x2 ? DepthRule::scale
                                                                 : dice.up_to(DepthRule::shift)};
        const Operation converting{"",
                                   [&](const Stream& stream, const Frame& from, const Frame& to) {
                                       return convert(stream, from, to, options);
                                   }};
        CAPTURE(round, to_string(source.desc()), options.depth_rule);
        const Picture widened =
            run_in(Shape::general, converting, source, source.desc().with_format(wide), dice);
        check_exact(run_in(Shape::general, converting, widened, source.desc(), dice),
                    source.values());
    }
}

TEST_CASE("properties: a batch equals its single calls", "[pixels]") {
    Dice dice{5};
    for (int round = 0; round < 40; ++round) {
        const Picture source = dice.picture(dice.desc(Format::nv12, dice.from(2, 5)));
        const bool turns = round % 4 == 0;
        FrameDesc destination = dice.desc(Format::nv12, source.desc().count);
        destination = turns ? rotated(source.desc())
                            : source.desc().resized(destination.width, destination.height);
        const Operation whole =
            turns ? moving(Motion::turn90) : resizing(dice.options(source.desc()));
        const Operation singly{"", [&](const Stream& stream, const Frame& from, const Frame& to) {
                                   for (int i = 0; i < from.desc().count; ++i) {
                                       whole.run(stream, from[i], to[i]);
                                   }
                                   return Event{};
                               }};
        CAPTURE(round, to_string(source.desc()), to_string(destination));
        const Picture batch = run_in(Shape::automatic, whole, source, destination, dice);
        check_exact(run_in(Shape::automatic, singly, source, destination, dice), batch.values());
    }
}

TEST_CASE("properties: so does that of every call of the catalogue", "[pixels][thorough]") {
    for (const catalogue::SampleCall& call : catalogue::calls(catalogue::small)) {
        // A tensor has several pictures for each of its source, and the deinterlacer one for two.
        if (call.source.count != call.destination.count) {
            continue;
        }
        CAPTURE(call.name);
        const auto singly = [&](const Stream& stream, const Frame& from, const Frame& to) {
            call.run(stream, from[0], to[0]);
            return call.run(stream, from[1], to[1]);
        };
        const Picture batch = check_sample(call, catalogue::small);
        check_exact(run_everywhere({"", singly, seeded(call.destination, true)},
                                   seeded(call.source, false), call.destination,
                                   {.path = Path::any}),
                    batch.values());
    }
}
