#include "support/guarded_frame.hpp"

#include <clframe/interop/opencl.hpp>

#include "support/catch.hpp"

#include <algorithm>
#include <random>

namespace test {

using clframe::opencl::native;

GuardedFrame::GuardedFrame(const clframe::Stream& stream, const clframe::FrameDesc& desc,
                           Spacing spacing, std::uint32_t seed)
    : stream_{stream}, desc_{desc}, sizes_{Picture{desc}.planes()} {
    std::mt19937 random{seed};
    std::size_t unit = spacing == Spacing::aligned ? 16 : 1;
    if (spacing == Spacing::samples) {
        unit = static_cast<std::size_t>(spell(desc.format).bytes());
    }
    const auto gap = [&] {
        return spacing == Spacing::tight ? 0 : (2 * (random() % 4) + 1) * unit;
    };

    std::vector<clframe::opencl::BufferPlane> planes;
    for (const clframe::PlaneSize& size : sizes_) {
        const std::size_t pitch = (size.row_bytes + unit - 1) / unit * unit + gap();
        const std::size_t stride = pitch * static_cast<std::size_t>(size.rows) + gap();
        const std::size_t offset = gap();
        const std::size_t bytes = offset + stride * static_cast<std::size_t>(desc.count);
        Bytes& content =
            contents_.emplace_back(spacing == Spacing::tight ? bytes : (bytes + 3) / 4 * 4);
        std::ranges::generate(content, [&] { return static_cast<std::uint8_t>(random()); });
        planes.push_back({clCreateBuffer(native(stream.context()), CL_MEM_READ_WRITE,
                                         content.size(), nullptr, nullptr),
                          {offset, pitch, stride}});
    }
    frame_ = clframe::opencl::wrap(stream.context(), desc, planes);
    for (const clframe::opencl::BufferPlane& plane : planes) {
        clReleaseMemObject(plane.buffer);
    }
    send();
}

/// Calls `visit(plane, offset in its buffer, offset when packed, bytes)`.
template <typename Visit>
void GuardedFrame::for_each_row(const Visit& visit) const {
    std::size_t packed = 0;
    for (std::size_t picture = 0; picture < static_cast<std::size_t>(desc_.count); ++picture) {
        for (std::size_t plane = 0; plane < sizes_.size(); ++plane) {
            const auto [offset, pitch, stride] = frame_->layout(static_cast<int>(plane));
            for (std::size_t y = 0; y < static_cast<std::size_t>(sizes_[plane].rows); ++y) {
                visit(plane, offset + picture * stride + y * pitch, packed,
                      sizes_[plane].row_bytes);
                packed += sizes_[plane].row_bytes;
            }
        }
    }
}

void GuardedFrame::send() const {
    for (std::size_t plane = 0; plane < contents_.size(); ++plane) {
        REQUIRE(clEnqueueWriteBuffer(native(stream_), native(*frame_, static_cast<int>(plane)),
                                     CL_TRUE, 0, contents_[plane].size(), contents_[plane].data(),
                                     0, nullptr, nullptr) == CL_SUCCESS);
    }
}

void GuardedFrame::write(const Picture& picture) {
    for_each_row([&](std::size_t plane, std::size_t at, std::size_t packed, std::size_t bytes) {
        std::copy_n(&picture.bytes()[packed], bytes, &contents_[plane][at]);
    });
    send();
}

Picture GuardedFrame::read() const {
    std::vector<Bytes> now = contents_;
    for (std::size_t plane = 0; plane < now.size(); ++plane) {
        REQUIRE(clEnqueueReadBuffer(native(stream_), native(*frame_, static_cast<int>(plane)),
                                    CL_TRUE, 0, now[plane].size(), now[plane].data(), 0, nullptr,
                                    nullptr) == CL_SUCCESS);
    }
    Picture picture{desc_};
    for_each_row([&](std::size_t plane, std::size_t at, std::size_t packed, std::size_t bytes) {
        std::copy_n(&now[plane][at], bytes, &picture.bytes()[packed]);
        std::copy_n(&contents_[plane][at], bytes, &now[plane][at]);
    });
    const bool guards_intact = now == contents_;
    CHECK(guards_intact);
    return picture;
}

} // namespace test
