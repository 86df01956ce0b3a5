// The reasons that a cache directory does not work.

#include <clframe/cache.hpp>

#include "support/catch.hpp"
#include "support/sandbox.hpp"

#include <unistd.h>

using namespace clframe;
using namespace test;
namespace fs = std::filesystem;

namespace {

std::string problem_of(const fs::path& directory) {
    return inspect_cache({.cache_dir = directory}).problem;
}

/// Root may write anywhere, so it is another user while this lives, and gives that user `owned`.
class OrdinaryUser {
public:
    explicit OrdinaryUser(const fs::path& owned) {
        constexpr uid_t nobody = 65534;
        changed_ = ::geteuid() == 0 && ::chown(owned.c_str(), nobody, ::getegid()) == 0 &&
                   ::seteuid(nobody) == 0;
    }
    OrdinaryUser(const OrdinaryUser&) = delete;
    OrdinaryUser& operator=(const OrdinaryUser&) = delete;
    ~OrdinaryUser() {
        if (changed_ && ::seteuid(0) != 0) {
            std::abort();
        }
    }

private:
    bool changed_;
};

} // namespace

TEST_CASE("cache problems: a cache that works has none, and looking leaves nothing behind") {
    const Sandbox sandbox;
    CHECK(problem_of(sandbox.path("not/there/yet")).empty());
    CHECK(problem_of(sandbox.path()).empty());
    CHECK(inspect_cache({.disk_cache = false}).problem.empty());
    CHECK(sandbox.list().empty());
}

TEST_CASE("cache problems: a directory that others can write, or that is another's") {
    const Sandbox sandbox;
    const fs::path cache = sandbox.path("cache");
    sandbox.must_run("mkdir -m 775 cache");
    check_contains(problem_of(cache),
                   cache.string() +
                       " is not used, because it can be written by its group; use chmod");
    check_contains(sandbox.must_run("clframe-info --cache --cache-dir cache"), problem_of(cache));
    fs::permissions(cache, fs::perms::all);
    check_contains(problem_of(cache), "can be written by everybody");
    fs::permissions(cache, fs::perms::owner_all);
    if (::chown(cache.c_str(), ::geteuid() + 1, ::getegid()) != 0) {
        report_skip("only root can give a file away");
        return;
    }
    check_contains(problem_of(cache), "belongs to user " + std::to_string(::geteuid() + 1));
}

TEST_CASE("cache problems: a path that cannot be a directory, and no path at all") {
    const Sandbox sandbox;
    sandbox.must_run("touch file; ln -s absent link");
    check_contains(problem_of(sandbox.path("file")), "file is not a directory");
    check_contains(problem_of(sandbox.path("file/below/")), "file is not a directory");
    check_contains(problem_of(sandbox.path("link")), "link is not a directory");

    const ScopedVariable chosen{"CLFRAME_CACHE_DIR", ""};
    const ScopedVariable xdg{"XDG_CACHE_HOME", ""};
    const ScopedVariable home{"HOME", ""};
    check_contains(inspect_cache().problem, "set HOME or CLFRAME_CACHE_DIR");
}

TEST_CASE("cache problems: a directory that cannot be written, or created") {
    const Sandbox sandbox;
    sandbox.must_run("mkdir -m 500 locked; chmod a+x . ..");
    const OrdinaryUser user{sandbox.path("locked")};
    if (::geteuid() == 0 || ::eaccess(sandbox.path("locked").c_str(), R_OK) != 0) {
        report_skip("no ordinary user can reach the temporary directory");
        return;
    }
    check_contains(problem_of(sandbox.path("locked")), "cannot be written: Permission denied");
    check_contains(problem_of(sandbox.path("locked/a/b")), "cannot be created in " +
                                                               sandbox.path("locked").string() +
                                                               ": Permission denied");
}

TEST_CASE("cache: --timings says why programs are built every time") {
    const Sandbox sandbox;
    check_contains(sandbox.must_run("mkdir -m 775 cache; printf ab >in.raw\n"
                                    "clframe invert in.raw out.raw --in-format gray --in-size 2x1 "
                                    "--cache-dir cache --timings 2>&1"),
                   "new programs are not kept");
}
