#include "plan/rects/rects.hpp"

#include "util/text.hpp"

namespace clframe::detail {
namespace {

bool intersect(const Rect& a, const Rect& b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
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
    TileLists earlier{256, 64};
    for (std::size_t index = 0; rects.size() > 1 && index < rects.size(); ++index) {
        const Rect& own = rects[index];
        earlier.under(own, [&](TileLists::Tile& tile) {
            // What overlaps a covered one overlaps this one too, so the lists stay short.
            std::erase_if(tile.numbers, [&](int number) {
                const Rect& other = rects[to_size(number)];
                if (intersect(own, other)) {
                    rounds[index] = std::max(rounds[index], rounds[to_size(number)] + 1);
                }
                return covers(own, other) || covers(own, tile.rect);
            });
            tile.numbers.push_back(static_cast<int>(index));
        });
    }
    return rounds;
}

} // namespace clframe::detail
