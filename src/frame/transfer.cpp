#include <clframe/transfer.hpp>

#include "format/geometry.hpp"
#include "format/rules.hpp"
#include "frame/images.hpp"
#include "frame/placement.hpp"
#include "runtime/context_state.hpp"
#include "runtime/queue/submission.hpp"

#include <algorithm>
#include <cstring>

namespace clframe {
namespace {

using namespace detail;

std::byte* row_at(const HostPlane& plane, int picture, int row) {
    return static_cast<std::byte*>(plane.data) + picture * plane.picture_stride_bytes +
           row * plane.pitch_bytes;
}

/// OpenCL has no negative pitches, so such views go through a packed copy.
bool is_bottom_up(const ConstHostView& view) {
    const std::span planes{view.planes.data(), plane_count(view.desc)};
    return std::ranges::any_of(planes, [](const auto& plane) { return plane.pitch_bytes < 0; });
}

void copy_rows(const HostView& from, const HostView& to) {
    for (std::size_t plane = 0; plane < plane_count(from.desc); ++plane) {
        const PlaneSize size = plane_size(from.desc, plane);
        for (int picture = 0; picture < from.desc.count; ++picture) {
            for (int row = 0; row < size.rows; ++row) {
                std::memcpy(row_at(to.planes[plane], picture, row),
                            row_at(from.planes[plane], picture, row), size.row_bytes);
            }
        }
    }
}

/// Takes in `next` if both are one run of bytes, and it follows on both sides.
bool absorb(RowTransfer& rows, const RowTransfer& next) {
    const std::size_t bytes = rows.row_bytes * rows.rows;
    if (!rows.is_contiguous() || !next.is_contiguous() || next.buffer != rows.buffer ||
        next.buffer_offset_bytes != rows.buffer_offset_bytes + bytes ||
        next.host != rows.host + bytes) {
        return false;
    }
    rows.row_bytes = bytes + next.row_bytes * next.rows;
    rows.rows = 1;
    return true;
}

/// Each piece is one command.
std::vector<RowTransfer> cut_pieces(Direction direction, const HostView& host, const Frame& frame) {
    std::vector<RowTransfer> pieces;
    for (int picture = 0; picture < host.desc.count; ++picture) {
        for (std::size_t index = 0; index < plane_count(host.desc); ++index) {
            const auto& [buffer, layout] = Access::planes(frame)[index];
            const PlaneSize size = plane_size(host.desc, index);
            const RowTransfer piece{.direction = direction,
                                    .buffer = buffer.get(),
                                    .host = row_at(host.planes[index], picture, 0),
                                    .row_bytes = size.row_bytes,
                                    .rows = to_size(size.rows),
                                    .buffer_offset_bytes =
                                        layout.offset_bytes +
                                        to_size(picture) * layout.picture_stride_bytes,
                                    .buffer_pitch_bytes = layout.pitch_bytes,
                                    .host_pitch_bytes = to_size(host.planes[index].pitch_bytes)};
            if (pieces.empty() || !absorb(pieces.back(), piece)) {
                pieces.push_back(piece);
            }
        }
    }
    return pieces;
}

/// Whether the frame's kernels work in that very memory.
bool lies_in(const Frame& frame, const HostView& view) {
    bool same = Access::state(frame.context()).quirks.works_in_borrowed;
    for (std::size_t index = 0; same && index < plane_count(view.desc); ++index) {
        const auto& [buffer, layout] = Access::planes(frame)[index];
        const auto& [data, pitch, stride] = view.planes[index];
        same = buffer->owner == nullptr &&
               buffer->origin + layout.offset_bytes == reinterpret_cast<std::uintptr_t>(data) &&
               std::cmp_equal(layout.pitch_bytes, pitch) &&
               (view.desc.count == 1 || std::cmp_equal(layout.picture_stride_bytes, stride));
    }
    return same;
}

Event transfer(const Stream& stream, Direction direction, const HostView& host,
               const Frame& frame) {
    const TracedCall call{stream, direction == Direction::to_device ? "upload" : "download"};
    const auto enqueue = [&](Submission& submission) {
        if (direction == Direction::to_host) {
            load_images(submission, frame);
        }
        for (const RowTransfer& piece : cut_pieces(direction, host, frame)) {
            submission.copy(piece);
        }
        if (direction == Direction::to_device) {
            store_images(submission, frame);
        }
    };
    return run_transfer(stream, host.pinned, std::cref(enqueue));
}

} // namespace

Event upload(const Stream& stream, const ConstHostView& source, const Frame& destination) {
    check_host_view(source);
    check_context(stream, destination, "destination");
    check_changeable(destination, "destination");
    check_same_pictures(source.desc, destination.desc(), {"host view", "frame"});
    if (!is_bottom_up(source)) {
        return transfer(stream, Direction::to_device, without_const(source), destination);
    }
    const HostFrame packed{source.desc};
    copy_rows(without_const(source), packed);
    return transfer(stream, Direction::to_device, packed, destination);
}

Event download(const Stream& stream, const Frame& source, const HostView& destination) {
    check_host_view(destination);
    check_context(stream, source, "source");
    check_same_pictures(source.desc(), destination.desc, {"frame", "host view"});
    if (!destination.pinned && lies_in(source, destination)) {
        stream.finish();
        return {};
    }
    if (!is_bottom_up(destination)) {
        return transfer(stream, Direction::to_host, destination, source);
    }
    const HostFrame packed{destination.desc};
    Event done = transfer(stream, Direction::to_host, packed, source);
    copy_rows(packed, destination);
    return done;
}

} // namespace clframe
