#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include "support/harness.hpp"
#include "support/sandbox.hpp"

int main(int argc, char** argv) {
    test::program_directory() = std::filesystem::absolute(argv[0]).parent_path();
    const int failures = Catch::Session{}.run(argc, argv);
    test::close_contexts();
    return failures;
}
