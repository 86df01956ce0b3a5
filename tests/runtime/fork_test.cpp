// The child of a process that has used OpenCL. Python's tests cover a use by another library.

#include <clframe/clframe.hpp>

#include "support/catch.hpp"
#include "support/gate.hpp"
#include "support/harness.hpp"

#include <sys/wait.h>
#include <unistd.h>

using namespace clframe;
using namespace test;

namespace {

bool names_the_fork(const std::function<void()>& call) {
    try {
        call();
    } catch (const Error& error) {
        return std::string_view{error.what()}.find("is a fork") != std::string_view::npos;
    }
    return false;
}

} // namespace

TEST_CASE("fork: the child's calls name the cause, and its objects end without waiting") {
    constexpr FrameDesc desc{Format::gray, 16, 16};
    std::optional<Stream> stream{context()};
    const Frame frame{context(), desc};
    std::optional<HostFrame> pinned = HostFrame::pinned(context(), desc);
    std::optional<Pipeline> pipeline{
        std::in_place,
        context(),
        desc,
        desc,
        [](const PipelineFrame& own) { invert(own.stream, own.source, own.destination); },
        [](const PipelineOutput& /*output*/) {},
        PipelineOptions{.later = 1}};
    pipeline->submit();
    invert(*stream, frame).wait();
    std::optional<Gate> gate{*stream};
    const Event pending = invert(*stream, frame);

    const std::vector<std::function<void()>> calls{[] { (void)list_devices(); },
                                                   [] { (void)Context{context().device()}; },
                                                   [] { (void)Stream{context()}; },
                                                   [&] {
                                                       (void)Frame{context(), desc};
                                                   },
                                                   [&] { invert(*stream, frame); },
                                                   [&] { (void)invert(context(), *pinned); },
                                                   [&] {
                                                       (void)Mapping{*stream, frame};
                                                   },
                                                   [&] { pending.wait(); },
                                                   [&] { stream->finish(); },
                                                   [&] { pipeline->finish(); }};
    const pid_t child = ::fork();
    if (child == 0) {
        ::alarm(60);
        const auto named = std::ranges::find_if_not(calls, names_the_fork) - calls.begin();
        pipeline.reset();
        pinned.reset();
        stream.reset();
        ::_exit(static_cast<int>(named));
    }
    int status = 0;
    REQUIRE(::waitpid(child, &status, 0) == child);
    gate.reset();
    REQUIRE(WIFEXITED(status));
    CHECK(WEXITSTATUS(status) == std::ssize(calls));
    CHECK_NOTHROW(pipeline->finish());
}
