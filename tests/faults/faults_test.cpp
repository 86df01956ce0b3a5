// Bad days: a driver that fails, a process that dies, a full disk, and objects that go too soon.

#include "runtime/programs/disk_cache.hpp"
#include "support/catch.hpp"
#include "support/gate.hpp"
#include "support/harness.hpp"
#include "support/sandbox.hpp"

#include <clframe/clframe.hpp>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <set>
#include <sstream>

namespace {

using namespace clframe;
using namespace test;
namespace fs = std::filesystem;

const std::string with_layer = R"(export OPENCL_LAYERS="$TEST_PROGRAMS/libfault-layer.so"; )";
const std::string invert_raw = "clframe invert in.raw out.raw --in-format gray --in-size 2x2";

/// Stores an entry in a child process whose files may not pass 1,000 bytes. Returns its status.
int store_beyond_limit(const detail::DiskCache& cache, void (*at_limit)(int)) {
    const pid_t child = ::fork();
    if (child == 0) {
        const rlimit no_core{0, 0};
        const rlimit limit{1000, 1000};
        ::setrlimit(RLIMIT_CORE, &no_core);
        ::setrlimit(RLIMIT_FSIZE, &limit);
        (void)std::signal(SIGXFSZ, at_limit);
        cache.store("key", Bytes(5000, 2));
        ::_exit(0);
    }
    int status = 0;
    REQUIRE(::waitpid(child, &status, 0) == child);
    return status;
}

} // namespace

TEST_CASE("faults: whichever OpenCL call fails, it is named and nothing leaks", "[large]") {
    const std::string job =
        GENERATE("typical", "uncached", "streamed", "adopted", "c", "analytics");
    const std::string output = Sandbox{}.must_run(with_layer + "helper-faults " + job);
    if (output == "no layer\n") {
        report_skip("this ICD loader has no layers");
        return;
    }
    CAPTURE(job, output);
    REQUIRE(output.starts_with("harmless:"));
    // A cached binary is replaced by a build, a wait by another wait, and a poll by a later one.
    // The rest happen in destructors, once the result has been delivered.
    const std::set<std::string> may_be_harmless{"harmless:",
                                                "clCreateProgramWithBinary",
                                                "clBuildProgram",
                                                "clWaitForEvents",
                                                "clGetEventInfo",
                                                "clFinish",
                                                "clEnqueueUnmapMemObject"};
    // One broken driver does not hide another, and an adopted device is listed only for its index.
    const std::set<std::string> of_listing{"clGetPlatformInfo", "clGetDeviceIDs",
                                           "clGetDeviceInfo"};
    const bool lists_in_vain = job == "adopted" || list_platforms().size() > 1;
    std::istringstream calls{output};
    for (std::string call; calls >> call;) {
        CAPTURE(call);
        CHECK((may_be_harmless.contains(call) || (lists_in_vain && of_listing.contains(call))));
    }
}

TEST_CASE("faults: the tool exits 3 when the driver fails, and keeps the old output") {
    const Sandbox sandbox;
    sandbox.write("in.raw", "abcd");
    sandbox.write("out.raw", "precious");
    if (sandbox.run(with_layer + "helper-faults").out == "no layer\n") {
        report_skip("this ICD loader has no layers");
        return;
    }
    const std::string call = GENERATE("clGetDeviceIDs", "clCreateContext", "clCreateBuffer",
                                      "clEnqueueNDRangeKernel", "clWaitForEvents");
    sandbox.check_fails(with_layer + "FAIL_CALL=" + call + ' ' + invert_raw, 3,
                        call + " failed with CL_OUT_OF_RESOURCES (-5)");
    CHECK(sandbox.read("out.raw") == "precious");
}

TEST_CASE("faults: a command that ends in an error is reported by its event") {
    cl_event failed = clCreateUserEvent(opencl::native(context()), nullptr);
    const Event event = opencl::wrap(failed);
    CHECK_FALSE(event.ready());
    clSetUserEventStatus(failed, CL_OUT_OF_RESOURCES);
    clReleaseEvent(failed);
    CHECK_ERROR(DriverError, event.ready(), "CL_OUT_OF_RESOURCES");
    CHECK_ERROR(DriverError, event.wait(), "CL_OUT_OF_RESOURCES");
}

TEST_CASE("faults: a process killed while it writes the cache leaves the old entry") {
    const Sandbox sandbox;
    const detail::DiskCache cache{{.cache_dir = sandbox.path("cache")}};
    cache.store("key", Bytes(100, 1));
    CHECK(WIFSIGNALED(store_beyond_limit(cache, SIG_DFL)));
    CHECK(cache.load("key") == Bytes(100, 1));

    // What it left goes once nobody can still be writing it.
    REQUIRE(cache.files().size() == 2);
    for (const detail::DiskCache::File& file : cache.files()) {
        fs::last_write_time(file.path, file.used - std::chrono::hours{2});
    }
    cache.store("key", Bytes(5000, 2));
    CHECK(cache.load("key") == Bytes(5000, 2));
    CHECK(cache.files().size() == 1);
}

TEST_CASE("faults: a full disk leaves no part of a cache entry") {
    const Sandbox sandbox;
    const detail::DiskCache cache{{.cache_dir = sandbox.path("cache")}};
    CHECK(store_beyond_limit(cache, SIG_IGN) == 0);
    CHECK(sandbox.list("cache").empty());
}

TEST_CASE("faults: a cache that is another user's, or open to a group, is not trusted") {
    const Sandbox sandbox;
    const detail::DiskCache cache{{.cache_dir = sandbox.path("cache")}};
    cache.store("key", Bytes(100, 1));
    const fs::path target = GENERATE(true, false) ? cache.directory() : cache.files().at(0).path;
    fs::permissions(target, fs::perms::group_write, fs::perm_options::add);
    CHECK_FALSE(cache.load("key"));
    fs::permissions(target, fs::perms::group_write, fs::perm_options::remove);
    CHECK(cache.load("key"));
    if (::chown(target.c_str(), ::geteuid() + 1, ::getegid()) != 0) {
        report_skip("only root can give a file away");
        return;
    }
    CHECK_FALSE(cache.load("key"));
}

TEST_CASE("faults: with no home directory, nothing is cached and all works") {
    const Sandbox sandbox;
    sandbox.write("in.raw", "abcd");
    sandbox.must_run("unset HOME XDG_CACHE_HOME CLFRAME_CACHE_DIR\n" + invert_raw +
                     "\nclframe-info --cache | grep 'no cache directory'");
    CHECK(sandbox.read("out.raw") == "\x9E\x9D\x9C\x9B");
    CHECK(sandbox.list() == std::vector<std::string>{"in.raw", "out.raw"});
}

TEST_CASE("faults: frames, streams and contexts may go while their work waits") {
    constexpr FrameDesc desc{Format::nv12, 96, 54};
    const Picture expected = Picture::flat(desc.resized(64, 36), {10, 20, 30});
    std::optional<HostFrame> result;
    std::optional<Gate> gate;
    std::future<void> opened;
    Event done;
    {
        const Context own{context().device()};
        const Stream stream{own};
        const auto job = [&](const Color& color) {
            const Frame source{own, desc};
            const Frame destination{own, expected.desc()};
            fill(stream, source, color);
            scale(stream, source, destination);
            return download(stream, destination, *result);
        };
        result = HostFrame::pinned(own, expected.desc());
        // Some drivers wait for the queue when they first load a kernel.
        job({}).wait();
        gate.emplace(stream);
        done = job(Color::codes(10, 20, 30));
        CHECK_FALSE(done.ready());
        opened = std::async(std::launch::async, [&] { gate.reset(); });
    }
    CHECK(done.ready());
    CHECK(std::ranges::equal(result->bytes(), std::as_bytes(std::span{expected.bytes()})));
}
