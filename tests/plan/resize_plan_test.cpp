// Plans and stages by themselves. These tests need no device, and touch no pixels.

#include "cl/wire/tiles.h"
#include "plan/convert.hpp"
#include "plan/printing.hpp"
#include "plan/resample/resize.hpp"
#include "plan/resample/tensor.hpp"
#include "plan/rows/moves.hpp"
#include "plan/rows/transform.hpp"
#include "plan/warp.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <numeric>

using namespace clframe;
using namespace clframe::detail;
using enum Format;

namespace {

constexpr ResizeOptions lanczos{.filter = Filter::lanczos};
constexpr ResizeOptions quick{.filter = Filter::bilinear, .antialias = false};
constexpr Conditions gpu{Shape::gpu, {}, 32768, 256};

Geometry from_4k(Format from, Format to, int width = 2560, int height = 1440) {
    return {{to, width, height}, {from, 3840, 2160}};
}

Geometry same_size(Format from, Format to) {
    return from_4k(from, to, 3840, 2160);
}

Resampling lanczos_between(const Geometry& geometry) {
    const FrameDesc& from = geometry.source;
    const FrameDesc& to = geometry.destination;
    const Jobs jobs =
        make_jobs(format_info(from.format), format_info(to.format), color_stages(from, to, {}));
    return make_resampling(
        jobs, from, to,
        {{Filter::lanczos}, Framing::plain(whole_picture(from), to.width, to.height)});
}

std::string jobs_of(const Geometry& geometry) {
    return to_string(lanczos_between(geometry));
}

std::string arithmetic(const Geometry& geometry) {
    const std::string printed = jobs_of(geometry);
    return printed.substr(0, printed.find('\n'));
}

} // namespace

TEST_CASE("plan: components that share a plane or a source share a job") {
    CHECK(jobs_of(from_4k(nv12, nv21)) == "fixed\n"
                                          "2560x1440: 0.0 from 0.0[9x9]\n"
                                          "1280x720: 1.1 1.0 from 1.0[9x9] 1.1[9x9]");
    CHECK(jobs_of(from_4k(nv12, bgr24)) ==
          "fixed\n2560x1440: 0.2 0.1 0.0 from 0.0[9x9] 1.0[6x6] 1.1[6x6]");
    CHECK(jobs_of(from_4k(yuv420p, gray)) == "fixed\n2560x1440: 0.0 from 0.0[9x9]");
    CHECK(jobs_of(from_4k(yuva420p, ya8)) == "fixed\n2560x1440: 0.0 0.1 from 0.0[9x9] 3.0[9x9]");
    CHECK(lanczos_between(from_4k(yuva420p, yuva420p)).head.formats.recipe_count == 1);
}

TEST_CASE("plan: a job reads what its stages need, beyond what its matrix does") {
    const auto [to, from] =
        std::pair{FrameDesc{yuva420p, 2560, 1440}, FrameDesc{ayuv64le, 3840, 2160}};
    const Jobs jobs = make_jobs(format_info(from.format), format_info(to.format),
                                color_stages(from, to, {}, {.is_straight = true}));
    const Request request{{.filter = Filter::nearest},
                          Framing::plain(whole_picture(from), to.width, to.height)};
    CHECK(to_string(make_resampling(jobs, from, to, request)) ==
          "float\n"
          "2560x1440: 0.0 3.0 from 0.1[1x1] 0.0[1x1]\n"
          "1280x720: 1.0 2.0 from 0.2[1x1] 0.3[1x1] 0.0[1x1]");
}

TEST_CASE("stages: a chain says where each output goes, and which inputs it uses") {
    const Stages stages{color_matrix({nv12}, {bgr0})};
    const ChainComponents all{{0, 1, 2}, {0, 1, 2, 3}};
    const wire::Chain chain = make_chain(stages, all, format_info(nv12), format_info(bgr0));
    CHECK(chain.stages == 0);
    const auto output = [&](int i) { return words_of(chain.outputs[i]); };
    CHECK(output(0) == Words{2, 4, 0, 0, 1});
    CHECK(output(1) == Words{1, 4, 0, 0, 1});
    CHECK(output(3) == Words{3, 4, 0, 0, 1});
    CHECK(words_of(chain.uses) == Words{0b101, 0b111, 0b011, 0});

    const wire::Chain luma =
        make_chain(stages, {{0}, {0}}, format_info(gray), format_info(yuyv422));
    CHECK(luma.outputs[0].fills == 0);
}

TEST_CASE("stages: values follow the chain's own order, and the sampler's scale") {
    Stages stages{color_matrix({rgba}, {rgba64le})};
    stages.weighing_alpha = 3;
    stages.divide_by_alpha = {257, 255, {1, 2, 3, 0}};
    stages.normalise = {{10, 20, 30, 40}, {-1, -2, -3, -4}};
    const ChainComponents blue{{2, 3}, {2}};
    const wire::Chain chain = make_chain(stages, blue, format_info(rgba), format_info(rgba64le));
    CHECK(chain.stages == (wire::STAGE_DIVIDE_BY_ALPHA | wire::STAGE_NORMALISE));
    CHECK(chain.alpha_input == 1);
    const wire::StageValues values = stage_values(stages, blue, 2);
    CHECK(values.matrix[0].gains[0] == 257.0F / 4);
    CHECK(values.alpha.black[0] == 3 * 4);
    CHECK(values.normalise.scales[0] == 30);
    CHECK(values.normalise.biases[0] == -3);
}

TEST_CASE("plan: the arithmetic is the quickest that is accurate enough") {
    CHECK(arithmetic(from_4k(p010le, p010le)) == "fixed");
    CHECK(arithmetic(from_4k(p016le, p016le)) == "float");
    CHECK(arithmetic(from_4k(nv12, p016le)) == "float");
    CHECK(arithmetic(from_4k(nv12, nv12, 16, 16)) == "float");
    CHECK(arithmetic(from_4k(p016le, p016le, 16, 16)) == "compensated");
}

TEST_CASE("plan: each call runs the entry point of its name") {
    const auto file = [](const Plan& plan) { return std::string{plan.passes.at(0).program.file}; };
    CHECK(file(plan_resize(from_4k(nv12, nv12), lanczos, gpu)) == "resize.cl");
    CHECK(file(plan_resize(from_4k(nv12, nv12), quick, gpu)) == "scale.cl");
    CHECK(file(plan_resize(from_4k(nv12, nv12, 1920, 1080), quick, gpu)) == "scale.cl");
    CHECK(file(plan_convert(same_size(nv12, rgb24), {}, gpu)) == "convert.cl");
    CHECK(file(plan_convert(same_size(nv12, yuv420p), {}, gpu)) == "convert.cl");
}

TEST_CASE("plan: what no kernel does alone is composed of passes") {
    CHECK(to_string(plan_convert(same_size(v210, yuv422p10le), {}, gpu)) ==
          "pack_gpu: source -> destination");
    CHECK(to_string(plan_resize(from_4k(v210, x2rgb10le), lanczos, gpu)) ==
          "pack_gpu: source -> yuv422p10le 3840x2160\n"
          "resize_gpu: yuv422p10le 3840x2160 -> gbrp10le 2560x1440\n"
          "pack_gpu: gbrp10le 2560x1440 -> destination");
    CHECK(to_string(plan_convert(same_size(nv12, uyvy422), {}, gpu)) ==
          "convert_stencil_gpu: source -> yuv422p 3840x2160\n"
          "convert_gpu: yuv422p 3840x2160 -> destination");
    CHECK(to_string(plan_resize(from_4k(yuva420p, rgba), {.alpha = Alpha::straight}, gpu)) ==
          "scale_gpu: source -> ayuv64le 3840x2160\n"
          "resize_gpu: ayuv64le 3840x2160 -> destination");
    CHECK(to_string(plan_move(same_size(x2rgb10le, x2rgb10le), {wire::ORDER_REVERSED}, gpu)) ==
          "mirror_gpu: source -> destination");

    Geometry masked = same_size(gbrp, x2rgb10le);
    masked.third = masked.source.with_format(gray);
    masked.keeps_destination = true;
    CHECK(to_string(plan_transform(masked, {{"a", {}}, {}}, gpu)) ==
          "pack_gpu: destination -> gbrp10le 3840x2160\n"
          "transform_gpu: source, third -> gbrp10le 3840x2160\n"
          "pack_gpu: gbrp10le 3840x2160 -> destination");
}

TEST_CASE("plan: every step around a sampler, in its order") {
    FrameDesc source = FrameDesc{v210, 1920, 1080}.with_tags(
        {.transfer = Transfer::pq, .primaries = Primaries::bt2020});
    source.scan = Scan::top_first;
    const FrameDesc destination = FrameDesc{uyvy422, 1280, 720}.with_tags(
        {.transfer = Transfer::srgb, .primaries = Primaries::bt709});
    CHECK(to_string(plan_resize({destination, source}, {.light = {.linear_light = true}}, gpu)) ==
          "pack_gpu: source -> yuv422p10le 1920x1080\n"
          "deinterlace_gpu: yuv422p10le 1920x1080 -> yuv422p10le 1920x1080\n"
          "convert_stencil_gpu with light: yuv422p10le 1920x1080 -> gbrpf32le 1920x1080\n"
          "resize_gpu with light: gbrpf32le 1920x1080 -> yuv444p16le 1280x720\n"
          "convert_stencil_gpu: yuv444p16le 1280x720 -> yuv422p 1280x720\n"
          "convert_gpu: yuv422p 1280x720 -> destination");
}

TEST_CASE("plan: blurs and warps get the intermediates of a resize") {
    const Geometry planes{{yuva444p, 64, 48}, {yuva444p, 64, 48}};
    const auto interleaved_for = [](const std::string& kernel) {
        return "convert_stencil_gpu: source -> ayuv64le 64x48\n" + kernel +
               ": ayuv64le 64x48 -> destination";
    };
    CHECK(to_string(plan_blur(planes, {.sigma = 2}, gpu)) == interleaved_for("resize_gpu"));
    CHECK(to_string(plan_warp(planes, {}, gpu)) == interleaved_for("warp_gpu"));
    CHECK(to_string(plan_blur(planes, {.sigma = 2, .alpha = Alpha::independent}, gpu)) ==
          "resize_gpu: source -> destination");

    const Geometry mapped{{nv12, 48, 48}, {v210, 96, 48}, FrameDesc{f32x2, 48, 48}};
    CHECK(to_string(plan_warp(mapped, {}, gpu)) ==
          "pack_gpu: source -> yuv422p10le 96x48\n"
          "remap_gpu: yuv422p10le 96x48, second -> destination");
}

TEST_CASE("plan: every picture format has tuned kernels to and from every other") {
    Conditions conditions = gpu;
    conditions.shape = GENERATE(Shape::gpu, Shape::cpu);
    conditions.local_memory_bytes = conditions.shape == Shape::gpu ? 32768 : 262144;
    std::vector<Format> pictures;
    for (const FormatInfo& info : all_formats()) {
        if (info.family != Family::array) {
            pictures.push_back(info.format);
        }
    }
    std::string untuned;
    for (const Format from : pictures) {
        for (const Format to : pictures) {
            const FrameDesc source{from, 96, 16};
            const ResizeOptions options{.alpha = Alpha::straight};
            const std::string both =
                to_string(plan_resize({{to, 64, 12}, source}, options, conditions)) +
                to_string(plan_convert({{to, 96, 16}, source}, {}, conditions));
            if (both.find("general") != std::string::npos) {
                untuned += to_string(source) + " to " + std::string{to_string(to)} + '\n';
            }
        }
    }
    CHECK(untuned == "");
}

TEST_CASE("plan: a tuned shape is taken only where its preconditions hold") {
    const Shape shape = GENERATE(Shape::gpu, Shape::cpu);
    const auto chosen = [&](const Geometry& geometry, Alignment alignment,
                            std::size_t local_bytes = 32768) {
        const Plan plan = plan_resize(geometry, lanczos, {shape, alignment, local_bytes, 256});
        return plan.passes.back().program.shape;
    };
    const Geometry usual = from_4k(p010le, rgb24);
    CHECK(chosen(usual, {}) == shape);
    CHECK(chosen(usual, {true, true, false, ALIGNED_NOTHING}) == shape);
    CHECK(chosen(usual, {true, false, true, ALIGNED_NOTHING}) ==
          (shape == Shape::cpu ? shape : Shape::general));
    CHECK(chosen(usual, {false, true, true, ALIGNED_NOTHING}) == Shape::general);
    CHECK(chosen(usual, {}, 256) == Shape::general);
}

TEST_CASE("plan: no thumbnail falls off the tuned kernels") {
    const Conditions cpu{Shape::cpu, {}, 524288, 256};
    const Format format = GENERATE(nv12, rgb24, rgba64le);
    for (const int width : {512, 128, 32}) {
        const Geometry thumbnail{{format, width, 24}, {format, 8000, 600}};
        CHECK(to_string(plan_resize(thumbnail, {}, gpu)) == "resize_gpu: source -> destination");
        CHECK(to_string(plan_resize(thumbnail, {}, cpu)) == "resize_cpu: source -> destination");
    }
    CHECK(to_string(plan_resize({{format, 1, 1}, {format, 8000, 600}}, {}, cpu)) ==
          "resize_cpu: source -> destination");
}

TEST_CASE("plan: what gets far narrower and taller has its rows filtered first") {
    CHECK(to_string(plan_resize({{gray, 1, 32768}, {gray, 32768, 1}}, {}, gpu)) ==
          "resize_rows: source -> f32x1 1x1\n"
          "resize_general: f32x1 1x1 -> destination");
    CHECK(to_string(plan_resize({{gray, 32768, 1}, {gray, 1, 32768}}, {}, gpu)) ==
          "resize_gpu: source -> destination");
}

TEST_CASE("plan: large pictures at simple ratios get periods, one for each kind of job") {
    const auto periods = [](const Geometry& geometry, const ResizeOptions& options = lanczos) {
        const Words words = plan_resize(geometry, options, gpu).passes.at(0).program.tuning;
        wire::TileTuning tuning{};
        std::memcpy(&tuning, words.data(), std::span{words}.size_bytes());
        return tuning.period_count;
    };
    CHECK(periods(from_4k(yuv420p, yuv420p)) == 2);
    CHECK(periods(from_4k(nv12, rgb24, 1280, 720)) == 1);
    CHECK(periods({{rgba, 480, 270}, {rgba, 1920, 1080}}) == 1);
    CHECK(periods({{rgba, 1920, 1080}, {rgba, 1280, 720}}) == 1);
    CHECK(periods({{rgb24, 1920, 1080}, {rgb24, 1280, 720}}) == 0);
    CHECK(periods(from_4k(rgb24, rgb24, 2880, 1620)) == 1);
    CHECK(periods(from_4k(rgb24, rgb24, 2880, 1620), {Filter::bilinear, false}) == 0);
    CHECK(periods(from_4k(nv12, nv12, 2400, 1350)) == 0);
    CHECK(periods({{nv12, 320, 180}, {nv12, 640, 360}}) == 0);
    CHECK(periods(from_4k(nv12, nv12, 1000, 1000), {.crop = Rect{100, 0, 2000, 2000}}) == 0);
}

TEST_CASE("plan: matrix units leave simple ratios to periods only where taps are cheap") {
    Conditions with_units = gpu;
    with_units.has_matrix_units = true;
    const auto multiplies = [&](const Geometry& geometry, const ResizeOptions& options = {}) {
        return plan_resize(geometry, options, with_units).passes.at(0).kernel ==
               "resize_matrix_gpu";
    };
    CHECK(multiplies(from_4k(nv12, nv12, 2400, 1350)));
    CHECK_FALSE(multiplies(from_4k(nv12, nv12, 2560, 1440)));
    CHECK(multiplies(from_4k(nv12, nv12, 2560, 1440), lanczos));
    CHECK(multiplies(from_4k(p010le, p010le, 2560, 1440)));
    CHECK_FALSE(multiplies(from_4k(p010le, p010le, 1920, 1080)));
    CHECK_FALSE(multiplies({{rgb24, 3840, 2160}, {rgb24, 1920, 1080}}, lanczos));
}

TEST_CASE("taps: footprints stay in the crop, never go back, and sum to one") {
    const Sampler sampler{
        .filter = GENERATE(Filter::nearest, Filter::bicubic, Filter::lanczos, Filter::area),
        .edge = GENERATE(Edge::renormalize, Edge::mirror, Edge::clamp)};
    const int length = GENERATE(1, 2, 7, 100);
    const Taps taps = make_taps({3, length, GENERATE(1, 5, 33), {2, true}, {1, false}}, sampler);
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
