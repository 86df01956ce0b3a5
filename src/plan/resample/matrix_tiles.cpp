#include "plan/resample/matrix_tiles.hpp"

#include "cl/wire/panels.h"
#include "plan/resample/periods.hpp"
#include "plan/resample/tiles.hpp"

#include <algorithm>
#include <map>

namespace clframe::detail {
namespace {

constexpr EntryPoint entry{"resize.cl", "", "resize_matrix_gpu", ""};
constexpr int side = wire::PANEL_SIDE;
constexpr std::size_t group_size = 128;

/// The samples that the panel from `first_output` on reads.
wire::Panel reach_of(const StoredAxis& axis, bool is_across, int first_output, int outputs) {
    const int first = axis.first(first_output) & (is_across ? -wire::QUAD : -1);
    const int end = axis.first(std::min(first_output + side, outputs) - 1) + axis.taps();
    return {first, end - 1, divide_up(end - first, side), 0};
}

/// The steps to compile in for one axis, or 0 for a loop.
int tuned_steps(const Resampling& resampling, bool is_across) {
    int most_steps = 1;
    int most_taps = 1;
    for (const wire::Job& job : jobs(resampling.head)) {
        const int outputs = is_across ? job.width : job.height;
        for (const wire::Feed& feed : feeds(resampling.head, job)) {
            const wire::Axis& axis = is_across ? feed.across : feed.down;
            most_taps = std::max(most_taps, axis.taps);
            for (int first = 0; first < outputs; first += side) {
                most_steps = std::max(
                    most_steps, reach_of({resampling, axis}, is_across, first, outputs).steps);
            }
        }
    }
    // Each pass of a match leaves one axis as it is, whatever the sizes.
    const bool is_kept = most_taps == 1 && !resampling.is_fixed();
    const bool repays = is_kept || (!resampling.is_of_a_slot &&
                                    resampling.head.jobs[0].width >= least_width_for_a_program);
    return repays && !resampling.is_animated && most_steps <= wire::MOST_STEPS_AT_ONCE ? most_steps
                                                                                       : 0;
}

/// The new tables of a resampling.
class PanelTables {
public:
    PanelTables(const Resampling& resampling, const wire::TileTuning& tuning)
        : words(round_up(to_size(head_words), line_words)), resampling_{resampling}, tuning_{
                                                                                         tuning} {}

    /// Points an axis to its panels, and returns them.
    std::span<const wire::Panel> convert(wire::Axis& axis, bool is_across, int outputs) {
        auto& [at, panels] = axes_[axis.firsts_at];
        if (panels.empty()) {
            for (int first = 0; first < outputs; first += side) {
                panels.push_back(make_panel({resampling_, axis, is_across ? wire::BLOCK : 1},
                                            is_across, first, outputs));
            }
            at = static_cast<int>(words.size());
            for (const wire::Panel& panel : panels) {
                append_words(words, panel);
            }
            words.resize(round_up(words.size(), line_words));
        }
        axis.firsts_at = at;
        return panels;
    }

    Words words;

private:
    static constexpr std::size_t line_words = 32;

    wire::Panel make_panel(const StoredAxis& axis, bool is_across, int first_output, int outputs) {
        wire::Panel panel = reach_of(axis, is_across, first_output, outputs);
        const int tuned = is_across ? tuning_.words_across : tuning_.words_down;
        panel.steps = tuned != 0 ? tuned : round_up(panel.steps, int{wire::STEPS_IN_A_LOOP});
        const int digits = WEIGHT_DIGITS_IN(resampling_.is_fixed());
        Words weights(to_size(panel.steps * digits * wire::MATRIX_WORDS));
        const auto bytes = std::as_writable_bytes(std::span{weights});
        for (int own = 0; own < std::min(side, outputs - first_output); ++own) {
            // Across, a lane gets the sums of two lines from each half, and those are to be a quad.
            const int half = is_across ? own / 2 % 2 : own / 8;
            const int line = is_across ? own / 4 * 2 + own % 2 : own % 8;
            const int output = first_output + own;
            for (int tap = 0; tap < axis.taps(); ++tap) {
                const int sample = axis.first(output) + tap - panel.first;
                const int lane = 4 * line + sample % side / 4;
                const int weight = axis.weight(output, tap);
                for (int digit = 0; digit < digits; ++digit) {
                    const int word =
                        (sample / side * digits + digit) * wire::MATRIX_WORDS + 2 * lane + half;
                    bytes[to_size(4 * word + sample % 4)] =
                        static_cast<std::byte>(weight >> 8 * digit);
                }
            }
        }
        const auto [stored, is_new] = stored_.try_emplace(std::move(weights), words.size());
        if (is_new) {
            words.insert(words.end(), stored->first.begin(), stored->first.end());
        }
        panel.weights_at = stored->second;
        return panel;
    }

    const Resampling& resampling_;
    const wire::TileTuning& tuning_;
    std::map<int, std::pair<int, std::vector<wire::Panel>>> axes_; ///< By their old `firsts_at`.
    std::map<Words, int> stored_;
};

using FeedPanels = std::vector<std::span<const wire::Panel>>;

/// The quads that a row in local memory needs, for tiles of `count` panels.
int quads_needed(const FeedPanels& feeds, int count) {
    int pixels = 0;
    for (const auto panels : feeds) {
        for (std::size_t i = 0; i < panels.size(); ++i) {
            const int origin = panels[i - i % to_size(count)].first & -wire::ORIGIN_PIXELS;
            pixels =
                std::max({pixels, round_up(panels[i].last + 1 - origin, int{wire::STRIP_PIXELS}),
                          panels[i].first + side * panels[i].steps - origin});
        }
    }
    // Neighbouring rows then start in different banks.
    return divide_up(pixels / wire::QUAD + 4, 8) * 8 - 4;
}

/// The panels side by side in a tile, such that the tiles are about equal. It is 0 if none fit.
int panels_in_a_tile(const FeedPanels& feeds, int panels, int most_quads) {
    constexpr int most_panels = 64;
    int count = 0;
    while (count < std::min(panels, most_panels) && quads_needed(feeds, count + 1) <= most_quads) {
        ++count;
    }
    const int equal = count == 0 ? 0 : divide_up(panels, divide_up(panels, count));
    return equal != 0 && quads_needed(feeds, equal) <= most_quads ? equal : count;
}

/// The cost of a period grows with its taps, and that of matrices hardly does. These limits between
/// the two were measured on an H200.
bool prefers_periods(Resampling& resampling, const Conditions& conditions) {
    wire::TileTuning tuning{};
    const wire::ResampleFormats& formats = resampling.head.formats;
    if (!resampling.is_a_blur && formats.most_inputs <= formats.most_outputs &&
        stores_whole_words(resampling, conditions)) {
        find_periods(resampling, tuning);
    }
    if (tuning.period_count == 0) {
        return false;
    }
    const int outputs = tuning.periods[0].unit;
    const int samples = tuning.periods[0].feeds[0].advance;
    const bool is_wide = formats.source.bytes == 2 || formats.recipes[0].feed_steps[0] == 4;
    if (resampling.filter_radius > 2) {
        return !is_wide && outputs == 2 * samples;
    }
    return resampling.filter_radius == 1 || !is_wide || samples >= 2 * outputs;
}

bool suits_matrices(const Resampling& resampling) {
    const wire::ResampleFormats& formats = resampling.head.formats;
    const auto suits = [&](const wire::Recipe& recipe) {
        return std::ranges::max(recipe.feed_steps) * formats.source.bytes <= 4 &&
               recipe.chain.coding.kind != wire::KIND_SIGNED &&
               std::ranges::all_of(outputs(recipe), &wire::Output::fills);
    };
    return (resampling.is_fixed() || resampling.head.arithmetic == wire::ARITHMETIC_MATCHED) &&
           !resampling.has_two_taps && !resampling.table_maker && !transposes(formats) &&
           formats.alpha_step % 4 == 0 && std::ranges::all_of(recipes(formats), suits);
}

} // namespace

std::optional<Pass> matrix_tiles_pass(Resampling& resampling, const Conditions& conditions) {
    if (!conditions.has_matrix_units || conditions.shape != Shape::gpu ||
        conditions.max_group_size < group_size || !suits_matrices(resampling) ||
        prefers_periods(resampling, conditions)) {
        return std::nullopt;
    }
    wire::Resampling head = resampling.head;
    wire::TileTuning tuning{};
    tuning.rows = side;
    tuning.words_down = tuned_steps(resampling, false);
    tuning.words_across = tuned_steps(resampling, true);
    // Wider tiles waste less at their sides, and let fewer work-groups share a compute unit.
    const std::size_t wanted_bytes = head.formats.most_inputs > 2 ? 46000 : 27008;
    // One more chunk holds the alphas met, and a driver may keep one for itself.
    const auto local_bytes =
        static_cast<int>(std::min(wanted_bytes, (conditions.local_memory_bytes / 16 - 2) * 16));
    const int quad_bytes = wire::QUAD * MIDDLE_DIGITS_IN(resampling.is_fixed());

    PanelTables tables{resampling, tuning};
    int tiles = 0;
    for (wire::Job& job : jobs(head)) {
        const wire::Recipe& recipe = recipe_of(head, job);
        FeedPanels across;
        for (wire::Feed& feed : std::span{job.feeds}.first(to_size(recipe.feed_count))) {
            tables.convert(feed.down, false, job.height);
            across.push_back(tables.convert(feed.across, true, job.width));
        }
        const int count = panels_in_a_tile(across, divide_up(std::max(job.width, 1), side),
                                           local_bytes / quad_bytes / side /
                                               std::max(recipe.chain.input_count, 1));
        if (count == 0) {
            return std::nullopt;
        }
        job.tile_quads = quads_needed(across, count);
        tiles += count_tiles(job.tiles, count * side, side, head.formats.turn, job.width,
                             job.height, job.canvas);
        for (wire::Job& later : std::span{&job, std::end(head.jobs)}) {
            later.tiles.end = tiles;
        }
    }
    // Panels share weights in their own way, which needs no program of its own.
    head.formats.shares_weights = 0;
    resampling.head = head;
    resampling.words = std::move(tables.words);

    Program program{entry, Shape::gpu, SAMPLER_MATRIX};
    program.alignment = conditions.source_alignment(Shape::gpu);
    program.tuning = without_last_zeros(words_of(tuning));
    program.local_bytes = local_bytes + 16;
    return Pass{std::move(program), group_size, to_size(tiles)};
}

} // namespace clframe::detail
