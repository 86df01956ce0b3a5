#include "plan/resize_shape.hpp"

#include "plan/defines.hpp"
#include "plan/stencil_shape.hpp"

#include <bit>

namespace clframe::detail {
namespace {

constexpr int smallest_span = 128;

bool is_fixed(const ResizePlan& plan) {
    return plan.head.arithmetic == wire::ARITHMETIC_FIXED;
}

int taps_per_word(const ResizePlan& plan) {
    return is_fixed(plan) ? 2 : 1;
}

std::size_t buffer_bytes(const ResizePlan& plan, int samples) {
    return to_size(samples) * sizeof(std::int32_t) / to_size(taps_per_word(plan));
}

/// At least 1.
int most_in_a_recipe(const ResizePlan& plan, int wire::Recipe::*count) {
    int most = 1;
    for (const wire::Recipe& recipe : recipes(plan.head.layout)) {
        most = std::max(most, recipe.*count);
    }
    return most;
}

bool tiles_fit(const ResizePlan& plan, const wire::Job& job, int tile_width, const Tiling& tiling) {
    const wire::Recipe& recipe = recipe_of(plan.head, job);
    for (int feed = 0; feed < recipe.feed_count; ++feed) {
        const wire::Axis& axis = job.feeds[feed].across;
        for (int left = 0; left < job.width; left += tile_width) {
            const int pixels = plan.first(axis, std::min(left + tile_width, job.width) - 1) -
                               plan.first(axis, left) + axis.words * taps_per_word(plan);
            if ((pixels + tiling.slack_pixels) * recipe.feed_steps[feed] + tiling.slack_samples >
                tiling.span) {
                return false;
            }
        }
    }
    return true;
}

/// The words of weights, if every axis has the same and they hold two taps at most; else 0.
int constant_words(const ResizePlan& plan) {
    if (plan.head.layout.tensor_step != 0) {
        return is_fixed(plan) ? 1 : 0; // The same for every box.
    }
    const int words = plan.head.jobs[0].feeds[0].down.words;
    for (const wire::Job& job : jobs(plan.head)) {
        for (const wire::Feed& feed : feeds(plan.head, job)) {
            if (feed.down.words != words || feed.across.words != words) {
                return 0;
            }
        }
    }
    return words * taps_per_word(plan) <= 2 ? words : 0;
}

std::string tile_defines(const ResizePlan& plan, const Tiling& tiling) {
    return layout_defines(plan) + define("RECIPES", plan.head.layout.recipe_count) +
           define("WORDS", constant_words(plan)) + define("TILE_ROWS", tiling.rows) +
           define("SPAN", tiling.span);
}

KernelChoice gpu_kernel(const ResizePlan& plan, const ShapeRequest& request) {
    // Smaller tiles let more work-groups share a compute unit, and hide each other's waits.
    constexpr std::size_t preferred_local_bytes = 16384;
    const int buffers = most_in_a_recipe(plan, &wire::Recipe::feed_count);
    Tiling tiling{.rows = 8,
                  .span = 512,
                  .slack_samples = 16,
                  .slack_pixels = 0,
                  .widest = 512,
                  .width_unit = 32,
                  .narrowest = 1};
    const auto local_bytes = [&] {
        return buffer_bytes(plan, buffers * tiling.rows * tiling.span);
    };
    if (local_bytes() > preferred_local_bytes) {
        tiling.rows /= 2;
    }
    while (local_bytes() >= request.local_memory_bytes && tiling.span >= smallest_span) {
        tiling.span /= 2;
    }
    const std::size_t group_size =
        std::bit_floor(std::min(request.max_group_size, std::size_t{64}));
    return {Shape::gpu,
            "resize_gpu.cl",
            "resize_gpu",
            tile_defines(plan, tiling) + define("GROUP_SIZE", static_cast<int>(group_size)) +
                define("ALIGNED", request.alignment >= Alignment::source_chunks ? 1 : 0),
            group_size,
            tiling};
}

KernelChoice cpu_kernel(const ResizePlan& plan, const ShapeRequest& request) {
    const int buffers = most_in_a_recipe(plan, &wire::Recipe::input_count);
    const int rows_together = buffers > 2 ? 2 : 4;
    const int run_blocks = 16;
    const int step_samples = 32;
    Tiling tiling{.rows = 32,
                  .span = 4096,
                  .slack_samples = 0,
                  .slack_pixels = 2 * step_samples,
                  .widest = max_side,
                  .width_unit = wire::BLOCK,
                  .narrowest = wire::BLOCK};
    const auto local_bytes = [&] {
        return buffer_bytes(plan,
                            (buffers * rows_together + 1) * (tiling.span + 3 * step_samples)) +
               to_size(buffers * rows_together * run_blocks * wire::BLOCK) * sizeof(float);
    };
    while (local_bytes() >= request.local_memory_bytes && tiling.span >= smallest_span) {
        tiling.span /= 2;
    }
    return {Shape::cpu,
            "resize_cpu.cl",
            "resize_cpu",
            tile_defines(plan, tiling) + define("ROWS", rows_together) +
                define("RUN_BLOCKS", run_blocks),
            1,
            tiling};
}

} // namespace

std::string layout_defines(const ResizePlan& plan) {
    return define("LAYOUT", initialiser(plan.head.layout)) +
           define("SOURCE_BYTES", plan.head.layout.source.bytes) +
           define("FIXED", is_fixed(plan) ? 1 : 0) +
           define("FEEDS", most_in_a_recipe(plan, &wire::Recipe::feed_count)) +
           define("INPUTS", most_in_a_recipe(plan, &wire::Recipe::input_count)) +
           define("OUTPUTS", most_in_a_recipe(plan, &wire::Recipe::output_count));
}

std::size_t cut_tiles(ResizePlan& plan, const Tiling& tiling) {
    if (tiling.span < smallest_span || plan.head.arithmetic == wire::ARITHMETIC_COMPENSATED) {
        return 0;
    }
    int tiles = 0;
    for (wire::Job& job : std::span{plan.head.jobs}.first(to_size(plan.head.job_count))) {
        int width = std::min(tiling.widest, round_up(job.width, tiling.width_unit));
        while (!tiles_fit(plan, job, width, tiling)) {
            width = width > tiling.width_unit ? width - tiling.width_unit : width / 2;
            if (width < tiling.narrowest) {
                return 0;
            }
        }
        job.tile_width = width;
        job.tiles_across = divide_up(job.width, width);
        tiles += job.tiles_across * divide_up(job.height, tiling.rows);
        job.tiles_end = tiles;
    }
    plan.head.content_tiles = tiles;
    return to_size(tiles +
                   (has_border(plan.head) ? divide_up(plan.head.border.height, tiling.rows) : 0));
}

KernelChoice choose_kernel(ResizePlan& plan, const ShapeRequest& request) {
    const Alignment needed = request.shape == Shape::gpu ? Alignment::words : Alignment::samples;
    if (request.shape != Shape::general && request.alignment >= needed) {
        if (std::optional<KernelChoice> stencil = stencil_kernel(plan, request)) {
            return *stencil;
        }
        KernelChoice tuned =
            request.shape == Shape::gpu ? gpu_kernel(plan, request) : cpu_kernel(plan, request);
        tuned.tiles = cut_tiles(plan, tuned.tiling);
        if (tuned.tiles != 0) {
            return tuned;
        }
    }
    return {Shape::general, "resize.cl", "resize_general", "",
            std::min(request.max_group_size, std::size_t{64})};
}

} // namespace clframe::detail
