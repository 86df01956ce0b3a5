#include "plan/framing.hpp"

#include "format/geometry.hpp"
#include "util/text.hpp"

#include <cmath>

namespace clframe {
namespace {

using namespace detail;

constexpr double farthest = 4.0 * max_side;
constexpr double shortest = 1.0 / 1024;
constexpr double most_pixel_aspect = 1024;

double snapped(double value) {
    return std::floor(value * window_parts + 0.5) / window_parts;
}

/// Finds `side` times `to` / `from` as a number of `step`s.
using Rounding = double (*)(double side, double to, double from, int step);

double halves_up(double side, double to, double from, int step) {
    return std::floor((2 * side * to + from * step) / (2 * from * step));
}

/// In the order of Ultralytics' letterbox, which so many detectors are trained with.
double halves_to_even(double side, double to, double from, int step) {
    const double steps = side * (to / from) / step;
    return steps - std::remainder(steps, 1.0);
}

/// `side` times `to` / `from`, in whole steps. It is at least one step, and at most `most`.
int in_proportion(double side, double to, double from, int step, int most, Rounding round) {
    return round(side, to, from, 1) >= most
               ? most
               : std::min(std::max(static_cast<int>(round(side, to, from, step)), 1) * step, most);
}

/// The largest size within `width` by `height` that has the shape of `across` by `down`.
Rect inscribed(double across, double down, int width, int height, const Component& steps,
               Rounding round) {
    if (across * height >= down * width) {
        return {0, 0, width, in_proportion(down, width, across, steps.cell_height, height, round)};
    }
    return {0, 0, in_proportion(across, height, down, steps.cell_width, width, round), height};
}

void narrow(double& start, double& length, double share) {
    if (share < 1) {
        start = snapped(start + length * (1 - share) / 2);
        length = std::max(snapped(length * share), 1.0 / window_parts);
    }
}

/// The first of `outputs` that lies at `distance` or beyond, along a window of that length.
int first_from(double distance, double length, int outputs) {
    const double first = std::ceil((2 * distance * outputs - length) / (2 * length));
    return static_cast<int>(std::clamp(first, 0.0, 1.0 * outputs));
}

Rect content_of(const Framing& framing) {
    const auto& [crop, window, target, content, turn] = framing;
    // The first and the end of the outputs along one axis of the source.
    const auto shown = [](int first, int count, double start, double length, int outputs,
                          bool is_reversed) {
        const int from = first_from(first - start, length, outputs);
        const int to = first_from(first + count - start, length, outputs);
        return is_reversed ? std::pair{outputs - to, outputs - from} : std::pair{from, to};
    };
    const auto [along_x, along_y] = turn.axes(target.width, target.height);
    const auto [columns, rows] =
        turn.axes(shown(crop.x, crop.width, window.x, window.width, along_x, turn.reverses_x),
                  shown(crop.y, crop.height, window.y, window.height, along_y, turn.reverses_y));
    const auto [left, right] = columns;
    const auto [top, bottom] = rows;
    return left < right && top < bottom
               ? Rect{target.x + left, target.y + top, right - left, bottom - top}
               : Rect{target.x, target.y, 0, 0};
}

} // namespace

Window center_crop(const FrameDesc& source, int shorter_side, int width, int height) {
    validate(source);
    check_between("shorter_side", shorter_side, 1, max_side);
    check_between("width", width, 1, max_side);
    check_between("height", height, 1, max_side);
    const auto axis = [&](int side, int kept, bool is_reversed) {
        const double resized =
            std::floor(1.0 * shorter_side * side / std::min(source.width, source.height));
        // torchvision rounds a crop's offset to even, and puts an odd pixel of padding last.
        const double half = (resized - kept) / 2;
        const double offset = half < 0 ? std::ceil(half) : half - std::remainder(half, 1.0);
        return std::pair{(is_reversed ? resized - kept - offset : offset) * side / resized,
                         1.0 * kept * side / resized};
    };
    const Turn turn = turn_between(source.orientation, Orientation::upright);
    const auto [along_x, along_y] = turn.axes(width, height);
    const auto [x, across] = axis(source.width, along_x, turn.reverses_x);
    const auto [y, down] = axis(source.height, along_y, turn.reverses_y);
    return {x, y, across, down};
}

FrameDesc fitted_within(const FrameDesc& source, int width, int height, double pixel_aspect) {
    validate(source);
    check_between("width", width, 2, max_side);
    check_between("height", height, 2, max_side);
    check_framing({}, {.pixel_aspect = pixel_aspect});
    const Rect size = inscribed(source.width * pixel_aspect, source.height, width / 2 * 2,
                                height / 2 * 2, {.cell_width = 2, .cell_height = 2}, halves_up);
    return source.resized(size.width, size.height);
}

FrameDesc with_shortest_edge(const FrameDesc& source, int shortest_edge, int longest_edge) {
    validate(source);
    check_between("shortest_edge", shortest_edge, 1, max_side);
    check_between("longest_edge", longest_edge, shortest_edge, max_side);
    const auto [low, high] = std::minmax(source.width, source.height);
    const int wanted = shortest_edge * high / low;
    const int longer = std::min(wanted, longest_edge);
    const int shorter = std::max(longer * shortest_edge / wanted, 1);
    return source.width <= source.height ? source.resized(shorter, longer)
                                         : source.resized(longer, shorter);
}

namespace detail {

Framing Framing::plain(const Rect& crop, int width, int height, Turn turn) {
    return {crop, window_of(crop), {0, 0, width, height}, {0, 0, width, height}, turn};
}

Rect Framing::near_window(double margin) const {
    const auto axis = [margin](double start, double length, int first, int count) {
        const auto within = [&](double position, int lowest, int highest) {
            return static_cast<int>(std::clamp(position, 1.0 * lowest, 1.0 * highest));
        };
        const int from = within(std::floor(start - margin), first, first + count - 1);
        return std::pair{from, within(std::ceil(start + length + margin), from + 1, first + count) -
                                   from};
    };
    const auto [x, width] = axis(window.x, window.width, crop.x, crop.width);
    const auto [y, height] = axis(window.y, window.height, crop.y, crop.height);
    return {x, y, width, height};
}

Framing Framing::from(int x, int y) const {
    return {{crop.x - x, crop.y - y, crop.width, crop.height},
            {window.x - x, window.y - y, window.width, window.height},
            target,
            content,
            turn};
}

void check_framing(const std::optional<Window>& window, const Fitting& fitting) {
    (void)to_string(fitting.fit);
    if (!(fitting.pixel_aspect >= 1 / most_pixel_aspect &&
          fitting.pixel_aspect <= most_pixel_aspect)) {
        refuse("pixel_aspect ", fitting.pixel_aspect, " is not between 1/", most_pixel_aspect,
               " and ", most_pixel_aspect);
    }
    const auto is_near = [](double position) { return std::abs(position) <= farthest; };
    const auto is_long = [](double side) { return side >= shortest && side <= farthest; };
    if (const std::optional<Rect>& target = fitting.target) {
        check_between("the target's width", target->width, 1, max_side);
        check_between("the target's height", target->height, 1, max_side);
        if (!is_near(target->x) || !is_near(target->y)) {
            refuse("the target at ", target->x, ',', target->y, " lies beyond ", farthest);
        }
    }
    if (window && !(is_near(window->x) && is_near(window->y) && is_long(window->width) &&
                    is_long(window->height))) {
        refuse("window ", window->width, 'x', window->height, " at ", window->x, ',', window->y,
               " needs sides from 1/", 1 / shortest, " to ", farthest,
               " pixels, and a corner as near as that");
    }
}

Framing make_framing(const Rect& crop, const std::optional<Window>& window, const Fitting& fitting,
                     const FrameDesc& destination, Turn turn) {
    Framing framing = Framing::plain(crop, destination.width, destination.height, turn);
    Window& read = framing.window;
    if (window) {
        read = {snapped(window->x), snapped(window->y), snapped(window->width),
                snapped(window->height)};
    }
    const auto [across, down] = turn.axes(read.width * fitting.pixel_aspect, read.height);
    if (fitting.target) {
        framing.target = *fitting.target;
    } else if (fitting.fit == Fit::letterbox) {
        const Component& cell = coarsest_component(format_info(destination.format));
        Rect& target = framing.target =
            inscribed(across, down, destination.width, destination.height, cell, halves_to_even);
        if (fitting.is_centred) {
            target.x = (destination.width - target.width) / 2 / cell.cell_width * cell.cell_width;
            target.y =
                (destination.height - target.height) / 2 / cell.cell_height * cell.cell_height;
        }
    } else if (fitting.fit == Fit::cover) {
        const auto [wide, tall] = turn.axes(across * destination.height, down * destination.width);
        narrow(read.x, read.width, tall / wide);
        narrow(read.y, read.height, wide / tall);
    }
    framing.content = window ? content_of(framing) : framing.target;
    if (fitting.target) {
        framing.content = clipped(framing.content, destination);
        if (framing.content.width == 0 || framing.content.height == 0) {
            framing.content = {};
        }
    }
    return framing;
}

} // namespace detail
} // namespace clframe
