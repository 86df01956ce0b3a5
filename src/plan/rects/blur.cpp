#include "plan/rects/blur.hpp"

#include "plan/rects/rects.hpp"
#include "plan/resample/filters.hpp"
#include "plan/rows/bit_fields.hpp"
#include "util/text.hpp"

#include <bit>
#include <numeric>

#include <utility>

namespace clframe::detail {
namespace {

constexpr EntryPoint entry{"blur.cl", "blur_general", "blur_gpu", "blur_cpu"};

/// The intermediate frame is a flat array of floats, described as rows of `turned_row`. At its
/// least it is the 16 MiB of working memory that every stream has, so that most lists share one
/// plan.
constexpr std::size_t turned_row = max_side;
constexpr std::size_t least_turned_rows = 128;

/// A rectangle's region in each raster. The caller numbers their tiles and places them in memory.
std::vector<wire::BlurRegion> regions_of(const Rect& rect, const wire::Rasters& rasters) {
    std::vector<wire::BlurRegion> regions;
    for (int index = 0; index < rasters.count; ++index) {
        const wire::Raster& raster = rasters.rasters[index];
        const Rect own =
            cells_over(rect, {.cell_width = raster.cell_width, .cell_height = raster.cell_height});
        regions.push_back(
            {index, own.x, own.y, own.width, own.height, 0, 0, round_up(own.height, 16)});
    }
    return regions;
}

std::size_t floats_of(const wire::BlurRegion& region, const wire::Rasters& rasters) {
    return to_size(region.width * rasters.rasters[region.raster].step) *
           to_size(region.turned_pitch);
}

/// Appends the weights, with their zeros, and then for each the sum of those before it.
wire::BlurAxis append_axis(Words& words, const std::vector<double>& half) {
    const wire::BlurAxis axis{static_cast<int>(half.size()) - 1, static_cast<int>(words.size())};
    const int reach = axis.radius + wire::BLUR_RUN - 1;
    Words sums;
    double sum = 0;
    for (int tap = -reach; tap <= reach; ++tap) {
        const double weight = std::abs(tap) <= axis.radius ? half[to_size(std::abs(tap))] : 0;
        words.push_back(std::bit_cast<std::int32_t>(static_cast<float>(weight)));
        sums.push_back(std::bit_cast<std::int32_t>(static_cast<float>(sum)));
        sum += weight;
    }
    words.insert(words.end(), sums.begin(), sums.end());
    return axis;
}

bool weighs_colors(const FormatInfo& info, const BlurOptions& options) {
    return options.alpha == Alpha::straight && has_alpha(info);
}

SharedWords blur_tables(const BlurOptions& options, const FormatInfo& info) {
    const wire::Rasters rasters = rasters_of(info);
    wire::Blurring head{static_cast<int>(options.edge),
                        weighs_colors(info, options) ? components(info).back().offset : -1,
                        {},
                        {}};
    const Sampler sampler = sampler_of(options);
    Words words = words_of(head);
    for (int index = 0; index < rasters.count; ++index) {
        const wire::Raster& raster = rasters.rasters[index];
        head.across[index] = append_axis(words, blur_weights(sampler, raster.cell_width));
        head.down[index] = append_axis(words, blur_weights(sampler, raster.cell_height));
    }
    std::memcpy(words.data(), &head, sizeof head);
    return std::make_shared<const Words>(std::move(words));
}

} // namespace

bool suits_blur_kernel(const FrameDesc& frame, const BlurOptions& options) {
    const FormatInfo& info = format_info(frame.format);
    return !is_interlaced(frame.scan) && !(weighs_colors(info, options) && info.plane_count > 1);
}

BlurItems blur_items(std::span<const Rect> rects, const FrameDesc& frame) {
    const wire::Rasters rasters = rasters_of(format_info(unpacked(frame).format));
    std::vector<std::vector<wire::BlurRegion>> regions;
    std::vector<std::size_t> floats;
    std::vector<Rect> touched;
    std::size_t room = least_turned_rows * turned_row;
    for (std::size_t index = 0; index < rects.size(); ++index) {
        const Rect rect = visible_part(rects[index], index, frame);
        if (rect.width == 0) {
            continue;
        }
        touched.push_back(on_whole_cells(rect, frame));
        std::size_t& own = floats.emplace_back();
        for (const wire::BlurRegion& region : regions.emplace_back(regions_of(rect, rasters))) {
            own += floats_of(region, rasters);
        }
        if (own > turned_row * max_side) {
            refuse("rectangle ", index, " has over 2^30 samples; blur() takes a frame of any size");
        }
        room = std::max(room, std::bit_ceil(own));
    }

    const std::vector<int> rounds = rounds_of(touched);
    std::vector<std::size_t> order(touched.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t index) { return rounds[index]; });
    BlurItems items{{}, static_cast<int>(room / turned_row)};
    int round = -1;
    std::size_t used = 0;
    for (const std::size_t index : order) {
        if (std::exchange(round, rounds[index]) != rounds[index] || used + floats[index] > room) {
            items.details.push_back({.words = {0}, .extent = {0, 1}});
            used = 0;
        }
        Details& details = items.details.back();
        for (wire::BlurRegion region : regions[index]) {
            details.extent[0] += divide_up(region.width, int{wire::BLUR_TILE}) *
                                 divide_up(region.height, int{wire::BLUR_TILE});
            region.tiles_end = details.extent[0];
            region.turned_at = static_cast<wire::uint>(used);
            used += floats_of(region, rasters);
            append_words(details.words, region);
            ++details.words[0];
        }
    }
    return items;
}

Plan plan_blur_rects(const Geometry& geometry, const BlurOptions& options, int turned_rows,
                     const Conditions& conditions) {
    return without_bit_fields(geometry, conditions, [&](const Geometry& planar) {
        Plan plan;
        const int turned =
            plan.add_intermediate({Format::f32x1, static_cast<int>(turned_row), turned_rows});
        Pass pass = rasters_pass(entry, planar.destination, conditions);
        pass.tables = blur_tables(options, format_info(planar.destination.format));
        plan.passes = {pass, pass};
        plan.passes[0].kernel = "blur_columns";
        plan.passes[0].frames = from_to(destination_frame, turned);
        plan.passes[1].frames = from_to(turned, destination_frame);
        return plan;
    });
}

} // namespace clframe::detail
