// Ulichney's void-and-cluster method, in integers. It ranks the places of a square so that those
// below any rank are evenly spread.

#include "plan/color/blue_noise.hpp"

#include "cl/wire/light.h"

#include <algorithm>
#include <bit>
#include <random>

namespace clframe::detail {
namespace {

constexpr std::size_t side = wire::NOISE_SIDE;
constexpr std::size_t area = side * side;

/// Dots on a square whose edges wrap round.
class Dots {
public:
    [[nodiscard]] bool has(std::size_t place) const { return crowding_[place] >= of_a_dot; }

    /// The dot with the closest neighbours.
    [[nodiscard]] std::size_t cluster() const { return place_of(std::ranges::max(crowding_)); }

    /// The empty place that is farthest from dots.
    [[nodiscard]] std::size_t gap() const { return place_of(std::ranges::min(crowding_)); }

    /// Adds a dot, or removes the one that is there.
    void toggle(std::size_t place) {
        // Binomial coefficients, which are close to a Gaussian with a sigma of 1.6.
        constexpr std::array bell{1, 10, 45, 120, 210, 252, 210, 120, 45, 10, 1};
        constexpr std::size_t back = side - bell.size() / 2;
        const int sign = has(place) ? -1 : 1;
        crowding_[place] += sign * of_a_dot;
        for (std::size_t y = 0; y < bell.size(); ++y) {
            for (std::size_t x = 0; x < bell.size(); ++x) {
                crowding_[(place / side + y + back) % side * side + (place + x + back) % side] +=
                    sign * bell[y] * bell[x];
            }
        }
    }

private:
    /// More than all neighbours can add.
    static constexpr int of_a_dot = 1 << 24;

    [[nodiscard]] std::size_t place_of(int crowding) const {
        return static_cast<std::size_t>(std::ranges::find(crowding_, crowding) - crowding_.begin());
    }

    std::vector<int> crowding_ = std::vector<int>(area);
};

Dots even_dots(std::size_t count) {
    Dots dots;
    std::mt19937 random{1}; // The standard fixes its numbers.
    for (std::size_t added = 0; added < count;) {
        if (const std::size_t place = random() % area; !dots.has(place)) {
            dots.toggle(place);
            ++added;
        }
    }
    for (std::size_t from = 0, to = 1; from != to;) {
        dots.toggle(from = dots.cluster());
        dots.toggle(to = dots.gap());
    }
    return dots;
}

std::vector<std::size_t> ranks() {
    constexpr std::size_t first_dots = area / 10;
    std::vector<std::size_t> all(area);
    Dots fewer = even_dots(first_dots);
    Dots more = fewer;
    for (std::size_t rank = first_dots; rank-- > 0;) {
        const std::size_t place = fewer.cluster();
        fewer.toggle(place);
        all[place] = rank;
    }
    for (std::size_t rank = first_dots; rank < area; ++rank) {
        const std::size_t place = more.gap();
        more.toggle(place);
        all[place] = rank;
    }
    return all;
}

Words thresholds() {
    // Short of a half, so that a whole code stays even if its arithmetic has left a small error.
    constexpr float largest = 0.5F - 1.0F / 64;
    const std::vector<std::size_t> all = ranks();
    Words words;
    for (std::size_t at = 0; at < side * wire::NOISE_PITCH; ++at) {
        const std::size_t rank = all[at / wire::NOISE_PITCH * side + at % wire::NOISE_PITCH % side];
        const float threshold = (static_cast<float>(rank) + 0.5F) / area - 0.5F;
        words.push_back(std::bit_cast<std::int32_t>(std::clamp(threshold, -largest, largest)));
    }
    return words;
}

} // namespace

const SharedWords& blue_noise() {
    // It is never destroyed, since a call may come from a static object's destructor.
    static const auto* const table = new SharedWords{std::make_shared<const Words>(thresholds())};
    return *table;
}

} // namespace clframe::detail
