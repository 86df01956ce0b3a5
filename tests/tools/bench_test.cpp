#include "support/catch.hpp"
#include "support/harness.hpp"
#include "support/sandbox.hpp"

TEST_CASE("clframe-bench: reports a case beside the copy rate", "[large]") {
    const test::Sandbox sandbox;
    const std::string report = sandbox.must_run(
        "clframe-bench --filter '^scale yuv420p 4K to 1080p' --filter host --seconds 0 --json "
        "--chart chart.svg");
    test::check_contains(sandbox.read("chart.svg"), ">scale yuv420p 4K to 1080p</text>");
    for (const char* part : {"copy_gb_per_s", "scale yuv420p 4K to 1080p", "median_us",
                             "share_of_copy", "bare enqueue"}) {
        test::check_contains(report, part);
    }
    test::check_contains(report, test::context().device().name);
}

TEST_CASE("clframe-bench: a filter that matches nothing is wrong usage") {
    const test::Outcome outcome = test::Sandbox{}.run("clframe-bench --filter absent");
    CHECK(outcome.status == 2);
    test::check_contains(outcome.err, "no case's name contains 'absent'");
}
