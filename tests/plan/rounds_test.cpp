// The order of rectangles that overlap. These tests need no device.

#include "plan/rects/rects.hpp"
#include "support/catch.hpp"

#include <random>

using namespace clframe;
using namespace clframe::detail;

namespace {

/// Compares every pair.
std::vector<int> reference_rounds(const std::vector<Rect>& rects) {
    std::vector<int> rounds(rects.size());
    for (std::size_t i = 0; i < rects.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            const Rect& a = rects[i];
            const Rect& b = rects[j];
            if (a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
                b.y < a.y + a.height) {
                rounds[i] = std::max(rounds[i], rounds[j] + 1);
            }
        }
    }
    return rounds;
}

} // namespace

TEST_CASE("rounds: each rectangle takes the first after those that it overlaps") {
    const unsigned longest_side = GENERATE(2U, 12U, 90U);
    std::mt19937 random{longest_side};
    const auto below = [&](unsigned end) { return static_cast<int>(random() % end); };
    std::vector<Rect> rects;
    for (int index = 1; index <= 3000; ++index) {
        // Now and then, one covers whole tiles.
        const unsigned side = index % 700 == 0 ? 900 : longest_side;
        rects.push_back({below(400), below(150), 1 + below(side), 1 + below(side)});
    }
    rects.insert(rects.begin() + 2000, {0, 0, 300, 200});
    CHECK(rounds_of(rects) == reference_rounds(rects));
}

TEST_CASE("rounds: a crowd that lies apart shares one, and the same crowd again the next") {
    std::vector<Rect> rects;
    std::vector<int> expected;
    for (int index = 0; index < 3 * 256 * 256; ++index) {
        rects.push_back({index % 256, index / 256 % 256, 1, 1});
        expected.push_back(index / (256 * 256));
    }
    CHECK((rounds_of(rects) == expected));
}
