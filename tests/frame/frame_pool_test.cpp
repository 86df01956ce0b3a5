#include <clframe/clframe.hpp>

#include "support/catch.hpp"
#include "support/harness.hpp"

#include <algorithm>
#include <future>

using namespace clframe;
using namespace test;

namespace {

constexpr FrameDesc desc{Format::nv12, 70, 30};

} // namespace

TEST_CASE("pool: a frame comes back when its last view has gone") {
    const FramePool pool{context(), desc, 2};
    const std::uint64_t allocations = context().counters().allocations;
    std::optional<Frame> view = pool.acquire().plane(1);
    CHECK(pool.available() == 1);
    for (int i = 0; i < 100; ++i) {
        CHECK(pool.acquire().desc() == desc);
    }
    view.reset();
    CHECK(pool.available() == 2);
    CHECK(context().counters().allocations == allocations);
}

TEST_CASE("pool: it grows, and its frames are apart and outlive it") {
    const Stream stream{context()};
    std::vector<Frame> frames;
    {
        const FramePool pool{context(), desc, 3};
        for (int i = 0; i < 5; ++i) {
            fill(stream, frames.emplace_back(pool.acquire()), Color::codes(i, i, i));
        }
        CHECK(pool.size() == 5);
        CHECK(pool.available() == 0);
    }
    invert(stream, frames, frames);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const double code = 255 - static_cast<double>(i);
        check_exact(fetch(stream, frames[i]), Picture::flat(desc, {code, code, code}).values());
    }
}

TEST_CASE("pool: threads share it") {
    const FramePool pool{context(), desc};
    const auto churn = [&] {
        for (int i = 0; i < 2000; ++i) {
            (void)pool.acquire();
        }
    };
    auto other = std::async(std::launch::async, churn);
    churn();
    other.get();
    CHECK(pool.size() <= 2);
    CHECK(pool.available() == pool.size());
}

TEST_CASE("pool: bad arguments are refused") {
    CHECK_REFUSED(FramePool(context(), desc, -1), "not -1");
    CHECK_REFUSED(FramePool(context(), desc.resized(0, 1)), "width");
}

TEST_CASE("blocking calls: a repeated one allocates nothing on the device") {
    const Picture source{desc, Pattern::noise, 1};
    const Result first = scale(context(), source.view(), desc.resized(40, 20));
    const std::uint64_t allocations = context().counters().allocations;
    (void)invert(context(), Picture{desc.resized(20, 10)}.view());
    const Result again = scale(context(), source.view(), desc.resized(40, 20));
    CHECK(context().counters().allocations == allocations);
    CHECK(std::ranges::equal(first.picture.bytes(), again.picture.bytes()));
}
