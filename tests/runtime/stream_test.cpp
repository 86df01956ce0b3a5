#include <clframe/clframe.hpp>
#include <clframe/interop/opencl.hpp>

#include "support/catch.hpp"
#include "support/harness.hpp"
#include "support/sandbox.hpp"

#include <unistd.h>

#include <fstream>
#include <future>

using namespace clframe;
using namespace test;

namespace {

constexpr FrameDesc big{Format::nv12, 96, 54};
constexpr FrameDesc small{Format::nv12, 64, 36};

/// Holds back a stream's later work until it is opened.
class Gate {
public:
    explicit Gate(const Stream& stream)
        : event_{clCreateUserEvent(opencl::native(stream.context()), nullptr)} {
        REQUIRE(clEnqueueBarrierWithWaitList(opencl::native(stream), 1, &event_, nullptr) ==
                CL_SUCCESS);
    }
    Gate(const Gate&) = delete;
    Gate& operator=(const Gate&) = delete;
    ~Gate() {
        clSetUserEventStatus(event_, CL_COMPLETE);
        clReleaseEvent(event_);
    }

private:
    cl_event event_;
};

long resident_bytes() {
    long pages = 0;
    std::ifstream{"/proc/self/statm"} >> pages >> pages;
    return pages * ::sysconf(_SC_PAGESIZE);
}

} // namespace

TEST_CASE("events: kernels and transfers are timed, in order") {
    const Stream stream{context(), {.shape = GENERATE(Shape::general, Shape::automatic)}};
    const Frame source{context(), big};
    const Frame destination{context(), small};
    const HostFrame output{small};
    const std::array events{upload(stream, Picture{big}.view(), source),
                            scale(stream, source, destination),
                            download(stream, destination, output)};
    std::chrono::nanoseconds previous_end{};
    for (const Event& event : events) {
        const std::optional<Timing> timing = event.timing();
        REQUIRE(timing.has_value() == (context().device().timer_resolution_ns != 0));
        if (timing) {
            CHECK(timing->queued <= timing->submitted);
            CHECK(timing->submitted <= timing->started);
            CHECK(previous_end <= timing->started);
            CHECK(timing->duration().count() > 0);
            previous_end = timing->ended;
        }
    }
}

TEST_CASE("events: timings are absent when off, and where the driver has no timer") {
    const auto timing_on = [](const Stream& stream) {
        return upload(stream, Picture{big}.view(), Frame{stream.context(), big}).timing();
    };
    Device no_timer = context().device();
    no_timer.timer_resolution_ns = 0;
    CHECK_FALSE(timing_on(Stream{context(), {.timings = false}}));
    CHECK_FALSE(timing_on(Stream{Context{no_timer}}));
    CHECK_FALSE(Event{}.timing());
}

TEST_CASE("streams: calls return before the work is done, and one stream waits for another") {
    const Stream first{context()};
    const Stream second{context()};
    const Frame source{context(), big};
    const Frame middle{context(), small};
    const Frame last{context(), big};
    upload(first, Picture::flat(big, {1, 2, 3}).view(), source);
    upload(first, Picture{small}.view(), middle);
    // Some drivers wait for the queue when they first load a kernel.
    const auto scale_on_first = [&](const Frame& from, const Frame& to) {
        return scale(first, from, to);
    };
    prepare(first, big, small, scale_on_first);
    prepare(first, small, big, scale_on_first);

    std::promise<bool> completed;
    Event done;
    {
        const Gate gate{first};
        second.wait(scale(first, source, middle));
        done = scale(second, middle, last);
        done.on_complete([&](bool succeeded) { completed.set_value(succeeded); });
        CHECK_FALSE(done.ready());
    }
    done.wait();
    CHECK(done.ready());
    CHECK(completed.get_future().get());
    CHECK(fetch(second, last).bytes() == Picture::flat(big, {1, 2, 3}).bytes());
}

TEST_CASE("streams: contexts live side by side, and wait for each other's events") {
    const Context other{context().device()};
    const Event event = scale(Stream{other}, Frame{other, big}, Frame{other, small});
    Stream{context()}.wait(event);
    CHECK(event.ready());
    CHECK(other.counters().launches == 1);
}

TEST_CASE("streams: CLFRAME_SHAPE overrides only the automatic choice") {
    const ScopedVariable unset{"CLFRAME_SHAPE", ""};
    CHECK(Stream{context()}.shape() ==
          (context().device().type == DeviceType::cpu ? Shape::cpu : Shape::gpu));
    const ScopedVariable variable{"CLFRAME_SHAPE", "general"};
    CHECK(Stream{context()}.shape() == Shape::general);
    CHECK(Stream{context(), {.shape = Shape::gpu}}.shape() == Shape::gpu);
}

TEST_CASE("streams: threads share a context, a kernel and even a stream") {
    const bool one_stream = GENERATE(false, true);
    const Stream shared{context()};
    const auto wrong_results = [&](double value) {
        const Stream stream = one_stream ? shared : Stream{context()};
        const Frame source{context(), big};
        const Frame destination{context(), small};
        int wrong = 0;
        for (int round = 0; round < 500; ++round) {
            const std::vector color{value, 1.0 * (round % 256), value};
            upload(stream, Picture::flat(big, color).view(), source);
            scale(stream, source, destination);
            wrong +=
                fetch(stream, destination).bytes() == Picture::flat(small, color).bytes() ? 0 : 1;
        }
        return wrong;
    };
    std::array<std::future<int>, 8> threads;
    double value = 0;
    for (std::future<int>& thread : threads) {
        thread = std::async(std::launch::async, wrong_results, ++value);
    }
    for (std::future<int>& thread : threads) {
        CHECK(thread.get() == 0);
    }
}

TEST_CASE("events: 100,000 dropped results leave memory flat", "[large]") {
#ifdef __SANITIZE_ADDRESS__
    report_skip("the sanitiser holds on to freed memory");
    return;
#endif
    const Stream stream{context()};
    const Frame source{context(), big.resized(8, 8)};
    const Frame destination{context(), big.resized(4, 4)};
    const auto call = [&](int thousands) {
        for (int i = 1; i <= 1000 * thousands; ++i) {
            scale(stream, source, destination);
            if (i % 100 == 0) {
                stream.finish();
            }
        }
        return resident_bytes();
    };
    const long before = call(5);
    REQUIRE(before > 0);
    CHECK(call(100) - before < 4'000'000);
}
