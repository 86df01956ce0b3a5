// Writes a sample of the programs that the planner makes into a directory, for
// tools/checks/kernels. Each file has the macros, an #include of the entry point, and the epilogue.
// It needs no device.

#include "launch/item_table.hpp"
#include "plan/convert.hpp"
#include "plan/rects/blur.hpp"
#include "plan/rects/draw.hpp"
#include "plan/rects/overlay.hpp"
#include "plan/resample/resize.hpp"
#include "plan/resample/tensor.hpp"
#include "plan/rows/deinterlace.hpp"
#include "plan/rows/moves.hpp"
#include "plan/rows/patterns.hpp"
#include "plan/rows/transform.hpp"
#include "plan/warp.hpp"

#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>

namespace {

using namespace clframe;
using namespace clframe::detail;
using enum Format;

Geometry between(Format from, Format to, int width = 640, int height = 480) {
    return {{to, width, height}, {from, 640, 480}};
}

/// Between them these reach every file of cl/, and both sides of each of its `#if`.
std::vector<Plan> sample_plans(const Conditions& conditions) {
    constexpr ResizeOptions quick{.filter = Filter::bilinear, .antialias = false};
    Geometry masked = between(nv12, nv12);
    masked.second = masked.source;
    masked.mask = masked.source.with_format(gray);
    Geometry boxes = between(nv12, f32x1);
    boxes.any_box = true;
    Geometry hdr = between(p010le, nv12);
    hdr.source.transfer = Transfer::pq;
    hdr.destination.transfer = Transfer::hlg;
    Geometry mapped = between(nv12, nv12);
    mapped.second = mapped.source.with_format(f32x2);
    Geometry fields = between(nv12, nv12);
    fields.second = fields.mask = fields.source;
    return {plan_convert(hdr, {.light = {.map = true, .dither = true}}, conditions),
            plan_resize(between(nv12, nv12, 960, 720), {}, conditions),
            plan_resize({{gray, 1, 900}, {gray, 900, 1}}, {}, conditions),
            plan_resize(between(rgba, rgba, 400, 300), {.alpha = Alpha::straight}, conditions),
            plan_resize(between(nv12, nv12, 320, 240), quick, conditions),
            plan_tensor(boxes, {224, 224}, {quick.filter, false}, conditions),
            plan_convert(between(v210, rgb24), {}, conditions),
            plan_convert(between(nv12, yuv420p), {}, conditions),
            plan_move(between(rgb24, rgb24), {.across = wire::ORDER_REVERSED}, conditions),
            plan_move(between(nv12, nv12, 480, 640), {wire::ORDER_REVERSED, 0, true}, conditions),
            plan_warp(between(nv12, nv12), {}, conditions),
            plan_warp(mapped, {}, conditions),
            plan_blur_rects(between(nv12, nv12), {.sigma = 2}, 1, conditions),
            plan_draw(between(nv12, nv12), conditions),
            plan_overlay(between(rgba, nv12), conditions),
            plan_deinterlace(fields, {}, conditions),
            plan_deinterlace(between(p010le, p010le), {}, conditions),
            plan_invert(between(nv12, nv12), conditions),
            plan_fill(between(nv12, nv12), {}, conditions),
            plan_transform(masked, {{"a + b", {}}, {}}, conditions)};
}

std::vector<Program> programs_of(const Plan& plan) {
    std::vector<Program> programs;
    for (const Pass& pass : plan.passes) {
        programs.push_back(pass.program);
        if (pass.boxes) {
            programs.push_back(pass.boxes->program);
        }
    }
    return programs;
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 2) {
        throw std::runtime_error{"give a directory"};
    }
    constexpr std::array list_lengths{0, short_list, long_list};
    std::set<std::string> seen;
    for (const Shape shape : {Shape::general, Shape::gpu, Shape::cpu}) {
        for (const Plan& plan : sample_plans({shape, {}, 32768, 256})) {
            for (const Program& program : programs_of(plan)) {
                if (!seen.insert(std::string{program.file} + program.macros(0)).second) {
                    continue;
                }
                const std::string name =
                    std::string{program.kernel} + '-' + std::to_string(seen.size()) + ".cl";
                std::ofstream file{std::filesystem::path{argv[1]} / name};
                file.exceptions(std::ios::failbit | std::ios::badbit);
                const int length = list_lengths[seen.size() % list_lengths.size()];
                // Details lie in a list of items.
                file << program.macros(plan.passes.back().takes_details
                                           ? std::max(length, short_list)
                                           : length)
                     << "#include \"" << program.file << "\"\n"
                     << program.epilogue << std::flush;
            }
        }
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << "clframe-programs: " << error.what() << '\n';
    return 1;
}
