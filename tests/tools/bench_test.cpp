#include "support/catch.hpp"
#include "support/harness.hpp"
#include "support/sandbox.hpp"

TEST_CASE("clframe-bench: reports a case beside the copy rate", "[large]") {
    const std::string report = test::Sandbox{}.must_run(
        "clframe-bench --filter 'scale nv12 4K to 1080p' --seconds 0 --json");
    for (const char* part :
         {"copy_gb_per_s", "scale nv12 4K to 1080p", "median_us", "share_of_copy"}) {
        test::check_contains(report, part);
    }
    test::check_contains(report, test::context().device().name);
}

TEST_CASE("clframe-bench: a filter that matches nothing is wrong usage") {
    const test::Outcome outcome = test::Sandbox{}.run("clframe-bench --filter absent");
    CHECK(outcome.status == 2);
    test::check_contains(outcome.err, "no case's name contains 'absent'");
}
