// The check that the pairs of a span are independent.

#include <clframe/clframe.hpp>

#include "frame/placement.hpp"
#include "frame/spans.hpp"
#include "support/catch.hpp"
#include "support/harness.hpp"

#include <algorithm>
#include <random>

using namespace clframe;
using namespace test;

namespace {

bool is_refused(std::span<const detail::JoinedFrames> batches) {
    return message_of<InvalidArgument>([&] {
               detail::check_independent(batches);
           }).find("overlaps what is read") != std::string::npos;
}

} // namespace

TEST_CASE("spans: overlap is found exactly where a test of every pair finds it") {
    // Two pitches over the same bytes, neither of which divides a plane's or a picture's offset.
    Bytes memory(8192);
    const FrameDesc desc{Format::nv12, 24, 12, 3};
    const auto borrowed = [&](std::size_t start, std::ptrdiff_t pitch) {
        return Frame::borrow(
            context(),
            {desc, {{{&memory[start], pitch, 1501}, {&memory[start + 803], pitch, 1501}}}});
    };
    const std::array wholes{borrowed(0, 29), borrowed(7, 58),
                            Frame{context(), desc.with_format(Format::yuv420p)}};
    std::mt19937 random{1};
    const auto below = [&](int end) {
        return static_cast<int>(random() % static_cast<unsigned>(end));
    };
    const auto view = [&] {
        const Frame& whole = wholes.at(random() % wholes.size());
        return whole.pictures(below(2), 1 + below(2))
            .crop({2 * below(10), 2 * below(5), 2 + 2 * below(3), 2 + 2 * below(2)});
    };
    int refused = 0;
    constexpr int rounds = 2000;
    for (int round = 0; round < rounds; ++round) {
        std::vector<detail::JoinedFrames> batches;
        for (int count = 2 + below(6); count > 0; --count) {
            batches.push_back(
                {view(), view(), below(4) == 0 ? std::optional{view()} : std::nullopt});
        }
        bool overlaps = false;
        for (const detail::JoinedFrames& reader : batches) {
            for (const detail::JoinedFrames& writer : batches) {
                overlaps |=
                    &reader != &writer && (detail::overlap(*reader[1], *writer[0]) ||
                                           (reader[2] && detail::overlap(*reader[2], *writer[0])));
            }
        }
        CAPTURE(round);
        REQUIRE(is_refused(batches) == overlaps);
        refused += overlaps ? 1 : 0;
    }
    CHECK(refused > rounds / 5);
    CHECK(refused < rounds * 4 / 5);
}

// A test of every pair would take these far beyond the time limit.
TEST_CASE("spans: 200,000 shuffled views of one frame are checked", "[large][thorough]") {
    constexpr int views = 200'000;
    const FrameDesc desc = GENERATE(FrameDesc{Format::nv12, 8, 2, views / 4}, // many pictures
                                    FrameDesc{Format::nv12, 20'000, 40},      // side by side
                                    FrameDesc{Format::yuv420p, 800, 1000},    // two pitches
                                    FrameDesc{Format::nv12, 40, 20'000, 2});  // through a batch
    const Frame whole{context(), desc};
    const int pictures = desc.count == 2 ? 2 : 1;
    std::vector<detail::JoinedFrames> batches;
    batches.reserve(views + 1);
    for (int picture = 0; picture < desc.count; picture += pictures) {
        for (int y = 0; y < desc.height; y += 2) {
            for (int x = 0; x < desc.width; x += 2) {
                const Frame tile = whole.pictures(picture, pictures).crop({x, y, 2, 2});
                batches.push_back({tile, tile});
            }
        }
    }
    REQUIRE(batches.size() == views);
    std::ranges::shuffle(batches, std::mt19937{1});
    CHECK_FALSE(is_refused(batches));
    batches.push_back(batches.front());
    CHECK(is_refused(batches));
}

TEST_CASE("spans: shuffled tiles are each inverted once, in place") {
    const Stream stream{context()};
    const Frame whole = send(stream, Picture{{Format::gray, 64, 64}});
    std::vector<Frame> tiles;
    tiles.reserve(256);
    for (int tile = 0; tile < 256; ++tile) {
        tiles.push_back(whole.crop({tile % 16 * 4, tile / 16 * 4, 4, 4}));
    }
    std::ranges::shuffle(tiles, std::mt19937{1});
    invert(stream, tiles, tiles);
    CHECK(fetch(stream, whole).bytes() == Bytes(4096, 255));
}
