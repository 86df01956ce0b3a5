#include "plan/resample/box_blur.hpp"

#include "cl/wire/box_blur.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace clframe::detail {
namespace {

constexpr EntryPoint entry{"box_blur.cl", "box_general", "box_gpu", "box_cpu"};

/// A smaller box has so few taps that a GPU weighs them in less time.
constexpr int least_box = 12;

/// The most memory that the general kernels use for the sums of columns.
constexpr int most_strip_samples = 4 << 20;

/// For samples that lie `cell` pixels apart.
wire::BoxSide side_of(int box, int cell, int pixels) {
    // Lengths are in half pixels, so a sample is 2 * cell long and the box reaches `box` each way.
    const int radius = (box + cell - 1) / (2 * cell);
    const int outer = box + cell - 2 * cell * radius;
    const int unit = std::gcd(outer, 2 * cell);
    return {divide_up(pixels, cell), radius, {outer / unit, (2 * cell - outer) / unit}, 0};
}

/// The sum of the weights around a pixel, if the samples outside the plane are dropped or not.
int total_weight(const wire::BoxSide& side, int pixel, bool drops) {
    const auto count = [&](int radius) {
        return drops ? std::min(pixel + radius, side.length - 1) - std::max(pixel - radius, 0) + 1
                     : 2 * radius + 1;
    };
    return side.weights[0] * count(side.radius) + side.weights[1] * count(side.radius - 1);
}

/// Appends the side's scales, for `step` samples a pixel, and room to read them in whole vectors.
void append_scales(Words& tables, wire::BoxSide& side, int step, int shift, Edge edge) {
    side.scales_at = static_cast<int>(tables.size());
    for (int pixel = 0; pixel < side.length; ++pixel) {
        const double total = total_weight(side, pixel, edge == Edge::renormalize);
        tables.insert(tables.end(), to_size(step),
                      std::bit_cast<std::int32_t>(static_cast<float>((1 << shift) / total)));
    }
    tables.resize(round_up(tables.size(), std::size_t{16}));
}

/// The samples that a tile reads before its first output, and after its last.
std::pair<int, int> margins_of(const wire::BoxSide& across, int step) {
    return {round_up((across.radius + 1) * step, int{wire::TILE_UNIT}), across.radius * step};
}

/// The samples of a row that a tile of that pass can read.
int capacity_of(const Pass& pass) {
    return pass.program.shape == Shape::gpu ? static_cast<int>(pass.group_size) * wire::RUN_SAMPLES
                                            : int{wire::TILE_SAMPLES};
}

/// A launch of the tuned shape, or else of the general one. It has no groups yet.
Pass model_pass(const wire::BoxSide& across, int step, const Conditions& conditions) {
    // A GPU's group is no larger than a row needs, so that more groups fit a compute unit.
    const auto [before, after] = margins_of(across, step);
    const int samples = std::min(before + across.length * step + after, int{wire::TILE_SAMPLES});
    const std::size_t items = samples > wire::TILE_SAMPLES / 2 ? 256 : 128;
    const Shape shape = conditions.shape_for_words();
    Pass pass = grouped_pass({entry, shape, SAMPLER_DIRECT}, items, conditions);
    // After a tile's totals come the GPU's partial ones, or the room for a CPU's last vector.
    pass.program.local_bytes =
        4 * (capacity_of(pass) + std::max(2 * pass.program.group_size * step, 16));
    pass.program.alignment = conditions.source_alignment(shape);
    const bool fits =
        to_size(pass.program.local_bytes) < conditions.local_memory_bytes &&
        capacity_of(pass) >= std::min(samples, 2 * (before + after) + wire::TILE_UNIT);
    return fits && shape != Shape::general
               ? pass
               : grouped_pass({entry, Shape::general, SAMPLER_DIRECT}, 64, conditions);
}

wire::BoxPlane plan_plane(const wire::BoxSide& down, const wire::BoxSide& across,
                          const wire::BoxFormats& formats, Edge edge, const Pass& pass) {
    const auto heaviest = [edge](const wire::BoxSide& side) {
        return static_cast<std::uint64_t>(
            total_weight(side, side.length / 2, edge == Edge::renormalize));
    };
    const std::uint64_t most = heaviest(down) * heaviest(across) << to_size(formats.coding.bits);
    const auto [before, after] = margins_of(across, formats.step);
    const int samples = across.length * formats.step;
    const int room = capacity_of(pass) - before - after;
    const int tiles_across =
        samples <= room ? 1 : divide_up(samples, room - room % wire::TILE_UNIT);
    // A tile starts by adding up a whole box of rows, which is cheap beside making a row. A GPU
    // needs many tiles to be kept busy.
    const int tile_height = pass.program.shape == Shape::gpu
                                ? std::max(std::clamp(down.radius, 8, 20), down.radius / 4)
                                : std::max(32, down.radius);
    return {down,
            across,
            static_cast<int>(edge),
            std::max(static_cast<int>(std::bit_width(most)) - 31, 0),
            before,
            round_up(divide_up(samples, tiles_across), int{wire::TILE_UNIT}),
            tile_height,
            tiles_across};
}

void add_general_passes(Plan& plan, Pass pass, int number, const wire::BoxPlane& plane, int step) {
    const int samples = plane.across.length * step;
    const int strip_rows = std::min(most_strip_samples / samples, plane.down.length);
    const Format format = std::array{Format::s32x1, Format::s32x2, Format::s32x3, Format::s32x4}.at(
        to_size(step - 1));
    const int sums = plan.add_intermediate({format, plane.across.length, strip_rows});
    pass.groups = divide_up(to_size(samples), pass.group_size);
    for (int top = 0; top < plane.down.length; top += strip_rows) {
        pass.layers = to_size(std::min(strip_rows, plane.down.length - top));
        pass.arguments = {words_of(wire::BoxLaunch{number, top})};
        pass.frames = from_to(source_frame, sums);
        plan.passes.emplace_back(pass).kernel = "box_columns";
        plan.passes.emplace_back(pass).frames = from_to(sums, destination_frame);
    }
}

} // namespace

bool blurs_by_sums(const FrameDesc& desc, const BlurOptions& options) {
    const FormatInfo& info = format_info(desc.format);
    return options.box >= least_box && coding(info).kind == wire::KIND_UNSIGNED &&
           !(has_alpha(info) && options.alpha == Alpha::straight) && !is_interlaced(desc.scan) &&
           !is_packed_422(info) && !padding_offset(info);
}

Plan plan_box_blur(const FrameDesc& desc, const BlurOptions& options,
                   const Conditions& conditions) {
    const FormatInfo& info = format_info(desc.format);
    // The passes share these, and the scales are appended as each plane is planned.
    const auto tables = std::make_shared<Words>(wire::MAX_PLANES * sizeof(wire::BoxPlane) / 4);
    Plan plan;
    for (int number = 0; number < info.plane_count; ++number) {
        const Component& component =
            *std::ranges::find(components(info), number, &Component::plane);
        const wire::BoxFormats formats{coding(info), component.step};
        const wire::BoxSide down = side_of(options.box, component.cell_height, desc.height);
        const wire::BoxSide across = side_of(options.box, component.cell_width, desc.width);
        Pass pass = model_pass(across, formats.step, conditions);
        pass.program.formats = words_of(formats);
        pass.tables = tables;

        wire::BoxPlane plane = plan_plane(down, across, formats, options.edge, pass);
        append_scales(*tables, plane.down, 1, plane.shift, options.edge);
        append_scales(*tables, plane.across, component.step, 0, options.edge);
        std::memcpy(tables->data() + to_size(number) * sizeof plane / 4, &plane, sizeof plane);

        pass.groups = to_size(plane.tiles_across * divide_up(plane.down.length, plane.tile_height));
        pass.arguments = {words_of(wire::BoxLaunch{number, 0})};
        if (pass.program.shape == Shape::general) {
            add_general_passes(plan, pass, number, plane, component.step);
        } else if (number != 0 && plan.passes.back().program == pass.program) {
            plan.passes.back().groups = std::max(plan.passes.back().groups, pass.groups);
            ++plan.passes.back().layers;
        } else {
            plan.passes.push_back(std::move(pass));
        }
    }
    return plan;
}

} // namespace clframe::detail
