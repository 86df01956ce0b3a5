// prepare() with frames as the models of a layout.

#include <clframe/clframe.hpp>
#include <clframe/interop/opencl.hpp>

#include "frame/placement.hpp"
#include "support/catch.hpp"
#include "support/harness.hpp"

using namespace clframe;
using namespace test;

namespace {

/// All that the choice of a kernel asks about where a frame lies.
std::array<std::size_t, 3> traits_of(const Frame& frame) {
    return {detail::row_alignment(frame), detail::readable_in_chunks(frame, 16),
            detail::readable_in_words(frame)};
}

void check_stand_in(const Stream& stream, const Frame& model) {
    int calls = 0;
    prepare(stream, model, model, [&](const Frame& from, const Frame& to) {
        for (const Frame& frame : {from, to}) {
            CHECK(frame.desc() == model.desc());
            CHECK(traits_of(frame) == traits_of(model));
            CHECK_FALSE(detail::overlap(frame, model));
        }
        CHECK_FALSE(detail::overlap(from, to));
        ++calls;
        return Event{};
    });
    CHECK(calls == 1);
}

} // namespace

TEST_CASE("prepare: the call gets other memory that is laid out like the models") {
    const Stream stream{context()};
    const Frame whole{context(), {Format::yuv420p, 64, 8, 2}};
    Bytes memory(1024);
    for (const std::size_t offset : {0U, 1U, 2U, 4U, 16U, 18U, 32U}) {
        CAPTURE(offset);
        check_stand_in(stream, whole[1].crop({static_cast<int>(offset / 2 * 2), 2, 10, 4}));
        for (const std::size_t pitch : {30U, 31U, 32U}) {
            CAPTURE(pitch);
            const FrameDesc desc{Format::gray, 30, 4};
            const Frame borrowed = Frame::borrow(
                context(), {desc, {{{&memory[offset], static_cast<std::ptrdiff_t>(pitch)}}}});
            check_stand_in(stream, borrowed);
            check_stand_in(stream, borrowed.crop({2, 1, 20, 2}));
            cl_mem buffer = clCreateBuffer(opencl::native(context()), CL_MEM_READ_WRITE,
                                           offset + 3 * pitch + 30, nullptr, nullptr);
            check_stand_in(stream,
                           opencl::wrap(context(), desc,
                                        std::array{opencl::BufferPlane{buffer, {offset, pitch}}}));
            clReleaseMemObject(buffer);
        }
    }
    CHECK_REFUSED(prepare(Stream{Context{context().device()}}, whole, whole, {}),
                  "another context");
}

TEST_CASE("prepare: a call on an unaligned crop then builds nothing, and no pixel has changed") {
    const Context fresh{context().device()};
    const Stream stream{fresh, {.shape = Shape::gpu}};
    const auto programs = [&] {
        return fresh.counters().programs_built + fresh.counters().programs_loaded;
    };
    const Picture picture{{Format::gray, 64, 8}, Pattern::noise, 1};
    const Frame whole = send(stream, picture);
    const Frame source = whole.crop({3, 0, 20, 4});
    const Frame destination = whole.crop({5, 4, 20, 4});
    const auto call = [&](const Frame& from, const Frame& to) { return invert(stream, from, to); };

    prepare(stream, source.desc(), destination.desc(), call);
    CHECK(programs() == 1);
    prepare(stream, source, destination, call);
    CHECK(programs() == 2);
    CHECK(fetch(stream, whole).bytes() == picture.bytes());
    call(source, destination).wait();
    CHECK(programs() == 2);
}
