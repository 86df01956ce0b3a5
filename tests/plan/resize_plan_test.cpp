#include "plan/resize_shape.hpp"
#include "plan/taps.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <numeric>

using namespace clframe;
using namespace clframe::detail;

namespace {

constexpr ResizeOptions lanczos{.filter = Filter::lanczos};

ResizePlan plan(Format from, Format to, int width = 2560, int height = 1440) {
    return plan_resize({from, 3840, 2160}, {to, width, height}, lanczos);
}

std::string arithmetic(const ResizePlan& made) {
    const std::string printed = to_string(made);
    return printed.substr(0, printed.find('\n'));
}

Shape chosen(ResizePlan made, Shape shape, Alignment alignment, std::size_t local_bytes = 32768) {
    return choose_kernel(made, {shape, alignment, local_bytes, 256}).shape;
}

} // namespace

TEST_CASE("plan: components that share a plane or a source share a job") {
    CHECK(to_string(plan(Format::nv12, Format::nv21)) ==
          "fixed\n"
          "2560x1440: 0.0 from 0.0[9x9]\n"
          "1280x720: 1.1 1.0 from 1.0[9x9] 1.1[9x9]");
    CHECK(to_string(plan(Format::nv12, Format::bgr24)) ==
          "fixed\n2560x1440: 0.2 0.1 0.0 from 0.0[9x9] 1.0[6x6] 1.1[6x6]");
    CHECK(to_string(plan(Format::yuv420p, Format::gray)) == "fixed\n2560x1440: 0.0 from 0.0[9x9]");
    CHECK(plan(Format::yuv420p, Format::yuv420p).head.layout.recipe_count == 1);
}

TEST_CASE("plan: the arithmetic is the quickest that is accurate enough") {
    CHECK(arithmetic(plan(Format::p010le, Format::p010le)) == "fixed");
    CHECK(arithmetic(plan(Format::p016le, Format::p016le)) == "float");
    CHECK(arithmetic(plan(Format::nv12, Format::p016le)) == "float");
    CHECK(arithmetic(plan(Format::nv12, Format::nv12, 16, 16)) == "float");
    CHECK(arithmetic(plan(Format::p016le, Format::p016le, 16, 16)) == "compensated");
}

TEST_CASE("plan: a tuned shape is taken only where its preconditions hold") {
    const Shape shape = GENERATE(Shape::gpu, Shape::cpu);
    const ResizePlan usual = plan(Format::p010le, Format::rgb24);
    CHECK(chosen(usual, shape, Alignment::chunks) == shape);
    CHECK(chosen(usual, shape, Alignment::words) == shape);
    CHECK(chosen(usual, shape, Alignment::samples) ==
          (shape == Shape::cpu ? shape : Shape::general));
    CHECK(chosen(usual, shape, Alignment::bytes) == Shape::general);
    CHECK(chosen(usual, shape, Alignment::chunks, 1024) == Shape::general);
    CHECK(chosen(plan(Format::nv12, Format::nv12, 2, 2), shape, Alignment::chunks) ==
          Shape::general);
}

TEST_CASE("taps: windows stay in the crop, never go back, and sum to one") {
    const ResizeOptions options{
        .filter = GENERATE(Filter::nearest, Filter::bicubic, Filter::lanczos, Filter::area),
        .edge = GENERATE(Edge::renormalize, Edge::mirror, Edge::clamp)};
    const int length = GENERATE(1, 2, 7, 100);
    const Taps taps = make_taps({3, length, GENERATE(1, 5, 33), {2, true}, {1, false}}, options);
    CHECK(std::ranges::is_sorted(taps.firsts));
    CHECK(taps.firsts.front() >= 1);
    CHECK(taps.firsts.back() + taps.taps <= (3 + length + 1) / 2);
    for (std::size_t output = 0; output < taps.firsts.size(); ++output) {
        Quantizer quantize{14};
        const auto fixed = quantize(taps.weights_of(output));
        CHECK(std::accumulate(fixed.begin(), fixed.end(), std::int64_t{0}) == 16384);
    }
}

TEST_CASE("taps: equal remainders are rounded up in order") {
    const std::vector<double> thirds(3, 1.0 / 3);
    CHECK(std::ranges::equal(Quantizer{2}(thirds), std::array{2, 1, 1}));
}
