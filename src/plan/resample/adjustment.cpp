#include "plan/resample/adjustment.hpp"

#include "cl/wire/adjustments.h"
#include "cl/wire/boxes.h"
#include "plan/color/codes.hpp"
#include "plan/color/matrix.hpp"
#include "util/square.hpp"
#include "util/text.hpp"

#include <cmath>

namespace clframe::detail {
namespace {

using Kind = ColorChange::Kind;

static_assert(sizeof(wire::Box) <= wire::ADJUSTMENT_AT * sizeof(std::int32_t));

constexpr std::size_t most_steps = 16;
constexpr double largest_amount = 1000;

/// What each channel adds to gray. A gray slot has its one channel first.
Triple gray_weights(const FrameDesc& slot) {
    return family(slot) == Family::gray ? Triple{1, 0, 0} : Triple{0.299, 0.587, 0.114};
}

wire::ColorStep hue_step(double turns) {
    wire::ColorStep step{1, {}, {}, 0};
    for (std::size_t i = 0; i < 3; ++i) {
        // HSV's channels start to fall at 1, 3 and 5 sixths of a turn.
        const double phase = turns + (5 - 2.0 * static_cast<double>(i)) / 6;
        step.offsets[i] = static_cast<float>(6 * (phase - std::floor(phase)));
    }
    return step;
}

wire::ColorStep step_of(const ColorChange& change, const FrameDesc& slot, double white) {
    if (change.kind == Kind::hue) {
        return family(slot) == Family::gray ? wire::ColorStep{0, {{1, 0, 0}}, {}, 0}
                                            : hue_step(change.amount);
    }
    const double rest = 1 - change.amount;
    wire::ColorStep step{
        0, {}, {}, change.kind == Kind::contrast ? static_cast<float>(rest * white) : 0};
    for (std::size_t i = 0; i < 3; ++i) {
        for (std::size_t j = 0; j < 3; ++j) {
            const double of_gray =
                change.kind == Kind::saturation ? rest * gray_weights(slot)[j] : 0;
            step.gains[i][j] = static_cast<float>(change.kind == Kind::matrix
                                                      ? change.rows[4 * i + j]
                                                      : (i == j ? change.amount : 0) + of_gray);
        }
        step.offsets[i] =
            change.kind == Kind::matrix ? static_cast<float>(change.rows[4 * i + 3] * white) : 0;
    }
    return step;
}

void set_erased(wire::AdjustedPart& part, const Rect& in_slot, const Rect& content, Turn turn) {
    const auto along = [](int first, int length, int start, int outputs, bool is_reversed) {
        const int from = first - start;
        return is_reversed ? std::pair{outputs - from - length, outputs - from}
                           : std::pair{from, from + length};
    };
    const auto [reverses_across, reverses_down] = turn.axes(turn.reverses_x, turn.reverses_y);
    const auto [columns, rows] =
        turn.axes(along(in_slot.x, in_slot.width, content.x, content.width, reverses_across),
                  along(in_slot.y, in_slot.height, content.y, content.height, reverses_down));
    std::tie(part.erased_left, part.erased_right) = columns;
    std::tie(part.erased_top, part.erased_bottom) = rows;
}

} // namespace

void check_adjustment(const TensorItem& item, const FrameDesc& slot) {
    if (item.colors.size() > most_steps) {
        refuse("it has ", item.colors.size(), " changes of colour, and may have ", most_steps);
    }
    for (const ColorChange& change : item.colors) {
        if (change.kind < Kind::brightness || change.kind > Kind::matrix) {
            refuse("a change of colour has the unknown kind ", static_cast<int>(change.kind));
        }
        const double lowest = change.kind == Kind::hue ? -largest_amount : 0;
        check_between("a change of colour by", change.amount, lowest, largest_amount);
        if (!std::ranges::all_of(change.rows,
                                 [](double x) { return std::abs(x) <= largest_amount; })) {
            refuse("a colour matrix must have numbers between ", -largest_amount, " and ",
                   largest_amount);
        }
        if (change.kind == Kind::matrix && family(slot) == Family::gray) {
            refuse("a colour matrix needs R, G and B, and the tensor has one channel");
        }
    }
    if (std::ranges::count(item.colors, Kind::contrast, &ColorChange::kind) > 1) {
        refuse("it has two changes of contrast, and may have one");
    }
    if (item.matrix && has_contrast(item)) {
        refuse("it has a matrix, and so no rectangle whose mean a change of contrast could take");
    }
    if (item.erase && (item.erase->width < 0 || item.erase->height < 0)) {
        refuse("the rectangle to erase is ", item.erase->width, 'x', item.erase->height);
    }
    check_color(slot, item.erase_color);
}

bool has_contrast(const TensorItem& item) {
    return std::ranges::count(item.colors, Kind::contrast, &ColorChange::kind) != 0;
}

FrameDesc measured_slot(const FrameDesc& slot) {
    // Up to 12 bits, the second part can read it in fixed point.
    const Format color = has_alpha(format_info(slot.format)) ? Format::rgbap16le : Format::gbrp12le;
    return slot.with_format(family(slot) == Family::gray ? Format::gray12le : color)
        .with_tags({.range = Range::full});
}

void add_adjustment(Details& details, const TensorItem& item, const Framing& framing,
                    const FrameDesc& slot, const TensorOptions& options, double white) {
    const Rect& content = framing.content;
    const auto count = static_cast<int>(item.colors.size());
    const auto split = static_cast<int>(
        std::ranges::find(item.colors, Kind::contrast, &ColorChange::kind) - item.colors.begin());
    const bool has_two_parts = split != count;
    const double first_white = has_two_parts ? 1 : white;

    wire::Adjustment made{};
    made.parts[0] = {0, split, static_cast<float>(first_white), 0, 0, 0, 0, {}};
    made.parts[1] = {split, count, static_cast<float>(white), 0, 0, 0, 0, {}};
    if (item.erase) {
        wire::AdjustedPart& last = made.parts[has_two_parts ? 1 : 0];
        set_erased(last, clipped(*item.erase, slot), content,
                   has_two_parts ? Turn{} : framing.turn);
        const Codes codes = is_named(item.erase_color)
                                ? codes_of(slot, item.erase_color, options.light.white_nits)
                                : Codes{};
        for (std::size_t i = 0; i < 3; ++i) {
            last.erased_color[i] = static_cast<float>(
                white * (is_named(item.erase_color) ? codes[i] / 255 : options.mean[i]));
        }
    }
    if (has_two_parts) {
        const double highest_sum =
            opaque_code(measured_slot(slot)) * std::max(1.0 * content.width * content.height, 1.0);
        for (std::size_t i = 0; i < 3; ++i) {
            made.sum_gains[i] = static_cast<float>(gray_weights(slot)[i] / highest_sum);
        }
    }
    details.words.resize(wire::ADJUSTMENT_AT);
    append_words(details.words, made);
    for (int i = 0; i < count; ++i) {
        append_words(details.words,
                     step_of(item.colors[to_size(i)], slot, i < split ? first_white : white));
    }
}

void adjust_in(Plan& plan, std::size_t first, int part) {
    for (Pass& pass : std::span{plan.passes}.subspan(first)) {
        pass.program.adjusts = part;
        pass.takes_details = true;
    }
}

} // namespace clframe::detail
