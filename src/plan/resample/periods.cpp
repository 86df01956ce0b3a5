#include "plan/resample/periods.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace clframe::detail {
namespace {

/// The light stage is unrolled for each output of a unit, and Intel's compiler stops beyond this.
constexpr int most_outputs_with_light = 8;
/// A ratio is simple if neither of its terms exceeds this, as with 3:2 and 4:3.
constexpr int largest_term = 4;
/// Outputs at each end of a row that may differ from the period.
constexpr int most_irregular = 32;

/// Whether `unit` outputs from `a` on have the taps of those from `b` on, `distance` earlier.
bool repeats(const StoredAxis& axis, int a, int b, int unit, int distance) {
    bool same = true;
    for (int i = 0; same && i < unit; ++i) {
        same = axis.first(a + i) - axis.first(b + i) == distance;
        for (int tap = 0; same && tap < axis.taps(); ++tap) {
            same = axis.weight(a + i, tap) == axis.weight(b + i, tap);
        }
    }
    return same;
}

struct Found {
    wire::Period period{};
    Words numbers; ///< The period's axes point into these.
    int left = 0;
    int right = 0;
};

/// Adds a feed to `found`, and narrows its columns to those that follow the period.
bool add_feed(const Resampling& resampling, const wire::Job& job, int index, Found& found) {
    const int unit = found.period.unit;
    const int taps = job.feeds[index].across.taps;
    if (taps > wire::MOST_UNROLLED_TAPS) {
        return false;
    }
    const int step = recipe_of(resampling.head, job).feed_steps[index];
    const StoredAxis axis{resampling, job.feeds[index].across};
    const int middle = job.width / 2 / unit * unit;
    const int advance = axis.first(middle + unit) - axis.first(middle);
    const auto follows = [&](int x) {
        return repeats(axis, x, middle, unit, (x - middle) / unit * advance);
    };
    int left = middle;
    int right = middle;
    while (left > found.left && follows(left - unit)) {
        left -= unit;
    }
    while (right < found.right && follows(right)) {
        right += unit;
    }
    found.left = left;
    found.right = right;

    const auto firsts_at = static_cast<int>(found.numbers.size());
    found.period.feeds[index] = {advance, taps, firsts_at, firsts_at + unit};
    for (int i = 0; i < unit; ++i) {
        found.numbers.push_back(axis.first(middle + i) - middle / unit * advance);
    }
    for (int i = 0; i < unit * taps; ++i) {
        found.numbers.push_back(axis.weight(middle + i / taps, i % taps));
    }
    const int per_word = resampling.taps_per_word();
    // A crop's offset would make a program of its own.
    const bool starts_at_edge = std::abs(found.numbers[to_size(firsts_at)]) <= taps;
    return left <= most_irregular && right >= job.width - most_irregular && starts_at_edge &&
           advance * step % per_word == 0 &&
           (advance + taps) * step / per_word + 8 <= wire::MOST_UNIT_WORDS;
}

/// Whether a unit is stored in at least `least_bytes` together.
bool suits_store(const wire::Recipe& recipe, int unit, int least_bytes) {
    return std::ranges::all_of(outputs(recipe), [&](const wire::Output& output) {
        return unit * output.step * recipe.chain.coding.bytes >= least_bytes;
    });
}

/// The job's period with the smallest unit that works, if it has one.
std::optional<Found> find_period(const Resampling& resampling, const wire::Job& job) {
    const wire::Recipe& recipe = recipe_of(resampling.head, job);
    // Doubling reads few samples for each output, so its speed depends on wide stores.
    const bool doubles = job.feeds[0].row_samples * 2 == job.width * recipe.feed_steps[0];
    const wire::ResampleFormats& formats = resampling.head.formats;
    const int start =
        job.canvas.left + ((formats.turn & wire::TURN_REVERSES_X) != 0 ? job.width : 0);
    for (int unit = 4; unit <= wire::MOST_UNIT_OUTPUTS; unit += 4) {
        Found found{{job.recipe, unit, {}}, {}, 0, job.width / unit * unit};
        // Transposed outputs are stored one by one.
        bool suits = transposes(formats) ||
                     (suits_store(recipe, unit, doubles ? 16 : 8) && start % unit == 0);
        for (int feed = 0; suits && feed < recipe.feed_count; ++feed) {
            suits = add_feed(resampling, job, feed, found);
        }
        if (suits) {
            return found;
        }
    }
    return std::nullopt;
}

/// The first job's first feed shows the picture's own ratio, since it is luma wherever there is
/// any.
bool has_simple_ratio(const wire::Period& first) {
    const int common = std::gcd(first.unit, first.feeds[0].advance);
    return std::max(first.unit, first.feeds[0].advance) <= largest_term * common;
}

/// A unit of 12 three-channel pixels needs nine narrow stores, and neighbouring work-items write to
/// different rows. The period pays for that only when shrinking with more than two taps.
bool is_slow_to_store(const Resampling& resampling, const wire::Period& first) {
    const wire::Recipe& recipe = resampling.head.formats.recipes[first.recipe];
    return first.unit % 3 == 0 && recipe.chain.outputs[0].step == 3 &&
           (resampling.has_two_taps || first.feeds[0].advance < first.unit);
}

/// Appends a job's blur weights, and marks the units that have them.
void add_blur_weights(Resampling& resampling, wire::Job& job, const SharedRun& alike, int unit) {
    job.tiles.periodic_left = round_up(static_cast<int>(alike.from), unit);
    job.tiles.periodic_right = static_cast<int>(alike.from + alike.count + 1) / unit * unit;
    if (job.tiles.periodic_left >= job.tiles.periodic_right) {
        return;
    }
    const StoredAxis axis{resampling, job.feeds[0].across};
    Words& words = resampling.words;
    job.blur_weights_at = static_cast<int>(words.size());
    words.resize(words.size() + to_size(axis.first(job.tiles.periodic_left) % wire::BLUR_GROUP));
    for (int tap = 0; tap < job.feeds[0].across.taps; ++tap) {
        words.push_back(axis.weight(job.tiles.periodic_left, tap));
    }
    words.resize(round_up(words.size(), to_size(wire::BLOCK)));
}

/// Each recipe gets a unit whose outputs are enough to share the cost of a group's reads.
void find_blur_units(Resampling& resampling, wire::TileTuning& tuning) {
    wire::Resampling& head = resampling.head;
    const bool feeds_are_alike = std::ranges::all_of(resampling.taps, [](const auto& job) {
        return std::ranges::count(job.feeds, job.feeds[0].across, &Resampling::FeedTaps::across) ==
               std::ssize(job.feeds);
    });
    if (!feeds_are_alike) {
        return;
    }
    constexpr int least_samples = 16;
    tuning.blurs = 1;
    tuning.period_count = head.formats.recipe_count;
    for (int index = 0; index < head.job_count; ++index) {
        wire::Job& job = head.jobs[index];
        const int inputs = recipe_of(head, job).chain.input_count;
        const int unit = round_up(divide_up(least_samples, inputs), int{wire::BLUR_GROUP});
        job.tiles.period = job.recipe;
        tuning.periods[job.recipe] = {job.recipe, unit, {}};
        add_blur_weights(resampling, job, resampling.taps[to_size(index)].feeds[0].across->shared,
                         unit);
    }
}

} // namespace

bool stores_whole_words(const Resampling& resampling, const Conditions& conditions) {
    const wire::Resampling& head = resampling.head;
    return conditions.alignment.rows == ALIGNED_ALL &&
           destination_coding(head.formats).kind != wire::KIND_SIGNED &&
           std::ranges::all_of(jobs(head), [&](const wire::Job& job) {
               return std::ranges::all_of(outputs(recipe_of(head, job)), &wire::Output::fills);
           });
}

void find_periods(Resampling& resampling, wire::TileTuning& tuning) {
    wire::Resampling& head = resampling.head;
    if (head.jobs[0].width < least_width_for_a_program ||
        head.arithmetic == wire::ARITHMETIC_COMPENSATED) {
        return;
    }
    if (resampling.is_a_blur) {
        find_blur_units(resampling, tuning);
        return;
    }
    if (!resampling.has_lasting_weights ||
        (resampling.has_two_taps && (resampling.is_of_a_slot || !resampling.is_fixed()))) {
        return;
    }
    std::vector<Found> distinct;
    std::size_t numbers = 0;
    for (wire::Job& job : jobs(head)) {
        const std::optional<Found> found = find_period(resampling, job);
        if (!found) {
            return;
        }
        const auto same = std::ranges::find_if(distinct, [&](const Found& other) {
            return words_of(other.period) == words_of(found->period) &&
                   other.numbers == found->numbers;
        });
        job.tiles.period = static_cast<int>(same - distinct.begin());
        job.tiles.periodic_left = found->left;
        job.tiles.periodic_right = found->right;
        if (same == distinct.end()) {
            distinct.push_back(*found);
            numbers += found->numbers.size();
        }
    }
    if (numbers > wire::MOST_PERIOD_NUMBERS || !has_simple_ratio(distinct[0].period) ||
        is_slow_to_store(resampling, distinct[0].period) ||
        (has_light(head.formats) && distinct[0].period.unit > most_outputs_with_light)) {
        return;
    }
    int used = 0;
    for (Found& found : distinct) {
        for (wire::PeriodicAxis& axis : found.period.feeds) {
            axis.firsts_at += used;
            axis.weights_at += used;
        }
        tuning.periods[tuning.period_count++] = found.period;
        std::ranges::copy(found.numbers, tuning.numbers + used);
        used += static_cast<int>(found.numbers.size());
    }
}

} // namespace clframe::detail
