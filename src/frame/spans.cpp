#include "frame/spans.hpp"

#include "format/geometry.hpp"
#include "frame/images.hpp"
#include "frame/placement.hpp"
#include "runtime/access.hpp"
#include "runtime/buffer.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace clframe::detail {
namespace {

/// From the first byte of a plane to its last, within the memory's owner.
struct Extent {
    Extent(const Frame& frame, std::size_t plane, std::size_t its_launch) : launch{its_launch} {
        const auto& [buffer, layout] = Access::planes(frame)[plane];
        const PlaneSize size = plane_size(frame.desc(), plane);
        owner = buffer->owner;
        begin = buffer->origin + layout.offset_bytes;
        end = begin + to_size(frame.desc().count - 1) * layout.picture_stride_bytes +
              to_size(size.rows - 1) * layout.pitch_bytes + size.row_bytes;
    }

    const void* owner;
    std::size_t begin;
    std::size_t end;
    std::size_t launch;
};

/// Whether `frames[index]` lies where the spacing of the first two frames puts it.
bool continues_run(std::span<const Frame> frames, std::size_t index) {
    if (frames[0].desc().count != 1 || has_images(frames[0]) ||
        frames[index].desc() != frames[0].desc()) {
        return false;
    }
    for (std::size_t plane = 0; plane < plane_count(frames[0].desc()); ++plane) {
        const FramePlane& model = Access::planes(frames[0])[plane];
        const FramePlane& next = Access::planes(frames[index])[plane];
        if (next.buffer->handle() != model.buffer->handle() ||
            next.layout.pitch_bytes != model.layout.pitch_bytes) {
            return false;
        }
        const Extent first{frames[0], plane, 0};
        const Extent second{frames[1], plane, 0};
        if (second.begin < first.end ||
            next.layout.offset_bytes !=
                model.layout.offset_bytes + index * (second.begin - first.begin)) {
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

/// Only destinations whose extents meet those of `read` need the exact test.
void check_unwritten(const Frame& read, std::size_t own, std::span<const Extent> written,
                     std::span<const Operands> launches) {
    for (std::size_t plane = 0; plane < plane_count(read.desc()); ++plane) {
        const Extent extent{read, plane, own};
        const std::span same_owner{
            std::ranges::lower_bound(written, extent.owner, {}, &Extent::owner),
            std::ranges::upper_bound(written, extent.owner, {}, &Extent::owner)};
        for (const Extent& other : same_owner) {
            if (other.launch != own && other.begin < extent.end && extent.begin < other.end &&
                overlap(read, launches[other.launch].destination)) {
                refuse("one destination of the span overlaps what is read for another; use other "
                       "frames, or make the calls one by one");
            }
        }
    }
}

} // namespace

std::vector<Operands> join_spans(std::span<const Frame> sources,
                                 std::span<const Frame> destinations,
                                 std::span<const Frame> seconds) {
    if (sources.size() != destinations.size()) {
        refuse("there are ", sources.size(), " source(s) and ", destinations.size(),
               " destination(s)");
    }
    std::vector<Operands> launches;
    for (std::size_t first = 0; first < sources.size();) {
        const auto continues = [&](std::span<const Frame> frames, std::size_t length) {
            return frames.empty() || continues_run(frames.subspan(first), length);
        };
        std::size_t length = 1;
        while (length < std::min(sources.size() - first, to_size(max_count)) &&
               continues(sources, length) && continues(destinations, length) &&
               continues(seconds, length)) {
            ++length;
        }
        launches.push_back(
            {join(sources.subspan(first, length)), join(destinations.subspan(first, length))});
        if (!seconds.empty()) {
            launches.back().second = join(seconds.subspan(first, length));
        }
        first += length;
    }
    return launches;
}

void check_independent(std::span<const Operands> launches) {
    std::vector<Extent> written;
    for (std::size_t i = 0; i < launches.size(); ++i) {
        for (std::size_t plane = 0; plane < plane_count(launches[i].destination.desc()); ++plane) {
            written.emplace_back(launches[i].destination, plane, i);
        }
    }
    std::ranges::sort(written, {}, &Extent::owner);
    for (std::size_t i = 0; i < launches.size(); ++i) {
        check_unwritten(launches[i].source, i, written, launches);
        if (const std::optional<Frame>& second = launches[i].second) {
            check_unwritten(*second, i, written, launches);
        }
    }
}

} // namespace clframe::detail
