#include "plan/rects/draw.hpp"

#include "plan/color/codes.hpp"
#include "plan/rects/rects.hpp"
#include "plan/rows/bit_fields.hpp"
#include "util/text.hpp"

#include <utility>

namespace clframe::detail {
namespace {

constexpr EntryPoint entry{"draw.cl", "draw_general", "draw_gpu", "draw_cpu"};

constexpr int tile_words = sizeof(wire::DrawTile) / 4;
constexpr int bar_words = sizeof(wire::Bar) / 4;

/// The parts of an item that show; some may be empty.
std::array<Rect, 4> bars_of(const DrawItem& item, std::size_t index, const FrameDesc& frame) {
    const Rect& rect = item.rect;
    const Rect whole = visible_part(rect, index, frame);
    if (item.thickness < 0) {
        refuse("rectangle ", index, " has the negative thickness ", item.thickness);
    }
    const int thick = item.thickness;
    if (whole.width == 0 || thick == 0 || thick > std::min(rect.width, rect.height) / 2) {
        return {whole};
    }
    // The far sides may lie beyond what an int holds.
    const auto far = [&](int start, int length) {
        return static_cast<int>(
            std::min<std::int64_t>(std::int64_t{start} + length - thick, max_side));
    };
    return {clipped({rect.x, rect.y, rect.width, thick}, frame),
            clipped({rect.x, far(rect.y, rect.height), rect.width, thick}, frame),
            clipped({rect.x, rect.y, thick, rect.height}, frame),
            clipped({far(rect.x, rect.width), rect.y, thick, rect.height}, frame)};
}

} // namespace

Plan plan_draw(const Geometry& geometry, const Conditions& conditions) {
    return without_bit_fields(geometry, conditions, [&](const Geometry& planar) {
        return rasters_pass(entry, planar.destination, conditions);
    });
}

Details draw_details(std::span<const DrawItem> items, const FrameDesc& frame) {
    Tiles<std::vector<int>> lists{wire::DRAW_TILE_WIDTH, wire::DRAW_TILE_HEIGHT};
    Words bars;
    Samples samples{};
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (index == 0 || items[index].color != items[index - 1].color) {
            samples = with_subject([&] { return samples_of(unpacked(frame), items[index].color); },
                                   "rectangle ", index);
        }
        for (const Rect& bar : bars_of(items[index], index, frame)) {
            if (bar.width == 0) {
                continue;
            }
            lists.under(bar, [&](const Rect& tile, std::vector<int>& numbers) {
                if (covers(bar, clipped(tile, frame))) {
                    numbers.clear();
                }
                numbers.push_back(static_cast<int>(bars.size()) / bar_words);
            });
            append_words(bars, wire::Bar{bar.x,
                                         bar.y,
                                         bar.x + bar.width,
                                         bar.y + bar.height,
                                         {samples[0], samples[1], samples[2], samples[3]}});
        }
    }

    const auto tile_count = static_cast<int>(lists.tiles.size());
    Details details{.words = {}, .extent = {tile_count, 1}};
    int end = tile_count * tile_words;
    for (const auto& [rect, numbers] : lists.tiles) {
        const int start = std::exchange(end, end + static_cast<int>(numbers.size()));
        append_words(details.words, wire::DrawTile{rect.x, rect.y, start, end});
    }
    for (const auto& tile : lists.tiles) {
        for (const int number : tile.value) {
            details.words.push_back(end + number * bar_words);
        }
    }
    details.words.insert(details.words.end(), bars.begin(), bars.end());
    return details;
}

} // namespace clframe::detail
