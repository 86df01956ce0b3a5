#include <clframe/transfer.hpp>

#include "format/geometry.hpp"
#include "format/rules.hpp"
#include "frame/images.hpp"
#include "frame/placement.hpp"

#include <algorithm>
#include <limits>

namespace clframe {

using namespace detail;

Mapping::Mapping(const Stream& stream, const Frame& frame)
    : stream_{stream}, frame_{frame}, view_{frame.desc()} {
    check_context(stream, frame, "frame");
    if (has_images(frame)) {
        Submission submission{stream};
        load_images(submission, frame);
        submission.finish();
    }
    Access::state(stream).prepare_direct_use();
    const std::span planes{Access::planes(frame).data(), plane_count(frame.desc())};
    regions_.reserve(planes.size());
    for (std::size_t first = 0; first < planes.size(); ++first) {
        if (view_.planes[first].data != nullptr) {
            continue;
        }
        // Overlapping maps are undefined, so the planes of one buffer share one.
        const Buffer& buffer = *planes[first].buffer;
        const auto shares = [&](std::size_t i) {
            return planes[i].buffer->handle() == buffer.handle();
        };
        std::size_t begin = std::numeric_limits<std::size_t>::max();
        std::size_t end = 0;
        for (std::size_t i = first; i < planes.size(); ++i) {
            if (shares(i)) {
                const auto& [offset, pitch, stride] = planes[i].layout;
                begin = std::min(begin, offset);
                end = std::max(end, offset + check_plane_spacing(frame.desc(), i, pitch, stride));
            }
        }
        cl_int status = CL_SUCCESS;
        void* data = Access::state(stream).queue.enqueueMapBuffer(
            buffer.handle, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, begin, end - begin, nullptr,
            nullptr, &status);
        if (status != CL_SUCCESS) {
            unmap();
            throw_driver_error(status, "clEnqueueMapBuffer");
        }
        regions_.push_back({&buffer, data});
        for (std::size_t i = first; i < planes.size(); ++i) {
            if (shares(i)) {
                const auto& [offset, pitch, stride] = planes[i].layout;
                view_.planes[i] = {static_cast<std::byte*>(data) + (offset - begin),
                                   static_cast<std::ptrdiff_t>(pitch),
                                   static_cast<std::ptrdiff_t>(stride)};
            }
        }
    }
}

Mapping::~Mapping() {
    try {
        check(unmap(), "clEnqueueUnmapMemObject");
        if (has_images(frame_)) {
            Submission submission{stream_};
            store_images(submission, frame_);
            submission.finish().wait();
        }
    } catch (...) {
        StreamState& stream = Access::state(stream_);
        const std::lock_guard lock{stream.mutex};
        stream.failure = std::current_exception();
    }
}

int Mapping::unmap() noexcept {
    const cl::CommandQueue& queue = Access::state(stream_).queue;
    cl_int failure = CL_SUCCESS;
    for (const Region& region : regions_) {
        cl::Event unmapped;
        const cl_int status =
            queue.enqueueUnmapMemObject(region.buffer->handle, region.data, nullptr, &unmapped);
        // Waiting lets the caller free borrowed memory next, or use the frame on another stream.
        if (status != CL_SUCCESS || unmapped.wait() != CL_SUCCESS) {
            const cl_int waited = queue.finish();
            failure = status != CL_SUCCESS ? status : std::min(failure, waited);
        }
    }
    return failure;
}

} // namespace clframe
