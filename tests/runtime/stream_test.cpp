#include <clframe/clframe.hpp>
#include <clframe/interop/opencl.hpp>

#include "runtime/device/quirks.hpp"
#include "support/catch.hpp"
#include "support/gate.hpp"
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

TEST_CASE("events: one that is kept after many were dropped ends with its own call") {
    const Stream stream{context(), {.timings = false}};
    const Frame frame = send(stream, Picture{small});
    const auto after_many = [&] {
        for (int call = 0; call < 20; ++call) {
            invert(stream, frame);
        }
        return invert(stream, frame);
    };
    after_many().wait();
    {
        std::optional<Gate> before{std::in_place, stream};
        const Event kept = after_many();
        const Gate behind{stream};
        const Event later = invert(stream, frame);
        CHECK_FALSE(kept.ready());
        before.reset();
        kept.wait();
        CHECK_FALSE(later.ready());
    }
    CHECK(fetch(stream, frame).bytes() == Bytes(small.packed_bytes(), 255));

    Event orphan;
    {
        const Stream brief{context(), {.timings = false}};
        for (int call = 0; call < 20; ++call) {
            orphan = {};
            orphan = invert(brief, frame);
        }
    }
    CHECK(orphan.ready());

    const Event finished = after_many();
    stream.finish();
    CHECK(finished.ready());
    const Event mapped = after_many();
    const Mapping mapping{stream, frame};
    CHECK(mapped.ready());
}

TEST_CASE("streams: 8 threads invert 1,000 frames each, and get their own values") {
    const auto wrong_results = [](int thread) {
        const Stream stream{context(), {.timings = false}};
        const Frame frame{context(), {Format::gray, 16, 4}};
        int wrong = 0;
        for (int round = 0; round < 1000; ++round) {
            upload(stream, Picture::flat(frame.desc(), {1.0 * thread}).view(), frame);
            invert(stream, frame);
            wrong += std::ranges::count(fetch(stream, frame).bytes(), 255 - thread) == 64 ? 0 : 1;
        }
        return wrong;
    };
    std::array<std::future<int>, 8> threads;
    int number = 0;
    for (std::future<int>& thread : threads) {
        thread = std::async(std::launch::async, wrong_results, number++);
    }
    for (std::future<int>& thread : threads) {
        CHECK(thread.get() == 0);
    }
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
    const bool suits_cpu_shape = context().device().type == DeviceType::cpu &&
                                 detail::find_quirks(context().device()).runs_long_loops;
    CHECK(Stream{context()}.shape() == (suits_cpu_shape ? Shape::cpu : Shape::gpu));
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
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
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
