#include "plan/rects/rects.hpp"

#include "util/text.hpp"

namespace clframe::detail {
namespace {

bool intersect(const Rect& a, const Rect& b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

/// The rounds of the rectangles that lie in one tile. A few are a list. A crowd is a number for
/// each pixel, so that a rectangle's cost does not grow with the count of those before it.
class TileRounds {
public:
    static constexpr int width = 256;
    static constexpr int height = 64;

    /// The first round after those under `part`, which lies within the tile, counted from its
    /// corner.
    [[nodiscard]] int first_free(const Rect& part) const {
        int round = 0;
        for (const Entry& entry : list_) {
            round = std::max(round, intersect(part, entry.part) ? entry.first_free : 0);
        }
        for (int y = part.y; !pixels_.empty() && y < part.y + part.height; ++y) {
            for (const int own :
                 std::span{pixels_}.subspan(place(part.x, y), to_size(part.width))) {
                round = std::max(round, own);
            }
        }
        return round;
    }

    /// The round is first_free() or a later one.
    void add(const Rect& part, int round) {
        // What overlaps a covered rectangle overlaps this one too.
        std::erase_if(list_, [&](const Entry& entry) { return covers(part, entry.part); });
        if (covers(part, {0, 0, width, height})) {
            pixels_.clear();
        }
        list_.push_back({part, round + 1});
        if (pixels_.empty() && list_.size() <= longest_list) {
            return;
        }
        pixels_.resize(place(0, height));
        for (const auto& [own, first_free] : list_) {
            for (int y = own.y; y < own.y + own.height; ++y) {
                std::fill_n(&pixels_[place(own.x, y)], own.width, first_free);
            }
        }
        list_.clear();
    }

private:
    static constexpr std::size_t longest_list = 64;

    struct Entry {
        Rect part;
        int first_free;
    };

    static std::size_t place(int x, int y) { return to_size(y * width + x); }

    std::vector<Entry> list_;
    std::vector<int> pixels_;
};

/// The part of `rect` in a tile that it overlaps, counted from the tile's corner.
Rect part_in(const Rect& tile, const Rect& rect) {
    return clipped({rect.x - tile.x, rect.y - tile.y, rect.width, rect.height},
                   {Format::gray, tile.width, tile.height});
}

} // namespace

wire::Rasters rasters_of(const FormatInfo& info) {
    wire::Rasters made{coding(info), 0, {}};
    for (int index = 0; index < info.component_count; ++index) {
        const Component& own = info.components[to_size(index)];
        const std::span known = std::span{made.rasters}.first(to_size(made.count));
        const auto place = std::ranges::find_if(known,
                                                [&](const wire::Raster& raster) {
                                                    return raster.plane == own.plane &&
                                                           raster.cell_width == own.cell_width;
                                                }) -
                           known.begin();
        if (place == made.count) {
            made.rasters[made.count++] = {
                own.plane, own.step, own.cell_width, own.cell_height, {-1, -1, -1, -1}};
        }
        made.rasters[place].components[own.offset] = index;
    }
    return made;
}

Pass rasters_pass(const EntryPoint& entry, const FrameDesc& frame, const Conditions& conditions) {
    const Words rasters = words_of(rasters_of(format_info(frame.format)));
    Program program{entry, conditions.shape_for_samples(), SAMPLER_DIRECT};
    program.formats = program.shape != Shape::general ? rasters : Words{};
    Pass pass = grouped_pass(std::move(program), 128, conditions);
    pass.arguments = {rasters};
    pass.takes_details = true;
    pass.group_extent = {1, 1};
    return pass;
}

Rect visible_part(const Rect& rect, std::size_t index, const FrameDesc& frame) {
    if (rect.width < 0 || rect.height < 0) {
        refuse("rectangle ", index, " is ", rect.width, 'x', rect.height,
               ", and a side cannot be negative");
    }
    return clipped(rect, frame);
}

bool covers(const Rect& outer, const Rect& inner) {
    return outer.x <= inner.x && outer.y <= inner.y &&
           outer.x + outer.width >= inner.x + inner.width &&
           outer.y + outer.height >= inner.y + inner.height;
}

std::vector<int> rounds_of(std::span<const Rect> rects) {
    std::vector<int> rounds(rects.size());
    Tiles<TileRounds> earlier{TileRounds::width, TileRounds::height};
    for (std::size_t index = 0; rects.size() > 1 && index < rects.size(); ++index) {
        const Rect& own = rects[index];
        int& round = rounds[index];
        earlier.under(own, [&](const Rect& tile, const TileRounds& known) {
            round = std::max(round, known.first_free(part_in(tile, own)));
        });
        earlier.under(own, [&](const Rect& tile, TileRounds& known) {
            known.add(part_in(tile, own), round);
        });
    }
    return rounds;
}

} // namespace clframe::detail
