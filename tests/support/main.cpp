#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include "support/harness.hpp"
#include "support/sandbox.hpp"

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): a crash fails the test too
    test::set_up_sandboxes(argv[0]);
    const int failures = Catch::Session{}.run(argc, argv);
    test::close_contexts();
    return failures;
}
