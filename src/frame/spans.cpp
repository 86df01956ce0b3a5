#include "frame/spans.hpp"

#include "format/geometry.hpp"
#include "frame/images.hpp"
#include "frame/placement.hpp"
#include "frame/region_tree.hpp"
#include "runtime/access.hpp"
#include "runtime/buffer.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <set>

namespace clframe::detail {
namespace {

Region region_of(const Frame& frame, std::size_t plane, int picture = 0) {
    const auto& [buffer, layout] = Access::planes(frame)[plane];
    const PlaneSize size = plane_size(frame.desc(), plane);
    const auto owner = reinterpret_cast<std::uintptr_t>(buffer->owner);
    const std::size_t begin =
        buffer->origin + layout.offset_bytes + to_size(picture) * layout.picture_stride_bytes;
    const std::size_t end = begin + to_size(size.rows - 1) * layout.pitch_bytes + size.row_bytes;
    const std::size_t column = begin % layout.pitch_bytes;
    return {{owner, begin}, {owner, end}, layout.pitch_bytes, column, column + size.row_bytes};
}

template <typename Visit>
void for_each_region(const Frame& frame, const Visit& visit) {
    for (int picture = 0; picture < frame.desc().count; ++picture) {
        for (std::size_t plane = 0; plane < plane_count(frame.desc()); ++plane) {
            visit(region_of(frame, plane, picture));
        }
    }
}

/// Whether `frames[index]` lies where the spacing of the first two frames puts it.
bool continues_run(std::span<const Frame> frames, std::size_t index) {
    if (frames[0].desc().count != 1 || has_images(frames[0]) ||
        !identical(frames[index].desc(), frames[0].desc())) {
        return false;
    }
    for (std::size_t plane = 0; plane < plane_count(frames[0].desc()); ++plane) {
        const FramePlane& model = Access::planes(frames[0])[plane];
        const FramePlane& next = Access::planes(frames[index])[plane];
        if (next.buffer->id() != model.buffer->id() ||
            next.layout.pitch_bytes != model.layout.pitch_bytes) {
            return false;
        }
        const Region first = region_of(frames[0], plane);
        const Region second = region_of(frames[1], plane);
        if (second.begin < first.end ||
            next.layout.offset_bytes !=
                model.layout.offset_bytes + index * (second.begin.second - first.begin.second)) {
            return false;
        }
    }
    return true;
}

/// Evenly spaced frames as one.
Frame join(std::span<const Frame> run) {
    if (run.size() == 1) {
        return run[0];
    }
    auto planes = Access::planes(run[0]);
    for (std::size_t plane = 0; plane < plane_count(run[0].desc()); ++plane) {
        planes[plane].layout.picture_stride_bytes =
            Access::planes(run[1])[plane].layout.offset_bytes - planes[plane].layout.offset_bytes;
    }
    return Access::frame(run[0].context(), run[0].desc().with_count(static_cast<int>(run.size())),
                         planes);
}

RegionTree destination_regions(std::span<const JoinedFrames> batches) {
    std::vector<RegionTree::Entry> entries;
    for (std::size_t i = 0; i < batches.size(); ++i) {
        for_each_region(*batches[i][0], [&](const Region& region) {
            entries.push_back({region, i});
        });
    }
    return RegionTree{std::move(entries)};
}

} // namespace

std::vector<JoinedFrames> join_spans(const Spans& spans) {
    std::vector<JoinedFrames> batches;
    const std::size_t count = spans[0].size();
    for (std::size_t first = 0, length = 1; first < count; first += std::exchange(length, 1)) {
        const auto continues = [&](std::span<const Frame> frames) {
            return frames.size() < count || continues_run(frames.subspan(first), length);
        };
        while (length < std::min(count - first, to_size(max_count)) &&
               std::ranges::all_of(spans, continues)) {
            ++length;
        }
        std::ranges::transform(
            spans, batches.emplace_back().begin(), [&](std::span<const Frame> frames) {
                return frames.empty()
                           ? std::nullopt
                           : std::optional{join(
                                 frames.size() < count ? frames : frames.subspan(first, length))};
            });
    }
    return batches;
}

bool have_own_allocations(const Spans& spans) {
    struct Use {
        std::pair<std::uintptr_t, std::uintptr_t>
            begin; ///< The buffer's owner, and an address there.
        std::uintptr_t end;
        std::size_t pair;
    };
    const auto uses_of = [](const Frame& frame, std::size_t pair, const auto& take) {
        const RawBuffer* previous = nullptr;
        return std::ranges::all_of(Access::planes(frame), [&](const FramePlane& plane) {
            const RawBuffer* buffer = plane.buffer.get();
            return buffer == nullptr || std::exchange(previous, buffer) == buffer ||
                   take(Use{{reinterpret_cast<std::uintptr_t>(buffer->owner), buffer->origin},
                            buffer->origin + buffer->size_bytes,
                            pair});
        });
    };
    const std::size_t count = spans[0].size();
    std::vector<Use> written;
    written.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        uses_of(spans[0][i], i, [&](const Use& use) { return written.push_back(use), true; });
    }
    std::ranges::sort(written, {}, &Use::begin);
    const auto reaches = [](const Use& use, const Use& later) {
        return use.begin.first == later.begin.first && use.end > later.begin.second;
    };
    const auto is_apart = [&](const Use& read) {
        auto next = std::ranges::lower_bound(written, std::pair{read.begin.first, read.end}, {},
                                             &Use::begin);
        for (; next != written.begin() && reaches(next[-1], read); --next) {
            if (next[-1].pair != read.pair) {
                return false;
            }
        }
        return true;
    };
    bool are_apart = std::ranges::adjacent_find(written, reaches) == written.end();
    for (const std::span<const Frame> read : std::span{spans}.subspan(1)) {
        for (std::size_t i = 0; are_apart && i < read.size(); ++i) {
            are_apart = uses_of(read[i], read.size() < count ? count : i, is_apart);
        }
    }
    return are_apart;
}

bool check_independent(std::span<const JoinedFrames> batches) {
    const RegionTree written = destination_regions(batches);
    // Only the destinations that the tree finds need the exact test, and each of them only once.
    const auto overlaps_another = [&](const Frame& frame, std::size_t own) {
        std::set<std::size_t> tested;
        bool found = false;
        const std::function test = [&](std::size_t other) {
            found = found || (other != own && tested.insert(other).second &&
                              overlap(frame, *batches[other][0]));
        };
        for_each_region(frame, [&](const Region& region) { written.search(region, test); });
        return found;
    };
    bool are_apart = true;
    for (std::size_t i = 0; i < batches.size(); ++i) {
        for (const std::optional<Frame>& read : std::span{batches[i]}.subspan(1)) {
            if (read && overlaps_another(*read, i)) {
                refuse("one destination of the span overlaps what is read for another; use other "
                       "frames, or make the calls one by one");
            }
        }
        are_apart = are_apart && !overlaps_another(*batches[i][0], i);
    }
    return are_apart;
}

} // namespace clframe::detail
