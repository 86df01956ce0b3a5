#include "frame/images.hpp"

#include "format/geometry.hpp"

namespace clframe::detail {
namespace {

using Triple = std::array<std::size_t, 3>;

/// A driver copies an image to or from rows without padding. A view that is narrower than its
/// image therefore goes by way of scratch memory, and leaves the pixels beside it alone.
void copy_plane(Submission& submission, const FramePlane& plane, PlaneSize size, bool to_image) {
    const RawBuffer& buffer = *plane.buffer;
    const std::size_t offset = plane.layout.offset_bytes;
    const std::size_t pitch = plane.layout.pitch_bytes;
    const std::size_t rows = to_size(size.rows);
    const bool narrower = size.row_bytes != pitch && rows > 1;
    const cl::Buffer& packed =
        narrower ? submission.scratch(size.row_bytes * rows).handle : buffer.handle;
    const std::size_t packed_at = narrower ? 0 : offset;

    const Triple corner{offset % pitch, offset / pitch, 0};
    const Triple bytes{size.row_bytes, rows, 1};
    const Triple first_pixel{corner[0] / buffer.image_pixel_bytes, corner[1], 0};
    const Triple pixels{size.row_bytes / buffer.image_pixel_bytes, rows, 1};
    if (to_image && narrower) {
        submission.command("clEnqueueCopyBufferRect", [&](auto& queue, cl::Event* done) {
            return queue.enqueueCopyBufferRect(buffer.handle, packed, corner, {}, bytes, pitch, 0,
                                               size.row_bytes, 0, nullptr, done);
        });
    }
    if (to_image) {
        submission.command("clEnqueueCopyBufferToImage", [&](auto& queue, cl::Event* done) {
            return queue.enqueueCopyBufferToImage(packed, buffer.image, packed_at, first_pixel,
                                                  pixels, nullptr, done);
        });
        return;
    }
    submission.command("clEnqueueCopyImageToBuffer", [&](auto& queue, cl::Event* done) {
        return queue.enqueueCopyImageToBuffer(buffer.image, packed, first_pixel, pixels, packed_at,
                                              nullptr, done);
    });
    if (narrower) {
        submission.command("clEnqueueCopyBufferRect", [&](auto& queue, cl::Event* done) {
            return queue.enqueueCopyBufferRect(packed, buffer.handle, {}, corner, bytes,
                                               size.row_bytes, 0, pitch, 0, nullptr, done);
        });
    }
}

void copy_planes(Submission& submission, const Frame& frame, bool to_images) {
    for (std::size_t plane = 0; has_images(frame) && plane < plane_count(frame.desc()); ++plane) {
        FramePlane rest = Access::planes(frame)[plane];
        const PlaneSize size = plane_size(frame.desc(), plane);
        const bool at_once = Access::state(frame.context()).quirks.copies_rectangles ||
                             size.row_bytes == rest.layout.pitch_bytes;
        for (int row = 0; row < (at_once ? 1 : size.rows); ++row) {
            copy_plane(submission, rest, {size.row_bytes, at_once ? size.rows : 1}, to_images);
            rest.layout.offset_bytes += rest.layout.pitch_bytes;
        }
    }
}

} // namespace

bool has_images(const Frame& frame) {
    return Access::planes(frame)[0].buffer->image() != nullptr;
}

void load_images(Submission& submission, const Frame& frame) {
    copy_planes(submission, frame, false);
}

void store_images(Submission& submission, const Frame& frame) {
    copy_planes(submission, frame, true);
}

} // namespace clframe::detail
