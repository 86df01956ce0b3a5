// A refusal names the side that is wrong, and gives advice that suits the call.

#include <clframe/clframe.hpp>

#include "support/catch.hpp"
#include "support/harness.hpp"

using namespace clframe;
using namespace test;

namespace {

constexpr FrameDesc usual{Format::nv12, 8, 8};
constexpr FrameDesc wider{Format::nv12, 10, 8};
constexpr FrameDesc older{Format::nv12, 8, 8, 1, Matrix::bt601};

} // namespace

TEST_CASE("messages: a pipeline names its input") {
    const auto ignore = [](const auto& /*frame*/) {};
    Pipeline pipeline{context(), usual, usual.resized(4, 4), ignore, ignore};
    CHECK_REFUSED(pipeline.submit(HostFrame{wider}),
                  "the input is nv12 10x8 and the pipeline's source nv12 8x8");
    CHECK_REFUSED(pipeline.submit(HostFrame{older}),
                  "the input's matrix is bt601 and the pipeline's source's bt709");
    CHECK_REFUSED((Pipeline{context(), usual, usual.resized(0, 4), ignore, ignore}),
                  "the pipeline's destination: width 0");
}

TEST_CASE("messages: transfers name both sides, and a transform its second source") {
    const Stream stream{context()};
    const Frame frame{context(), usual};
    CHECK_REFUSED(upload(stream, HostFrame{wider}, frame),
                  "the host view is nv12 10x8 and the frame nv12 8x8");
    CHECK_REFUSED(download(stream, frame, HostFrame{wider}),
                  "the frame is nv12 8x8 and the host view nv12 10x8");
    CHECK_REFUSED(transform(stream, frame, Frame{context(), older}, frame, {"a + b"}),
                  "the second source's matrix is bt601");
}

TEST_CASE("messages: a crop that splits chroma cells names one that does not") {
    const Frame frame{context(), {Format::nv12, 9, 8}};
    CHECK_REFUSED(frame.crop({1, 3, 4, 2}), "crop 6x4 at 0,2 covers it with whole ones. To fill");
    CHECK_REFUSED(frame.crop({5, 0, 4, 2}), "crop 5x2 at 4,0 covers it");
    CHECK(frame.crop({4, 0, 5, 2}).desc().width == 5);
    CHECK_REFUSED((Frame{context(), {Format::yuyv422, 8, 8}}.crop({1, 1, 2, 1})),
                  "crop 4x1 at 0,1 covers it");
}
