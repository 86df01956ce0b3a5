#pragma once

// What the operations that change rectangles of a frame in place have in common.

#include "cl/wire/rects.h"
#include "plan/plan.hpp"

#include <unordered_map>

namespace clframe::detail {

/// For a format without bit fields.
wire::Rasters rasters_of(const FormatInfo& info);

/// A pass whose last argument is the frame's rasters, and whose details have an extent.
Pass rasters_pass(const EntryPoint& entry, const FrameDesc& frame, const Conditions& conditions);

/// The part of the list's rectangle `index` that lies in the frame. Refuses a negative side.
Rect visible_part(const Rect& rect, std::size_t index, const FrameDesc& frame);

/// A value for each tile of a picture that some rectangle overlaps.
template <typename Value>
class Tiles {
public:
    struct Tile {
        Rect rect;
        Value value{};
    };

    Tiles(int tile_width, int tile_height) : width_{tile_width}, height_{tile_height} {}

    /// Calls `visit(rect, value)` for each tile that a rectangle of the picture overlaps.
    template <typename Visit>
    void under(const Rect& rect, const Visit& visit) {
        const Rect own = cells_over(rect, {.cell_width = width_, .cell_height = height_});
        for (int y = own.y; y < own.y + own.height; ++y) {
            for (int x = own.x; x < own.x + own.width; ++x) {
                const auto [place, is_new] = places_.try_emplace(y * max_side + x, tiles.size());
                if (is_new) {
                    tiles.push_back({{x * width_, y * height_, width_, height_}});
                }
                visit(tiles[place->second].rect, tiles[place->second].value);
            }
        }
    }

    std::vector<Tile> tiles;

private:
    int width_;
    int height_;
    std::unordered_map<int, std::size_t> places_;
};

/// Whether `outer` has every pixel of `inner`.
bool covers(const Rect& outer, const Rect& inner);

/// For each rectangle, the first round after those of all earlier ones that it overlaps. The time
/// is in proportion to their count, however they crowd.
std::vector<int> rounds_of(std::span<const Rect> rects);

} // namespace clframe::detail
