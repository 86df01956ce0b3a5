#include "support/sandbox.hpp"

#include "support/catch.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace test {

namespace fs = std::filesystem;

namespace {

/// Khronos's ICD loader cuts this list short in our own environment when it reads it.
constexpr const char* driver_variable = "OCL_ICD_FILENAMES";
std::optional<std::string> driver_list;

} // namespace

void set_up_sandboxes(const fs::path& test_program) {
    ::setenv("TEST_PROGRAMS", fs::absolute(test_program).parent_path().c_str(), 1);
    if (const char* list = std::getenv(driver_variable)) {
        driver_list = list;
    }
}

Sandbox::Sandbox() {
    std::string name = fs::temp_directory_path() / "clframe-test-XXXXXX";
    REQUIRE(::mkdtemp(name.data()) != nullptr);
    root_ = name;
    fs::create_directory(path());
}

Sandbox::~Sandbox() {
    std::error_code ignored;
    fs::remove_all(root_, ignored);
}

fs::path Sandbox::path(const std::string& name) const {
    return root_ / "work" / name;
}

void Sandbox::write(const std::string& name, const std::string& contents) const {
    fs::create_directories(path(name).parent_path());
    std::ofstream{path(name), std::ios::binary} << contents;
}

std::string Sandbox::read(const std::string& name) const {
    std::ostringstream contents;
    contents << std::ifstream{path(name), std::ios::binary}.rdbuf();
    return contents.str();
}

std::vector<std::string> Sandbox::list(const std::string& name) const {
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator{path(name)}) {
        names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    return names;
}

Outcome Sandbox::run(const std::string& command) const {
    write("../script", command);
    const ScopedVariable work{"TEST_WORK", path()};
    std::optional<ScopedVariable> drivers;
    if (driver_list) {
        drivers.emplace(driver_variable, *driver_list);
    }
    const int status = std::system( // NOLINT(cert-env33-c): the tools are tested as a shell runs
                                    // them
        R"(cd "$TEST_WORK" && PATH="$TEST_PROGRAMS:$PATH" bash ../script </dev/null >../out 2>../err)");
    return {WEXITSTATUS(status), read("../out"), read("../err")};
}

std::string Sandbox::must_run(const std::string& command) const {
    const Outcome outcome = run("set -eo pipefail\n" + command);
    CAPTURE(command, outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
}

void Sandbox::check_fails(const std::string& command, int status,
                          const std::string& message) const {
    const std::vector<std::string> before = list();
    const Outcome outcome = run(command);
    CAPTURE(command);
    CHECK(outcome.status == status);
    check_contains(outcome.err, message);
    CHECK(list() == before);
}

std::string imitating(const std::string& driver) {
    const std::string layer = R"(export OPENCL_LAYERS="$TEST_PROGRAMS/libimitation-layer.so"; )";
    if (Sandbox{}.must_run(layer + "IMITATE=apple clframe-info --list").find("Apple M1") ==
        std::string::npos) {
        report_skip("this ICD loader has no layers");
        return "";
    }
    return layer + "IMITATE=" + driver + ' ';
}

ScopedVariable::ScopedVariable(std::string name, const std::string& value)
    : name_{std::move(name)} {
    if (const char* previous = std::getenv(name_.c_str())) {
        previous_ = previous;
    }
    ::setenv(name_.c_str(), value.c_str(), 1);
}

ScopedVariable::~ScopedVariable() {
    if (previous_) {
        ::setenv(name_.c_str(), previous_->c_str(), 1);
    } else {
        ::unsetenv(name_.c_str());
    }
}

} // namespace test
