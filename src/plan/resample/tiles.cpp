#include "plan/resample/tiles.hpp"

#include "cl/wire/boxes.h"
#include "plan/resample/periods.hpp"

#include <algorithm>

namespace clframe::detail {
namespace {

constexpr int smallest_span = 128;

/// What a shape asks of its tiles.
struct Tiling {
    wire::TileTuning tuning{};
    int slack = 0; ///< The part of the span that is lost when a tile's origin is rounded down.
    bool span_counts_samples = true;
    int widest = 0;
    int width_unit = 0; ///< Widths are multiples of this, or else halves of it down to `narrowest`.
    int narrowest = 0;
    std::size_t group_size = 1;
    std::size_t local_bytes = 0;

    /// The most pixels, of `step` samples each, that a tile may read from a row.
    [[nodiscard]] int capacity(int step) const {
        // A blur's last unit reads up to a group beyond its taps. Its origin is rounded down to a
        // group too, which whole chunks already are unless a pixel has three samples.
        const int for_blur = tuning.blurs * wire::BLUR_GROUP * (step == 3 ? 2 : 1);
        return (tuning.span - slack) / (span_counts_samples ? step : 1) - for_blur;
    }
};

bool weighs_bytes(const Resampling& resampling) {
    return resampling.is_fixed() && resampling.head.formats.alpha_step != 0;
}

std::size_t buffer_bytes(const Resampling& resampling, int samples) {
    return to_size(samples) * sizeof(std::int32_t) / to_size(resampling.taps_per_word());
}

/// The words of weights of one axis, if every feed has as many; else 0.
int common_words(const Resampling& resampling, wire::Axis wire::Feed::*axis) {
    const int words = (resampling.head.jobs[0].feeds[0].*axis).words;
    for (const wire::Job& job : jobs(resampling.head)) {
        for (const wire::Feed& feed : feeds(resampling.head, job)) {
            if ((feed.*axis).words != words) {
                return 0;
            }
        }
    }
    return words;
}

/// Compiles the number of taps in, so that their loops unroll, unless new sizes would then need new
/// programs.
void tune_words(const Resampling& resampling, wire::TileTuning& tuning) {
    if (resampling.has_two_taps &&
        (resampling.is_fixed() || !(resampling.is_of_a_slot || resampling.is_animated))) {
        tuning.words_down = common_words(resampling, &wire::Feed::down);
        tuning.words_across = common_words(resampling, &wire::Feed::across);
    } else if (tuning.period_count != 0 && tuning.blurs == 0) {
        const int words = common_words(resampling, &wire::Feed::down);
        tuning.words_down = words == common_words(resampling, &wire::Feed::across) ? words : 0;
    }
}

/// Halves the span until `bytes` of it fit the device.
template <typename Bytes>
void fit_local_memory(Tiling& tiling, const Conditions& conditions, const Bytes& bytes) {
    while (bytes() >= conditions.local_memory_bytes && tiling.tuning.span >= smallest_span) {
        tiling.tuning.span /= 2;
    }
    tiling.local_bytes = bytes();
}

/// Whether a span of the source makes at least twice as many outputs.
bool doubles_width(const wire::Resampling& head) {
    const wire::Job& job = head.jobs[0];
    return 2 * job.feeds[0].row_samples <= job.width * recipe_of(head, job).feed_steps[0];
}

/// A transposed tile's rows are stored side by side, and a GPU is slow to write parts of a sector
/// of 32 bytes. More than 8 rows pay only where two taps leave little to compute.
void suit_transposing(Tiling& tiling, const Resampling& resampling, const Conditions& conditions,
                      int level) {
    if (level == 0) {
        const wire::Chain& chain = resampling.head.formats.recipes[0].chain;
        const bool fills_sectors = chain.outputs[0].step * chain.coding.bytes % 4 == 0;
        tiling.tuning.rows = resampling.has_two_taps && !fills_sectors ? 16 : 8;
        tiling.group_size = conditions.group_size(128);
    }
    tiling.tuning.rows = std::min(tiling.tuning.rows, static_cast<int>(tiling.group_size));
    const bool in_words = tiling.tuning.rows >= 4 && stores_whole_words(resampling, conditions);
    tiling.tuning.rows_together = in_words ? 4 : 1;
}

/// Each `level` is for greater ratios, and trades rows for a longer span.
Tiling gpu_tiling(const Resampling& resampling, const Conditions& conditions, int level) {
    Tiling tiling{.slack = 16,
                  .widest = level == 0 && doubles_width(resampling.head) ? 1024 : 512,
                  .width_unit = 32,
                  .narrowest = 1,
                  .group_size = conditions.group_size(to_size(64 << level))};
    wire::TileTuning& tuning = tiling.tuning;
    tuning.rows = std::array{8, 4, 1}.at(to_size(level));
    tuning.span = 512 << 2 * level;
    // Pixels of three samples would leave a tile so narrow that most work-items have no column.
    if (level == 0 && resampling.has_two_taps && resampling.is_fixed() &&
        resampling.head.formats.recipes[0].feed_steps[0] == 3 &&
        !transposes(resampling.head.formats)) {
        tuning.rows /= 2;
        tuning.span *= 2;
        tiling.width_unit /= 2;
    }
    const auto bytes = [&] {
        const std::size_t alphas_met = weighs_bytes(resampling) ? 16 : 0;
        return to_size(resampling.head.formats.most_feeds * tuning.rows) *
                   (buffer_bytes(resampling, tuning.span) + wire::ROW_SLACK_BYTES) +
               alphas_met;
    };
    // Smaller tiles let more work-groups share a compute unit and hide each other's waits, which
    // matters most where two taps leave little to compute.
    const std::size_t preferred_local_bytes = resampling.has_two_taps ? 16384 : 17000;
    if (bytes() > preferred_local_bytes && tuning.rows > 1) {
        tuning.rows /= 2;
    }
    tuning.rows_together = tuning.rows;
    if (transposes(resampling.head.formats)) {
        suit_transposing(tiling, resampling, conditions, level);
    }
    fit_local_memory(tiling, conditions, bytes);
    return tiling;
}

/// Level 0 keeps its buffers in the core's nearest cache, and level 1 takes whole rows.
Tiling cpu_tiling(const Resampling& resampling, const Conditions& conditions, int level) {
    const int inputs = resampling.head.formats.most_inputs;
    Tiling tiling{.slack = level == 0 ? 256 : 64,
                  .span_counts_samples = level == 0,
                  // A transposed tile writes to as many rows as it is wide, and they are to stay in
                  // the cache.
                  .widest = transposes(resampling.head.formats) ? 256 : max_side,
                  .width_unit = wire::BLOCK,
                  .narrowest = wire::BLOCK};
    wire::TileTuning& tuning = tiling.tuning;
    tuning.rows = level == 0 ? 32 : 2;
    tuning.span = level == 0 ? wire::LINE_SAMPLES : max_side + 1024;
    tuning.rows_together = level != 0 ? 1 : (inputs > 3 ? 2 : int{wire::MOST_ROWS_TOGETHER});
    fit_local_memory(tiling, conditions, [&] {
        const int buffers = inputs * tuning.rows_together * (weighs_bytes(resampling) ? 2 : 1);
        const int line = std::min(4 * tuning.span, int{wire::LINE_SAMPLES});
        return buffer_bytes(resampling, buffers * (tuning.span + wire::BUFFER_SLACK) + line +
                                            wire::BUFFER_SLACK) +
               to_size(buffers * wire::RUN_BLOCKS * wire::BLOCK) * sizeof(float);
    });
    return tiling;
}

bool tiles_fit(const Resampling& resampling, std::size_t index, int tile_width,
               const Tiling& tiling) {
    const wire::Job& job = resampling.head.jobs[index];
    const wire::Recipe& recipe = recipe_of(resampling.head, job);
    for (int feed = 0; feed < recipe.feed_count; ++feed) {
        const std::vector<int>& firsts = resampling.taps[index].feeds[to_size(feed)].across->firsts;
        const int reach = job.feeds[feed].across.words * resampling.taps_per_word();
        const int capacity = tiling.capacity(recipe.feed_steps[feed]);
        for (int left = 0; left < job.width; left += tile_width) {
            const int last = std::min(left + tile_width, job.width) - 1;
            if (firsts[to_size(last)] - firsts[to_size(left)] + reach > capacity) {
                return false;
            }
        }
    }
    return true;
}

/// The widest tiles that fit a job; 0 if none do.
int tile_width(const Resampling& resampling, std::size_t index, const Tiling& tiling) {
    const wire::Job& job = resampling.head.jobs[index];
    const bool in_units = tiling.tuning.period_count != 0;
    const int unit = in_units ? tiling.tuning.periods[job.tiles.period].unit : tiling.width_unit;
    int width = std::min(tiling.widest / unit * unit, round_up(std::max(job.width, 1), unit));
    while (!tiles_fit(resampling, index, width, tiling)) {
        width = width > unit ? width - unit : width / 2;
        if (width < (in_units ? unit : tiling.narrowest)) {
            return 0;
        }
    }
    // Tiles of units are rounded to a width whose rows fill whole 32-byte sectors of memory.
    const int rounder = in_units && unit % 3 != 0 ? tiling.widest / 32 : 1;
    return width > 4 * rounder ? width / rounder * rounder : width;
}

/// Gives each job its tiles. Returns the narrowest that are not a job's whole width, which is 0 if
/// some job has none that fit.
int cut_tiles(Resampling& resampling, const Tiling& tiling) {
    int narrowest = max_side;
    int tiles = 0;
    for (std::size_t index = 0; index < wire::MAX_JOBS; ++index) {
        wire::Job& job = resampling.head.jobs[index];
        if (index < resampling.taps.size()) {
            const int width =
                tiling.tuning.span < smallest_span ? 0 : tile_width(resampling, index, tiling);
            if (width == 0) {
                return 0;
            }
            narrowest = width < job.width ? std::min(narrowest, width) : narrowest;
            tiles += count_tiles(job.tiles, width, tiling.tuning.rows, resampling.head.formats.turn,
                                 job.width, job.height, job.canvas);
        }
        job.tiles.end = tiles;
    }
    return narrowest;
}

/// Takes the first level whose tiles are wide enough to keep a work-group busy, or else the widest.
std::optional<Tiling> choose_tiling(Resampling& resampling, const Conditions& conditions) {
    constexpr int wide_enough = 16;
    const bool on_gpu = conditions.shape == Shape::gpu;
    std::optional<Tiling> best;
    int best_width = 0;
    for (int level = 0; level < (on_gpu ? 3 : 2) && best_width < wide_enough; ++level) {
        Tiling tiling = (on_gpu ? gpu_tiling : cpu_tiling)(resampling, conditions, level);
        if (on_gpu && level == 0 && stores_whole_words(resampling, conditions) &&
            tiling.group_size >= to_size(tiling.tuning.rows)) {
            find_periods(resampling, tiling.tuning);
        }
        if (const int width = cut_tiles(resampling, tiling); width > best_width) {
            best = tiling;
            best_width = width;
        }
    }
    if (best) {
        cut_tiles(resampling, *best);
    }
    return best;
}

/// Gives a box its tiles, and returns false if none fit.
std::function<bool(Details&)> box_cutter(const wire::Resampling& model, const Tiling& tiling) {
    // The most pixels that a tile may read from a row: of whole pixels, and of subsampled chroma.
    std::array capacities{max_side, max_side};
    for (const wire::Job& job : jobs(model)) {
        const wire::Recipe& recipe = recipe_of(model, job);
        for (int i = 0; i < recipe.feed_count; ++i) {
            int& capacity = capacities.at(to_size(job.feeds[i].across.firsts_at / 2));
            capacity = std::min(capacity, tiling.capacity(recipe.feed_steps[i]));
        }
    }
    return [=](Details& details) {
        wire::Box box;
        std::memcpy(&box, details.words.data(), sizeof box);
        int width = tiling.widest;
        for (std::size_t i = 0; i < capacities.size(); ++i) {
            const wire::BoxAxis& axis = box.axes[2 * i];
            // A word of fixed-point weights reads one pixel more than it has taps.
            if (axis.highest - axis.lowest + 2 > capacities[i]) {
                const int advance = capacities[i] - axis.taps - 2;
                const auto fitting =
                    static_cast<std::int64_t>(static_cast<float>(advance) / axis.ratio) + 1;
                width = advance < 0 ? 0 : static_cast<int>(std::min<std::int64_t>(width, fitting));
            }
        }
        if (width < tiling.narrowest) {
            return false;
        }
        width -= width > tiling.width_unit ? width % tiling.width_unit : 0;
        const wire::Canvas& canvas = model.jobs[0].canvas;
        box.tiles.end =
            count_tiles(box.tiles, width, tiling.tuning.rows, model.formats.turn, box.width,
                        box.height, {box.left, box.top, canvas.width, canvas.height, {}});
        std::memcpy(details.words.data(), &box, sizeof box);
        details.extent = {box.tiles.end * model.job_count, 1};
        return true;
    };
}

} // namespace

int count_tiles(wire::JobTiles& tiles, int tile_width, int rows, int turn, int width, int height,
                const wire::Canvas& canvas) {
    tiles.width = tile_width;
    tiles.across = divide_up(width, tile_width);
    // Transposed rows are stored side by side. Each tile starts at a multiple of `rows` in the
    // canvas, so that it writes whole sectors of memory.
    const int first = (turn & wire::TURN_REVERSES_Y) != 0 ? -(canvas.left + height) : canvas.left;
    tiles.rise = (turn & wire::TURN_TRANSPOSES) != 0 ? first & (rows - 1) : 0;
    tiles.content = tiles.across * divide_up(tiles.rise + height, rows);
    const bool has_border = canvas.width * canvas.height != width * height;
    return tiles.content + (has_border ? divide_up(canvas.height, rows) : 0);
}

std::optional<Pass> tiles_pass(const EntryPoint& entry, Resampling& resampling,
                               const Conditions& conditions) {
    std::optional<Tiling> tiling = choose_tiling(resampling, conditions);
    if (!tiling) {
        return std::nullopt;
    }
    if (resampling.table_maker) {
        resampling.fit = box_cutter(resampling.head, *tiling);
    }
    tune_words(resampling, tiling->tuning);
    tiling->tuning.arithmetic = resampling.head.arithmetic;
    Program program{entry, conditions.shape, SAMPLER_TAPS};
    program.alignment = conditions.source_alignment(conditions.shape);
    program.tuning = without_last_zeros(words_of(tiling->tuning));
    program.local_bytes = static_cast<int>(tiling->local_bytes);
    return Pass{std::move(program), tiling->group_size,
                to_size(resampling.head.jobs[wire::MAX_JOBS - 1].tiles.end)};
}

} // namespace clframe::detail
