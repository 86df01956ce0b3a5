#include <clframe/clframe.hpp>
#include <clframe/interop/opencl.hpp>

#include "support/catch.hpp"
#include "support/harness.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

using namespace clframe;
using namespace test;

namespace {

Bytes counting(std::size_t size) {
    Bytes bytes(size);
    std::iota(bytes.begin(), bytes.end(), 0);
    return bytes;
}

} // namespace

TEST_CASE("transfers: every format, at any spacing on the device") {
    const Stream stream{context()};
    const Spacing spacing = GENERATE(Spacing::aligned, Spacing::bytes, Spacing::tight);
    for (const FormatInfo& info : all_formats()) {
        CAPTURE(info.name);
        const Picture picture{{info.format, 9, 5, 2}, Pattern::noise, 1};
        const GuardedFrame guarded{stream, picture.desc(), spacing, 2};
        upload(stream, picture.view(), guarded.frame());
        CHECK(guarded.read().bytes() == picture.bytes());
        CHECK(fetch(stream, guarded.frame()).bytes() == picture.bytes());
    }
}

TEST_CASE("transfers: each plane has its own pitch and place") {
    const Stream stream{context()};
    const FrameDesc desc{Format::nv12, 6, 4};
    const Frame frame{context(), desc};
    const Bytes decoded = counting(80);
    upload(stream, {desc, {{{decoded.data(), 8}, {&decoded[48], 16}}}}, frame);
    CHECK(fetch(stream, frame).bytes() == Bytes{0,  1,  2,  3,  4,  5,  8,  9,  10, 11, 12, 13,
                                                16, 17, 18, 19, 20, 21, 24, 25, 26, 27, 28, 29,
                                                48, 49, 50, 51, 52, 53, 64, 65, 66, 67, 68, 69});

    Bytes padded(80, 0xEE);
    download(stream, frame, {desc, {{{padded.data(), 8}, {&padded[48], 16}}}});
    for (std::size_t i = 0; i < padded.size(); ++i) {
        const bool pixel = i < 32 ? i % 8 < 6 : i >= 48 && i % 16 < 6;
        CHECK(padded[i] == (pixel ? decoded[i] : 0xEE));
    }
}

TEST_CASE("transfers: negative pitches") {
    const Stream stream{context()};
    const FrameDesc desc{Format::gray, 2, 3};
    const Frame frame{context(), desc};
    const Bytes bottom_up = counting(8);
    upload(stream, {desc, {{{&bottom_up[6], -3}}}}, frame);
    CHECK(fetch(stream, frame).bytes() == Bytes{6, 7, 3, 4, 0, 1});
    Bytes back(8, 99);
    download(stream, frame, {desc, {{{&back[6], -3}}}});
    CHECK(back == Bytes{0, 1, 99, 3, 4, 99, 6, 7});
}

TEST_CASE("transfers: ordinary memory may be reused at once, and pinned memory dropped") {
    const Stream stream{context()};
    const Picture picture{{Format::nv12, 1920, 1080, 2}, Pattern::noise, 3};
    const Frame frame{context(), picture.desc()};
    Picture reused = picture;
    upload(stream, reused.view(), frame);
    std::ranges::fill(reused.bytes(), 0);
    CHECK((fetch(stream, frame).bytes() == picture.bytes()));

    const Frame second{context(), picture.desc()};
    {
        const HostFrame pinned = HostFrame::pinned(context(), picture.desc());
        download(stream, frame, pinned);
        upload(stream, pinned, second);
    }
    CHECK((fetch(stream, second).bytes() == picture.bytes()));
}

TEST_CASE("transfers: bad views are refused") {
    const Stream stream{context()};
    const FrameDesc desc{Format::nv12, 1920, 2};
    const Frame frame{context(), desc};
    const Bytes bytes(desc.packed_bytes());
    const auto send = [&](const FrameDesc& described) {
        return upload(stream, ConstHostView::packed(described, bytes.data(), bytes.size()), frame);
    };
    CHECK_REFUSED(upload(stream, {desc, {{{bytes.data(), 1920}, {bytes.data(), 1900}}}}, frame),
                  "plane 1: pitch 1900 is less than the row's 1920 bytes");
    CHECK_REFUSED(upload(stream, {desc, {{{bytes.data(), 1920}}}}, frame),
                  "plane 1: the pointer is null");
    CHECK_REFUSED(send(desc.resized(1920, 4)), "takes 11520 bytes, but there are 5760");
    CHECK_REFUSED(send(desc.resized(960, 2)), "nv12 960x2");
    CHECK_REFUSED(send({Format::nv12, 1920, 2, 1, Matrix::bt601}), "matrix is bt601");
}

TEST_CASE("frames: views pick pictures, rectangles and planes, and keep the storage") {
    const Stream stream{context()};
    Picture picture{{Format::nv12, 4, 4, 2}};
    picture.bytes() = counting(48);
    const Frame second = [&] {
        const Frame whole{context(), picture.desc()};
        upload(stream, picture.view(), whole);
        return whole[1];
    }();
    CHECK(fetch(stream, second.crop({2, 2, 2, 2})).bytes() == Bytes{34, 35, 38, 39, 46, 47});
    CHECK(fetch(stream, second.plane(1)).bytes() == Bytes{40, 41, 42, 43, 44, 45, 46, 47});
    CHECK(second.plane(0).desc().effective_range() == Range::limited);
    CHECK(second.plane(1).desc().format == Format::u8x2);
    CHECK_REFUSED(second.crop({1, 0, 2, 2}), "splits the 2x2 chroma cells");
    CHECK_REFUSED(second[1], "not among the frame's 1");
    CHECK_REFUSED(second.plane(2), "plane 2 does not exist");
}

TEST_CASE("frames: more than the device can allocate is refused") {
    CHECK_REFUSED((Frame{context(), {Format::f32x4, max_side, max_side, 1000}}),
                  "can allocate at once");
}

TEST_CASE("frames: a caller's buffer is checked") {
    const FrameDesc desc{Format::gray, 8, 8};
    cl_mem buffer =
        clCreateBuffer(opencl::native(context()), CL_MEM_READ_ONLY, 64, nullptr, nullptr);
    const auto wrap = [&](const Context& owner, std::size_t offset) {
        return opencl::wrap(owner, desc, std::array{opencl::BufferPlane{buffer, {offset, 8}}});
    };
    CHECK_REFUSED(wrap(context(), 1), "64 bytes at offset 1 do not fit the buffer's 64");
    CHECK_REFUSED(wrap(Context{context().device()}, 0), "another OpenCL context");
    CHECK_REFUSED(opencl::wrap(context(), desc, {}), "has 1 plane(s), but 0 were given");
    CHECK_REFUSED(scale(Stream{context()}, Frame{context(), desc}, wrap(context(), 0)),
                  "CL_MEM_READ_ONLY");
    clReleaseMemObject(buffer);
}
