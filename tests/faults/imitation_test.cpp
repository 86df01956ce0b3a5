// Other vendors' rules, on whatever driver is at hand; see imitation_layer.cpp.

#include "support/catch.hpp"
#include "support/sandbox.hpp"

using namespace test;

TEST_CASE("imitation: mappings keep to the rules of a discrete GPU") {
    if (const std::string start = imitating("discrete"); !start.empty()) {
        check_contains(Sandbox{}.must_run(start + "clframe-tests 'mappings:*'"),
                       "All tests passed");
    }
}

TEST_CASE("imitation: arguments stay within a narrow limit") {
    if (const std::string start = imitating("narrow"); !start.empty()) {
        check_contains(Sandbox{}.must_run(start + "clframe-tests 'argument limit:*'"),
                       "All tests passed");
    }
}

TEST_CASE("imitation: the ticks of Apple's chips become nanoseconds") {
    if (const std::string start = imitating("apple"); !start.empty()) {
        const Sandbox sandbox;
        sandbox.write("in.raw", "abcd");
        sandbox.must_run(start + "clframe invert in.raw out.raw --in-format gray --in-size 2x2 "
                                 "--report report.json");
        check_contains(sandbox.read("report.json"), R"("kernel_ms": 1.0,)");
    }
}

TEST_CASE("imitation: the general kernel runs in place of one that the driver rejects") {
    if (const std::string start = imitating("picky"); !start.empty()) {
        const Sandbox sandbox;
        sandbox.write("in.raw", "abcd");
        const Outcome outcome =
            sandbox.run(start + "CLFRAME_SHAPE=automatic clframe invert in.raw out.raw --in-format "
                                "gray --in-size 2x2 --report report.json");
        CHECK(outcome.status == 0);
        CHECK(sandbox.read("out.raw") == "\x9E\x9D\x9C\x9B");
        check_contains(outcome.err, "cannot build a tuned kernel");
        check_contains(sandbox.read("report.json"), R"("fallbacks": 1)");
    }
}
