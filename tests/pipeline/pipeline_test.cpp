#include <clframe/clframe.hpp>

#include "support/catch.hpp"
#include "support/harness.hpp"
#include "support/sandbox.hpp"

#include <algorithm>
#include <future>
#include <numeric>

using namespace clframe;
using namespace test;

namespace {

constexpr FrameDesc desc{Format::nv12, 70, 34};

void inverting(const PipelineFrame& frame) {
    invert(frame.stream, frame.source, frame.destination);
}

void submit_number(Pipeline& pipeline, int number) {
    std::ranges::fill(pipeline.input().bytes(), static_cast<std::byte>(number));
    pipeline.submit();
}

/// The numbers that submit_number() gave to the inverted frames, or -1 for a mixed frame.
struct Log {
    void operator()(const PipelineOutput& output) {
        const auto bytes = output.bytes;
        const bool flat = std::ranges::count(bytes, bytes[0]) == std::ssize(bytes);
        numbers.push_back(flat && output.number == numbers.size() ? std::to_integer<int>(~bytes[0])
                                                                  : -1);
    }

    std::vector<int> numbers;
};

std::vector<int> first_numbers(std::size_t count) {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

/// The frame of the FrameError that the run ends in.
std::optional<std::uint64_t> failing_frame(Pipeline& pipeline) {
    try {
        for (int number = 0; number < 50; ++number) {
            submit_number(pipeline, number);
        }
        pipeline.finish();
    } catch (const FrameError& error) {
        CHECK_ERROR(std::domain_error, error.rethrow_cause(), "broken");
        return error.frame();
    }
    return std::nullopt;
}

} // namespace

TEST_CASE("pipeline: frames come back in order, from memory that does not grow") {
    const int depth = GENERATE(1, 4);
    Log log;
    Pipeline pipeline{contexts(), desc, desc, inverting, std::ref(log), {.depth = depth}};
    std::uint64_t allocations = 0;
    for (int number = 0; number < 200; ++number) {
        submit_number(pipeline, number);
        allocations = number == 50 ? context().counters().allocations : allocations;
    }
    pipeline.finish();
    CHECK(log.numbers == first_numbers(200));
    CHECK(context().counters().allocations == allocations);

    // The caller's own memory may be reused at once.
    const HostFrame own{desc};
    for (int number = 200; number < 220; ++number) {
        std::ranges::fill(own.bytes(), static_cast<std::byte>(number));
        pipeline.submit(own);
    }
    pipeline.finish();
    CHECK(log.numbers == first_numbers(220));
}

TEST_CASE("pipeline: frames are submitted while a delivery waits, up to the depth") {
    std::promise<void> release;
    const std::shared_future<void> released = release.get_future();
    Log log;
    Pipeline pipeline{context(),
                      desc,
                      desc,
                      inverting,
                      [&](const PipelineOutput& output) {
                          released.wait();
                          log(output);
                      },
                      {.depth = 3}};
    for (int number = 0; number < 3; ++number) {
        submit_number(pipeline, number);
    }
    auto fourth = std::async(std::launch::async, [&] { submit_number(pipeline, 3); });
    const auto status = fourth.wait_for(std::chrono::milliseconds{100});
    release.set_value();
    fourth.get();
    pipeline.finish();
    CHECK(status == std::future_status::timeout);
    CHECK(log.numbers == first_numbers(4));
}

TEST_CASE("pipeline: the earliest failure reaches the caller, after the frames before it") {
    const std::uint64_t in_work = GENERATE(0U, 7U, 49U, 99U);
    const std::uint64_t in_delivery = GENERATE(0U, 6U, 49U);
    Log log;
    const auto fail_at = [](std::uint64_t number, std::uint64_t failing) {
        if (number == failing) {
            throw std::domain_error{"broken"};
        }
    };
    Pipeline pipeline{contexts(), desc, desc,
                      [&](const PipelineFrame& frame) {
                          inverting(frame);
                          fail_at(frame.number, in_work);
                      },
                      [&](const PipelineOutput& output) {
                          fail_at(output.number, in_delivery);
                          log(output);
                      }};
    const std::uint64_t earliest = std::min(in_work, in_delivery);
    CHECK(failing_frame(pipeline) == earliest);
    CHECK(log.numbers == first_numbers(earliest));
    CHECK_ERROR(FrameError, pipeline.submit(), "frame " + std::to_string(earliest) + ": broken");
    CHECK_ERROR(FrameError, pipeline.finish(), "broken");
}

TEST_CASE("pipeline: its end delivers every frame") {
    const int later = GENERATE(0, 2);
    Log log;
    std::optional<Frame> kept;
    {
        Pipeline pipeline{context(),
                          desc,
                          desc,
                          [&](const PipelineFrame& frame) {
                              inverting(frame);
                              kept = frame.destination;
                          },
                          std::ref(log),
                          {.later = later}};
        for (int number = 0; number < 10; ++number) {
            submit_number(pipeline, number);
        }
    }
    CHECK(log.numbers == first_numbers(10));
    CHECK(fetch(Stream{context()}, kept.value()).bytes().back() == 255 - 9);
}

TEST_CASE("pipeline: its end throws a failure that no call has thrown") {
    const auto leave = [] {
        Pipeline pipeline{context(), desc, desc, inverting, [](const PipelineOutput& /*output*/) {
                              throw std::domain_error{"broken"};
                          }};
        submit_number(pipeline, 0);
    };
    CHECK_ERROR(FrameError, leave(), "frame 0: broken");
}

TEST_CASE("pipeline: cancelling and unwinding drop the frames that wait") {
    Log log;
    const auto run = [&](const std::function<void(Pipeline&)>& end) {
        Pipeline pipeline{context(), desc, desc, inverting, std::ref(log), {.later = 2}};
        for (int number = 0; number < 10; ++number) {
            submit_number(pipeline, number);
        }
        end(pipeline);
    };
    SECTION("cancelling") {
        run([](Pipeline& pipeline) {
            pipeline.cancel();
            pipeline.cancel();
            CHECK_REFUSED(pipeline.submit(), "cancelled");
            CHECK_REFUSED(pipeline.finish(), "cancelled");
        });
    }
    SECTION("unwinding") {
        CHECK_ERROR(std::domain_error,
                    run([](Pipeline& /*pipeline*/) { throw std::domain_error{"own"}; }), "own");
    }
    CHECK(log.numbers.size() <= 8);
    CHECK(log.numbers == first_numbers(log.numbers.size()));
}

TEST_CASE("pipeline: bad arguments are refused, and a wrong picture does not end it") {
    Log log;
    CHECK_REFUSED((Pipeline{context(), desc, desc, inverting, log, {.depth = 0}}), "depth 0");
    CHECK_REFUSED((Pipeline{context(), desc, desc, {}, log}), "a work function");
    CHECK_REFUSED((Pipeline{std::span<const Context>{}, desc, desc, inverting, log}), "a context");
    CHECK_REFUSED((Pipeline{context(), desc, desc, inverting, log, {.later = 17}}), "later 17");
    CHECK_REFUSED((Pipeline{context(), desc, desc, inverting, log, {.results = 0}}), "results 0");
    Pipeline pipeline{context(), desc, desc, inverting, std::ref(log)};
    CHECK_REFUSED(pipeline.submit(HostFrame{desc.resized(8, 8)}), "8x8");
    submit_number(pipeline, 0);
    pipeline.finish();
    CHECK(log.numbers == first_numbers(1));
}

TEST_CASE("pipeline: neighbours, results and destinations, across a change of the source") {
    const int depth = GENERATE(1, 3);
    const std::size_t devices = GENERATE(1U, 2U, 3U);
    // Each destination gets a pixel of one source, or 0 where that is missing.
    const std::vector<FrameDesc> destinations(4, {Format::gray, 1, 1});
    const auto work = [](const PipelineFrame& frame) {
        const auto pick = [](const std::vector<Frame>& frames, std::size_t index) {
            return index < frames.size() ? std::optional{frames[index]} : std::nullopt;
        };
        const std::array picked{pick(frame.earlier, 1), frame.neighbors().previous,
                                std::optional{frame.source}, frame.neighbors().next};
        for (std::size_t i = 0; i < picked.size(); ++i) {
            if (picked[i] && (frame.result == 0 || i == 2)) {
                copy(frame.stream, picked[i]->crop({0, 0, 1, 1}), frame.destinations[i]);
            } else {
                fill(frame.stream, frame.destinations[i], Color::codes(0));
            }
        }
    };
    std::vector<int> delivered;
    const auto deliver = [&](const PipelineOutput& output) {
        const bool is_next = (output.number * 2 + static_cast<std::size_t>(output.result)) * 4 +
                                 output.destination ==
                             delivered.size();
        delivered.push_back(is_next ? std::to_integer<int>(output.bytes[0]) : -1);
    };
    Pipeline pipeline{std::vector(devices, context()),
                      {Format::gray, 8, 8},
                      destinations,
                      work,
                      deliver,
                      {.depth = depth, .earlier = 2, .later = 1, .results = 2}};
    std::vector<int> expected;
    std::uint64_t allocations = 0;
    for (int number = 1; number <= 90; ++number) {
        const auto side_of = [](int frame) {
            return frame < 1 || frame > 90 ? 0 : (frame <= 20 ? 8 : (frame == 21 ? 3 : 16));
        };
        const auto seen = [&](int frame) { return side_of(frame) == side_of(number) ? frame : 0; };
        pipeline.change_source({Format::gray, side_of(number), 8});
        submit_number(pipeline, number);
        expected.insert(expected.end(), {seen(number - 2), seen(number - 1), number,
                                         seen(number + 1), 0, 0, number, 0});
        allocations = number == 21 ? context().counters().allocations : allocations;
    }
    pipeline.finish();
    CHECK(delivered == expected);
    // The new sources fill each ring once; on a GPU, each has pinned memory too.
    CHECK(context().counters().allocations - allocations <= 2 * devices * (devices * 3 + 4));
    CHECK_REFUSED(pipeline.change_source({Format::gray, 0, 8}), "width");
}

TEST_CASE("pipeline: two devices take the frames in turn") {
    const std::string out = Sandbox{}.must_run("POCL_DEVICES='pthread pthread' helper-two-devices");
    if (out.empty()) {
        report_skip("there are fewer than two devices, even with POCL_DEVICES");
        return;
    }
    CHECK(out == "40 frames in order; launches 20 20\n");
}
