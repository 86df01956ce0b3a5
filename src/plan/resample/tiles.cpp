#include "plan/resample/tiles.hpp"

#include <algorithm>
#include <bit>

namespace clframe::detail {
namespace {

constexpr int smallest_span = 128;

/// What a shape asks of its tiles.
struct Tiling {
    wire::TileTuning tuning{};
    int slack_samples = 0; ///< Of the span, lost to rounding the tile's origin down.
    int slack_pixels = 0;  ///< The same, for a kernel that rounds pixels.
    int widest = 0;
    int width_unit = 0; ///< Widths are multiples of this, or else halves of it down to `narrowest`.
    int narrowest = 0;
    std::size_t group_size = 1;
    std::size_t local_bytes = 0;
};

int taps_per_word(const Resampling& resampling) {
    return resampling.is_fixed() ? 2 : 1;
}

std::size_t buffer_bytes(const Resampling& resampling, int samples) {
    return to_size(samples) * sizeof(std::int32_t) / to_size(taps_per_word(resampling));
}

/// The words of weights, if every axis has the same and they hold two taps at most; else 0.
int constant_words(const Resampling& resampling) {
    if (!resampling.has_two_taps || resampling.is_fixed()) {
        return resampling.has_two_taps ? 1 : 0;
    }
    const int words = resampling.head.jobs[0].feeds[0].down.words;
    for (const wire::Job& job : jobs(resampling.head)) {
        for (const wire::Feed& feed : feeds(resampling.head, job)) {
            if (feed.down.words != words || feed.across.words != words) {
                return 0;
            }
        }
    }
    return resampling.is_of_a_box ? 0 : words;
}

/// Halves the span until `bytes` of it fit the device.
template <typename Bytes>
void fit_local_memory(Tiling& tiling, const Conditions& conditions, const Bytes& bytes) {
    while (bytes() >= conditions.local_memory_bytes && tiling.tuning.span >= smallest_span) {
        tiling.tuning.span /= 2;
    }
    tiling.local_bytes = bytes();
}

Tiling gpu_tiling(const Resampling& resampling, const Conditions& conditions) {
    // Smaller tiles let more work-groups share a compute unit, and hide each other's waits.
    constexpr std::size_t preferred_local_bytes = 16384;
    Tiling tiling{
        .tuning{.rows = wire::MOST_TILE_ROWS, .span = 512, .words = 0, .rows_together = 0},
        .slack_samples = 16,
        .widest = 512,
        .width_unit = 32,
        .narrowest = 1,
        .group_size = std::bit_floor(std::min(conditions.max_group_size, std::size_t{64}))};
    wire::TileTuning& tuning = tiling.tuning;
    const auto bytes = [&] {
        return buffer_bytes(resampling,
                            resampling.head.formats.most_feeds * tuning.rows * tuning.span);
    };
    if (bytes() > preferred_local_bytes) {
        tuning.rows /= 2;
    }
    fit_local_memory(tiling, conditions, bytes);
    return tiling;
}

Tiling cpu_tiling(const Resampling& resampling, const Conditions& conditions) {
    constexpr int step_samples = 32;
    const int inputs = resampling.head.formats.most_inputs;
    const int together = inputs > 2 ? 2 : wire::MOST_ROWS_TOGETHER;
    Tiling tiling{.tuning{.rows = 32, .span = 4096, .words = 0, .rows_together = together},
                  .slack_pixels = 2 * step_samples,
                  .widest = max_side,
                  .width_unit = wire::BLOCK,
                  .narrowest = wire::BLOCK};
    fit_local_memory(tiling, conditions, [&] {
        return buffer_bytes(resampling,
                            (inputs * together + 1) * (tiling.tuning.span + wire::BUFFER_SLACK)) +
               to_size(inputs * together * wire::RUN_BLOCKS * wire::BLOCK) * sizeof(float);
    });
    return tiling;
}

bool tiles_fit(const Resampling& resampling, std::size_t index, int tile_width,
               const Tiling& tiling) {
    const wire::Job& job = resampling.head.jobs[index];
    const wire::Recipe& recipe = recipe_of(resampling.head, job);
    for (int feed = 0; feed < recipe.feed_count; ++feed) {
        const std::vector<int>& firsts = resampling.taps[index].feeds[to_size(feed)].across->firsts;
        const int reach = job.feeds[feed].across.words * taps_per_word(resampling);
        for (int left = 0; left < job.width; left += tile_width) {
            const int last = std::min(left + tile_width, job.width) - 1;
            const int pixels = firsts[to_size(last)] - firsts[to_size(left)] + reach;
            if ((pixels + tiling.slack_pixels) * recipe.feed_steps[feed] + tiling.slack_samples >
                tiling.tuning.span) {
                return false;
            }
        }
    }
    return true;
}

/// Gives each job the widest tiles that fit. Returns their number with the strips of the border, or
/// 0 if some job has none that fit.
int cut_tiles(Resampling& resampling, const Tiling& tiling) {
    int tiles = 0;
    for (std::size_t index = 0; index < wire::MAX_JOBS; ++index) {
        wire::Job& job = resampling.head.jobs[index];
        if (index < resampling.taps.size()) {
            int width = std::min(tiling.widest, round_up(job.width, tiling.width_unit));
            while (!tiles_fit(resampling, index, width, tiling)) {
                width = width > tiling.width_unit ? width - tiling.width_unit : width / 2;
                if (width < tiling.narrowest) {
                    return 0;
                }
            }
            const int across = divide_up(job.width, width);
            job.tiles = {width, across, across * divide_up(job.height, tiling.tuning.rows), 0};
            const bool has_border =
                job.canvas.width != job.width || job.canvas.height != job.height;
            tiles += job.tiles.content +
                     (has_border ? divide_up(job.canvas.height, tiling.tuning.rows) : 0);
        }
        job.tiles.end = tiles;
    }
    return tiles;
}

} // namespace

std::optional<Pass> tiles_pass(const EntryPoint& entry, Resampling& resampling,
                               const Conditions& conditions) {
    const bool on_gpu = conditions.shape == Shape::gpu;
    Tiling tiling = (on_gpu ? gpu_tiling : cpu_tiling)(resampling, conditions);
    tiling.tuning.words = constant_words(resampling);
    const int tiles = tiling.tuning.span < smallest_span ? 0 : cut_tiles(resampling, tiling);
    if (tiles == 0) {
        return std::nullopt;
    }
    Program program{entry, conditions.shape, SAMPLER_TAPS};
    program.alignment =
        on_gpu ? std::min(conditions.alignment.rows, ALIGNED_SOURCES) : ALIGNED_NOTHING;
    program.tuning = words_of(tiling.tuning);
    program.local_bytes = static_cast<int>(tiling.local_bytes);
    return Pass{std::move(program), tiling.group_size, to_size(tiles)};
}

} // namespace clframe::detail
