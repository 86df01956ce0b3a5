#include <clframe/clframe.hpp>

#include "support/catch.hpp"
#include "support/operations.hpp"

#include <cmath>
#include <limits>

namespace {

using namespace clframe;
using namespace test;
using enum Format;

const Homography turned = Homography::rotation(17, {70, 30}, 1.13);
constexpr Homography tilted{{1.1, 0.2, -9, 0.05, 1.3, -4, 0.0021, 0.0034, 1}};
constexpr Color orange = Color::rgb(1, 0.5, 0.125, 0.75);
constexpr double infinity = std::numeric_limits<double>::infinity();

Operation warping(const Homography& matrix, const WarpOptions& options = {}) {
    return {"warp", [=](const Stream& stream, const Frame& from, const Frame& to) {
                return warp(stream, from, to, matrix, options);
            }};
}

} // namespace

TEST_CASE("warp: every edge rule and siting, with a matrix for each picture", "[pixels]") {
    FrameDesc from{nv12, 141, 75, 4};
    FrameDesc to{nv12, 133, 67, 4};
    from.siting = GENERATE(Siting::left, Siting::center, Siting::topleft);
    to.siting = from.siting == Siting::left ? Siting::topleft : Siting::center;
    const std::vector matrices{turned, tilted, Homography::rotation(-128, {50, 40}, 0.21),
                               Homography::affine({7.3, 0, -200, 0.4, -5.1, 150})};
    for (const WarpEdge edge : {WarpEdge::constant, WarpEdge::clamp, WarpEdge::mirror}) {
        check_warp(noise(from), to, matrices, {.edge = edge, .background = orange});
    }
}

TEST_CASE("warp: filters and formats", "[pixels][thorough]") {
    const auto [from, to, filter, spacing] = GENERATE(table<Format, Format, Filter, Spacing>(
        {{p010le, p010le, Filter::bicubic, Spacing::samples},
         {rgb24, rgb24, Filter::bilinear, Spacing::bytes},
         {bgra, yuyv422, Filter::nearest, Spacing::aligned},
         {yuv411p, rgba64le, Filter::bilinear, Spacing::aligned},
         {f32x2, s16x2, Filter::bilinear, Spacing::aligned}}));
    const Color background = from == f32x2 ? Color::codes(-3, 900) : orange;
    check_warp(noise({from, 131, 53}), {to, 101, 39}, {tilted},
               {filter, WarpEdge::constant, background, 0.2, 0.6}, {spacing});
}

TEST_CASE("warp: the general kernel takes every format", "[pixels]") {
    const Stream stream{context(), {.shape = Shape::general}};
    for (const FormatInfo& info : all_formats()) {
        if (info.sample != SampleType::s32) {
            CAPTURE(info.name);
            const Picture source = noise({info.format, 29, 13});
            const Frame frame = send(stream, source);
            const Frame result{context(), source.desc()};
            warp(stream, frame, result, Homography{},
                 {.filter = Filter::bicubic, .alpha = Alpha::independent});
            (info.format == v210 ? check_accuracy : check_exact)(fetch(stream, result),
                                                                 source.values());
            const Homography matrix = Homography::rotation(31, {14, 6});
            warp(stream, frame, result, matrix);
            check_warped(source, fetch(stream, result), positions_of({matrix}));
        }
    }
}

TEST_CASE("warp: whole pixels are moved exactly", "[pixels]") {
    const Picture source = noise({rgb24, 70, 70});
    check_exact(run_everywhere(warping({}), source, source.desc(), {Spacing::bytes}),
                source.values());
    check_exact(run_everywhere(warping(Homography::rotation(90, {35, 35})), source, source.desc(),
                               {Spacing::bytes}),
                reference_move(source, Motion::turn90));
    // On the border between two cells, nearest takes the later one.
    check_warp(noise({bgra, 70, 20}), {yuyv422, 35, 10},
               {Homography::affine({0.5, 0, 0, 0, 0.5, 0})}, {Filter::nearest});
}

TEST_CASE("warp: a tap of no weight passes no NaN on", "[pixels]") {
    Picture source = noise({f32x2, 40, 9});
    std::vector<double> values = source.get(0);
    values[4 * 40 + 20] = infinity;
    source.set(0, values);
    const Picture result = run_everywhere(warping({}), source, {s16x2, 40, 9});
    CHECK(std::ranges::count(result.get(0), 32767) == 1);
    CHECK(result.get(0)[4 * 40 + 19] == std::nearbyint(values[4 * 40 + 19]));
}

TEST_CASE("warp: behind the horizon and far outside is the background", "[pixels]") {
    const Picture source = Picture::flat({nv12, 100, 60}, {200, 90, 160});
    const WarpOptions clamping{.edge = WarpEdge::clamp};
    // The horizon is at x = 50.25 in the destination.
    Homography matrix{{1, 0, 0, 0, 1, 0, 1 / 50.25, 0, 1}};
    const Picture result = check_warp(source, source.desc(), {matrix}, clamping);
    CHECK(result.get(0)[49] == 200);
    CHECK(result.get(0)[50] == 16);
    for (double& value : matrix.values) {
        value *= -0x1p300;
    }
    CHECK(run_everywhere(warping(matrix, clamping), source, source.desc()).bytes() ==
          result.bytes());

    for (const double far : {1e7, -1e12, 1e38, -1e40}) {
        check_exact(run_everywhere(warping(Homography::affine({1, 0, far, 0, 1, 0}), clamping),
                                   source, source.desc()),
                    Picture::flat(source.desc(), {16, 128, 128}).values());
    }
}

TEST_CASE("warp: a bird's-eye view shows the ground, whatever the matrix's sign", "[pixels]") {
    // The horizon is the source's row 20, and the last row is negative below it.
    const Homography matrix{{-1.5, -2.5, 125, 0, -4, 120, 0, -0.05, 1}};
    const Picture source = noise({nv12, 100, 60});
    Homography negated = matrix;
    std::ranges::transform(matrix.values, negated.values.begin(), std::negate{});
    const Picture result = check_warp(source, source.desc(), {negated});
    CHECK(run_everywhere(warping(matrix), source, source.desc()).bytes() == result.bytes());
    CHECK(std::ranges::count(result.get(0), 16) < 100 * 60 / 2);
}

TEST_CASE("warp: positions are right to 1/512 pixel at 4K", "[large]") {
    // Each sample holds its own position within 64 pixels.
    const Stream stream{context()};
    const Frame ramps{context(), {f32x2, 3840, 2160}};
    transform(stream, ramps, ramps, {"(c == 0 ? x : y) % 64"});
    const Frame result{context(), ramps.desc()};
    for (const Homography& matrix : {Homography::rotation(10, {1920, 1080}),
                                     Homography{{1.1, 0.1, -90, 0.05, 1.2, -70, 3e-5, 2e-5, 1}}}) {
        warp(stream, ramps, result, matrix);
        const Positions positions = positions_of({matrix});
        double worst = 0;
        int compared = 0;
        for (const int y : {0, 700, 1500, 2159}) {
            const Exact row = fetch(stream, result.crop({0, y, 3840, 1})).values();
            for (std::size_t x = 0; x < 3840; ++x) {
                const Point at = positions(0, {static_cast<double>(x) + 0.5, y + 0.5});
                const Point within{std::fmod(at.x - 0.5, 64), std::fmod(at.y - 0.5, 64)};
                if (std::min(within.x, within.y) > 0.1 && std::max(within.x, within.y) < 62.9 &&
                    at.x < 3839 && at.y < 2159) {
                    worst = std::max(
                        {worst, std::abs(row[0][x] - within.x), std::abs(row[1][x] - within.y)});
                    ++compared;
                }
            }
        }
        CHECK(compared > 8000);
        CHECK(worst <= 1.0 / 512);
    }
}

TEST_CASE("warp: straight alpha hides colours", "[pixels][thorough]") {
    const Format format = GENERATE(rgba, yuva420p);
    Picture source = Picture::flat({format, 40, 20}, {200, 90, 160, 255});
    std::vector<double> first = source.get(0);
    std::vector<double> alpha = source.get(3);
    for (std::size_t i = 0; i < alpha.size(); i += 3) {
        first[i] = 30;
        alpha[i] = 0;
    }
    source.set(0, first);
    source.set(3, alpha);
    const WarpOptions options{.background = Color::rgb(0, 1, 0, 0), .alpha = Alpha::straight};
    const Picture result = run_everywhere(warping(Homography::rotation(20, {20, 10}), options),
                                          source, source.desc(), {.path = Path::passes});
    const Exact values = result.values();
    int shown = 0;
    for (std::size_t i = 0; i < alpha.size(); ++i) {
        shown += values[3][i] != 0 ? 1 : 0;
        CHECK((values[3][i] == 0 || values[0][i] == 200));
    }
    CHECK(shown > 500);
}

TEST_CASE("warp: new matrices on separate frames take one launch, and nothing new") {
    const Stream stream{context()};
    const std::vector pictures{noise({nv12, 90, 50, 2}), noise({nv12, 64, 70}, 2)};
    const std::vector sources{send(stream, pictures[0]), send(stream, pictures[1])};
    const std::vector<Frame> results{{context(), {nv12, 40, 40, 2}}, {context(), {nv12, 130, 36}}};
    warp(stream, sources, results, std::vector{turned});
    const Counters before = context().counters();
    const std::vector matrices{tilted, turned, Homography::rotation(45, {3, 4})};
    warp(stream, sources, results, matrices);
    const Counters after = context().counters();
    CHECK(after.launches == before.launches + 1);
    CHECK(after.programs_built == before.programs_built);
    CHECK(after.allocations == before.allocations);
    check_accuracy(fetch(stream, results[0]), reference_warp(pictures[0], results[0].desc(),
                                                             positions_of({tilted, turned}), {}));
    check_accuracy(fetch(stream, results[1]),
                   reference_warp(pictures[1], results[1].desc(), positions_of({matrices[2]}), {}));

    const HostFrame blocking =
        warp(context(), pictures[1].view(), results[1].desc(), matrices[2]).picture;
    CHECK(std::ranges::equal(blocking.bytes(),
                             std::as_bytes(std::span{fetch(stream, results[1]).bytes()})));
}

TEST_CASE("remap: a lens, with chroma at its own siting", "[pixels]") {
    FrameDesc to{nv12, 133, 67, 2};
    to.siting = GENERATE(Siting::left, Siting::center, Siting::topleft);
    const Picture source = noise({nv12, 141, 75, 2});
    check_remap(source, to, lens_map(133, 67, source.desc()), {.background = orange});
    check_remap(source, to.resized(1, 1), lens_map(1, 1, source.desc()));
}

TEST_CASE("remap: any positions, and NaN for the background", "[pixels]") {
    const Picture source = noise({rgb24, 90, 40});
    Picture map{{f32x2, 83, 37}, Pattern::noise, 3};
    Exact positions = map.values();
    for (std::vector<double>& axis : positions) {
        for (std::size_t i = 0; i < axis.size(); ++i) {
            const std::array wild{std::nan(""), infinity, -infinity, 3e38, -2e6};
            axis[i] = i % 7 == 0 && axis[i] < 0.5 ? wild[i % 5] : axis[i] * 120 - 20;
        }
    }
    map.set(0, positions[0]);
    map.set(1, positions[1]);
    const WarpOptions options{Filter::bicubic, WarpEdge::mirror, orange};
    const Picture result = check_remap(source, {rgb24, 83, 37}, map, options, {Spacing::samples});
    CHECK(std::ranges::equal(
        remap(context(), source.view(), map.view(), result.desc(), options).picture.bytes(),
        std::as_bytes(std::span{result.bytes()})));
}

TEST_CASE("warp: refusals") {
    const Stream stream{context()};
    const Frame from{context(), {nv12, 32, 32, 2}};
    const Frame to{context(), from.desc()};
    const std::uint64_t launches = context().counters().launches;
    CHECK_REFUSED(warp(stream, from, to, Homography::affine({0.1, 0.2, 5, 0.3, 0.6, 7})),
                  "is singular");
    CHECK_REFUSED(warp(stream, from, to, Homography{{}}), "is singular");
    CHECK_REFUSED(
        warp(stream, from, to, std::vector{turned, Homography::affine({1, 0, infinity, 0, 1, 0})}),
        "picture 1: the matrix 1,0,inf,0,1,0,0,0,1 is not finite");
    CHECK_REFUSED(warp(stream, from, to, std::vector(3, turned)), "3 matrices for 2 picture(s)");
    CHECK_REFUSED(warp(stream, from, to, turned, {Filter::lanczos}), "cannot filter with lanczos");
    CHECK_REFUSED(warp(stream, from, to, turned, {.background = Color::codes(256)}), "256");
    CHECK_REFUSED(warp(stream, from, from, turned), "overlap");
    CHECK_REFUSED(remap(stream, from, Frame{context(), {f32x1, 32, 32}}, to), "must be f32x2");
    CHECK_REFUSED(remap(stream, from, Frame{context(), {f32x2, 31, 32}}, to),
                  "the map is f32x2 31x32");
    CHECK(context().counters().launches == launches);
}

TEST_CASE("homographies: the helpers") {
    const auto check_near = [](Point got, Point wanted) {
        CHECK(std::hypot(got.x - wanted.x, got.y - wanted.y) < 1e-9);
    };
    // Clockwise on a screen, whose y points down.
    CHECK(Homography::rotation(90, {10, 20})({11, 20}) == Point{10, 21});
    CHECK(Homography::rotation(-450, {10, 20}, 2)({11, 20}) == Point{10, 18});
    check_near(Homography::rotation(30, {})({2, 0}), {std::sqrt(3), 1});
    check_near(tilted.inverse()(tilted({5, 7})), {5, 7});
    check_near(tilted.then(turned)({5, 7}), turned(tilted({5, 7})));
    // Doubling about the centre of the first pixel.
    CHECK(Homography::from_opencv(std::array{2.0, 0.0, 0.0, 0.0, 2.0, 0.0})({0.5, 1.5}) ==
          Point{0.5, 2.5});
    CHECK_REFUSED(Homography::from_opencv(std::array{1.0}), "6 or 9 values");

    const std::vector<Point> square{{0, 0}, {8, 0}, {8, 8}, {0, 8}};
    std::vector<Point> seen;
    seen.reserve(square.size());
    for (const Point& corner : square) {
        // A stretch along one axis and a squeeze along the other leave the best fit as it is.
        seen.push_back(turned({corner.x + (corner.x - 4) / 10, corner.y - (corner.y - 4) / 10}));
    }
    check_near(Homography::similarity(square, seen)({3, 90}), turned({3, 90}));
    CHECK_REFUSED(Homography::similarity(std::vector(4, Point{0.1, 0.7}), seen), "coincide");
    CHECK_REFUSED(Homography::similarity(square, std::span{seen}.first(3)), "4 and 3");
}
