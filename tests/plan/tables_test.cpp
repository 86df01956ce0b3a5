// The memory that plans hold, and the cache that keeps them.

#include "plan/resample/resize.hpp"
#include "support/catch.hpp"
#include "util/recent_cache.hpp"

namespace {

using namespace clframe;
using namespace clframe::detail;
using enum Format;

constexpr Conditions gpu{Shape::gpu, {}, 32768, 256};
constexpr std::size_t mebibyte = std::size_t{1} << 20U;

Plan blurring(const FrameDesc& desc, const BlurOptions& options) {
    return plan_blur({desc, desc}, options, gpu);
}

std::size_t table_bytes(const Plan& plan) {
    return plan.passes.back().tables->capacity() * sizeof(std::int32_t);
}

} // namespace

TEST_CASE("tables: a longer side adds one word for each pixel of a blur") {
    const BlurOptions wide{.sigma = 20,
                           .edge = GENERATE(Edge::renormalize, Edge::mirror, Edge::clamp)};
    const auto bytes = [&](int width, int height, Scan scan = Scan::progressive) {
        FrameDesc desc{gray, width, height};
        desc.scan = scan;
        return table_bytes(blurring(desc, wide));
    };
    constexpr std::size_t added = (32768 - 2048) * sizeof(std::int32_t);
    CHECK(bytes(32768, 1) == bytes(2048, 1) + added);
    CHECK(bytes(1, 32768) == bytes(1, 2048) + added);
    CHECK(bytes(1, 32768, Scan::top_first) == bytes(1, 2048, Scan::top_first) + added);
}

TEST_CASE("tables: the widest blur takes no more bytes than the manual says") {
    CHECK(table_bytes(blurring({gray, 32768, 1}, {.sigma = BlurOptions::max_sigma})) <
          3 * mebibyte);
    CHECK(table_bytes(blurring({nv12, 3840, 2160}, {.sigma = BlurOptions::max_sigma})) <
          6 * mebibyte);
}

TEST_CASE("tables: the planner keeps the weights of a blur's interior once") {
    const Taps taps =
        make_taps({.source_length = 32768, .destination_length = 32768}, {.box = 101});
    CHECK(taps.weights.size() == 101 * (50 + 1 + 50));
}

TEST_CASE("tables: a cache keeps its number of plans, however large they are") {
    RecentCache<int, Plan, 64> cache;
    int planned = 0;
    const auto use = [&](int number) {
        cache.obtain(number, [&] {
            ++planned;
            return blurring({nv12, 800, 800}, {.sigma = number < 7 ? 128 - number : 1.0});
        });
    };
    for (int call = 0; call < 3 * 64; ++call) {
        use(call % 64);
    }
    CHECK(planned == 64);
    use(64);
    use(0);
    CHECK(planned == 66);
}
