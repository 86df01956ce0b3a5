#include "plan/stencil_shape.hpp"

#include "plan/defines.hpp"
#include "plan/stencils.hpp"

#include <bit>

namespace clframe::detail {
namespace {

/// Calls `visit(job, feed, stride_bytes)` for each feed of each job.
template <typename Visit>
void for_each_feed(const wire::Layout& layout, const wire::Stencils& stencils, const Visit& visit) {
    for (const wire::StencilJob& job :
         std::span{stencils.jobs}.first(to_size(stencils.job_count))) {
        const wire::Recipe& recipe = layout.recipes[job.recipe];
        for (int i = 0; i < recipe.feed_count; ++i) {
            visit(job, job.feeds[i], recipe.feed_steps[i] * layout.source.bytes);
        }
    }
}

std::string stencil_defines(const ResizePlan& plan, const wire::Stencils& stencils) {
    int taps_down = 1;
    int taps_across = 1;
    for_each_feed(plan.head.layout, stencils, [&](auto& /*job*/, auto& feed, int /*stride*/) {
        taps_down = std::max(taps_down, feed.down.taps);
        taps_across = std::max(taps_across, feed.across.taps);
    });
    return layout_defines(plan) + define("STENCILS", initialiser(stencils)) +
           define("JOBS", stencils.job_count) + define("TAPS_DOWN", taps_down) +
           define("TAPS_ACROSS", taps_across);
}

/// The bytes of each source and destination row that fall to a cell of this width.
std::vector<int> cell_shares(const wire::Layout& layout, const wire::Stencils& stencils,
                             int width) {
    std::vector<int> shares;
    for_each_feed(layout, stencils, [&](auto& job, auto& feed, int stride) {
        shares.push_back(width / job.pixels_across / feed.across.phases * feed.across.advance *
                         stride);
    });
    for (const wire::StencilJob& job :
         std::span{stencils.jobs}.first(to_size(stencils.job_count))) {
        for (const wire::Output& output : outputs(layout.recipes[job.recipe])) {
            shares.push_back(width / job.pixels_across * output.step * layout.destination.bytes);
        }
    }
    return shares;
}

/// Neighbouring work-items should touch neighbouring chunks, so the widest share is kept small.
int cell_width(const wire::Layout& layout, const wire::Stencils& stencils) {
    for (int width = 4;; width *= 2) {
        const std::vector<int> shares = cell_shares(layout, stencils, width);
        if (std::ranges::max(shares) >= 16 &&
            std::ranges::all_of(shares, [](int bytes) { return bytes % 4 == 0; })) {
            return width;
        }
    }
}

/// All that a cell writes; 0 if each of its rows is one aligned access.
int staged_words(const wire::Layout& layout, const wire::Stencils& stencils, int width, int height,
                 bool aligned) {
    int samples = 0;
    bool direct = aligned;
    for (const wire::StencilJob& job :
         std::span{stencils.jobs}.first(to_size(stencils.job_count))) {
        for (const wire::Output& output : outputs(layout.recipes[job.recipe])) {
            samples += width / job.pixels_across * height / job.pixels_down;
            direct = direct &&
                     16 % (width / job.pixels_across * output.step * layout.destination.bytes) == 0;
        }
    }
    return direct ? 0 : samples * layout.destination.bytes / 4;
}

std::optional<KernelChoice> gpu_kernel(const ResizePlan& plan, StencilPlan found,
                                       const ShapeRequest& request) {
    const wire::Layout& layout = plan.head.layout;
    const int width = cell_width(layout, found.stencils);
    const int height = 2 * wire::MOST_PHASES; // A whole period of halved chroma.
    int window_rows = 1;
    int window_bytes = 0;
    for_each_feed(layout, found.stencils, [&](auto& job, auto& feed, int stride) {
        const auto extent = [](const wire::StencilAxis& axis, int outputs) {
            return first_tap(axis, outputs - 1) + axis.taps - axis.firsts[0];
        };
        window_rows = std::max(window_rows, extent(feed.down, height / job.pixels_down));
        window_bytes =
            std::max(window_bytes, extent(feed.across, width / job.pixels_across) * stride);
    });

    wire::StencilLaunch& launch = found.launch;
    wire::Region& cells = launch.cells = {0, 0, max_side, max_side};
    for (int job = 0; job < plan.head.job_count; ++job) {
        const int across = width / found.stencils.jobs[job].pixels_across;
        const int down = height / found.stencils.jobs[job].pixels_down;
        const wire::Region& inside = launch.interiors[job];
        cells = {std::max(cells.left, divide_up(inside.left, across)),
                 std::max(cells.top, divide_up(inside.top, down)),
                 std::min(cells.right, inside.right / across),
                 std::min(cells.bottom, inside.bottom / down)};
    }
    if (cells.left >= cells.right || cells.top >= cells.bottom) {
        return std::nullopt;
    }
    const int cell_count = (cells.right - cells.left) * (cells.bottom - cells.top);
    int edge_outputs = 0;
    for (int job = 0; job < plan.head.job_count; ++job) {
        const int across = width / found.stencils.jobs[job].pixels_across;
        const int down = height / found.stencils.jobs[job].pixels_down;
        launch.interiors[job] = {cells.left * across, cells.top * down, cells.right * across,
                                 cells.bottom * down};
        edge_outputs +=
            plan.head.jobs[job].width * plan.head.jobs[job].height - cell_count * across * down;
    }
    const std::size_t group_size =
        std::bit_floor(std::min(request.max_group_size, std::size_t{128}));
    const bool aligned = request.alignment == Alignment::chunks;
    const int staged = staged_words(layout, found.stencils, width, height, aligned);
    if (group_size < wire::SEGMENT ||
        (group_size * to_size(staged) + 4) * 4 >= request.local_memory_bytes) {
        return std::nullopt;
    }
    launch.edge_groups = divide_up(edge_outputs, static_cast<int>(group_size));
    const int items = round_up(cells.right - cells.left, staged != 0 ? wire::SEGMENT : 1) *
                      (cells.bottom - cells.top);
    // A window is widened to whole pieces at both ends.
    const int window_words = round_up(window_bytes, 16) / 4 + 4;
    return KernelChoice{Shape::gpu,
                        "stencil_gpu.cl",
                        "stencil_gpu",
                        stencil_defines(plan, found.stencils) + define("CELL_WIDTH", width) +
                            define("CELL_HEIGHT", height) + define("WINDOW_ROWS", window_rows) +
                            define("WINDOW_WORDS", window_words) + define("STAGED_WORDS", staged) +
                            define("GROUP_SIZE", static_cast<int>(group_size)) +
                            define("ALIGNED", aligned ? 1 : 0),
                        group_size,
                        {},
                        to_size(launch.edge_groups) + divide_up(to_size(items), group_size),
                        launch};
}

std::optional<KernelChoice> cpu_kernel(const ResizePlan& plan, StencilPlan found) {
    for (wire::Region& inside :
         std::span{found.launch.interiors}.first(to_size(plan.head.job_count))) {
        // A run starts with the first phase.
        inside.left = round_up(inside.left, int{wire::MOST_PHASES});
        inside.right -= inside.right % wire::MOST_PHASES;
        if (inside.right - inside.left < wire::STENCIL_RUN) {
            return std::nullopt;
        }
    }
    found.launch.band_rows = 32;
    return KernelChoice{Shape::cpu,
                        "stencil_cpu.cl",
                        "stencil_cpu",
                        stencil_defines(plan, found.stencils),
                        1,
                        {},
                        to_size(divide_up(plan.head.jobs[0].height, found.launch.band_rows)),
                        found.launch};
}

} // namespace

std::optional<KernelChoice> stencil_kernel(const ResizePlan& plan, const ShapeRequest& request) {
    const std::optional<StencilPlan> found = find_stencils(plan);
    if (!found) {
        return std::nullopt;
    }
    return request.shape == Shape::gpu ? gpu_kernel(plan, *found, request)
                                       : cpu_kernel(plan, *found);
}

} // namespace clframe::detail
