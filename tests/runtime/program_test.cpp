// Kernel sources and the two caches. Most of these run a kernel directory with a trivial
// scale.cl, which builds quickly and shows by its output which source was used.

#include <clframe/clframe.hpp>

#include "runtime/programs/disk_cache.hpp"
#include "runtime/programs/kernel_source.hpp"
#include "support/catch.hpp"
#include "support/harness.hpp"
#include "support/sandbox.hpp"

#include <future>

using namespace clframe;
using namespace test;
namespace fs = std::filesystem;

namespace {

class Kernels : public Sandbox {
public:
    Kernels() {
        for (const detail::EmbeddedFile& file : detail::embedded_kernel_files()) {
            write("my \"cl\"/" + std::string{file.name}, std::string{file.text});
        }
        write("my \"cl\"/scale.cl", R"(#include "memory/items.h"
#include "value.h"
#include "wire/light.h"
__kernel void KERNEL(ITEM_PARAMETERS, CallValues call) {
    destination0[0] = VALUE;
}
)");
        set_header("#define VALUE 7\n");
    }

    void set_header(const std::string& text) const { write("my \"cl\"/value.h", text); }

    [[nodiscard]] ContextOptions options() const {
        return {.kernel_dir = path("my \"cl\""), .cache_dir = path("cache")};
    }

    [[nodiscard]] std::string entry() const { return "cache/" + list("cache").at(0); }
};

int pixel_from(const Context& used) {
    const Stream stream{used, {.shape = Shape::cpu}};
    const Frame destination{used, {Format::gray, 1, 1}};
    scale(stream, Frame{used, destination.desc()}, destination);
    return fetch(stream, destination).bytes()[0];
}

/// Such as `7 built`: the pixel that a new context makes, and where its program came from.
std::string run_fresh(const ContextOptions& options) {
    const Context fresh{context().device(), options};
    const int pixel = pixel_from(fresh);
    const Counters counters = fresh.counters();
    CHECK(counters.programs_built + counters.programs_loaded == 1);
    CHECK(counters.build_time.count() > 0);
    return std::to_string(pixel) + (counters.programs_built == 1 ? " built" : " loaded");
}

} // namespace

TEST_CASE("programs: a second context loads, and an edited header is a miss") {
    const Kernels kernels;
    CHECK(run_fresh(kernels.options()) == "7 built");
    CHECK(run_fresh(kernels.options()) == "7 loaded");
    CHECK(fs::status(kernels.path("cache")).permissions() == fs::perms::owner_all);
    CHECK(fs::status(kernels.path(kernels.entry())).permissions() ==
          (fs::perms::owner_read | fs::perms::owner_write));
    kernels.set_header("#define VALUE 8\n");
    CHECK(run_fresh(kernels.options()) == "8 built");
}

TEST_CASE("programs: a new driver is a miss") {
    const Kernels kernels;
    CHECK(run_fresh(kernels.options()) == "7 built");
    Device upgraded = context().device();
    upgraded.driver_version += ".1";
    const Context fresh{upgraded, kernels.options()};
    CHECK(pixel_from(fresh) == 7);
    CHECK(fresh.counters().programs_built == 1);
}

TEST_CASE("programs: the environment names the directories") {
    const Kernels kernels;
    const ScopedVariable sources{"CLFRAME_KERNEL_DIR", kernels.options().kernel_dir};
    const ScopedVariable cache{"CLFRAME_CACHE_DIR", kernels.path("cache")};
    CHECK(run_fresh({.disk_cache = false}) == "7 built");
    CHECK_FALSE(fs::exists(kernels.path("cache")));
    CHECK(run_fresh({}) == "7 built");
    CHECK(kernels.list("cache").size() == 1);

    const ScopedVariable unset{"CLFRAME_CACHE_DIR", ""};
    const ScopedVariable home{"XDG_CACHE_HOME", kernels.path("home")};
    CHECK(run_fresh({}) == "7 built");
    CHECK(kernels.list("home/clframe").size() == 1);
}

TEST_CASE("programs: a damaged entry is rebuilt") {
    const Kernels kernels;
    CHECK(run_fresh(kernels.options()) == "7 built");
    const std::string whole = kernels.read(kernels.entry());
    std::string flipped = whole;
    flipped[whole.size() / 2] ^= 4;
    for (const std::string& damaged : {std::string{}, whole.substr(0, whole.size() / 2), flipped,
                                       whole + "x", "clframe9" + whole.substr(8)}) {
        kernels.write(kernels.entry(), damaged);
        CHECK(run_fresh(kernels.options()) == "7 built");
        CHECK(run_fresh(kernels.options()) == "7 loaded");
    }
}

TEST_CASE("programs: a cache that cannot be written, or that others can write, fails no call") {
    const Kernels kernels;
    CHECK(run_fresh(kernels.options()) == "7 built");
    fs::permissions(kernels.path("cache"), fs::perms::all);
    CHECK(run_fresh(kernels.options()) == "7 built");
    fs::permissions(kernels.path("cache"), fs::perms::owner_read | fs::perms::owner_exec);
    CHECK(run_fresh(kernels.options()) == "7 loaded");
    kernels.set_header("#define VALUE 8\n");
    CHECK(run_fresh(kernels.options()) == "8 built");
    fs::permissions(kernels.path("cache"), fs::perms::owner_all);

    ContextOptions options = kernels.options();
    options.cache_dir = kernels.path(kernels.entry()) / "under a file";
    CHECK(run_fresh(options) == "8 built");
}

TEST_CASE("programs: the disk cache drops its least recently used entries, and only its own") {
    const Sandbox sandbox;
    const detail::DiskCache cache{{.cache_dir = sandbox.path("cache"), .cache_limit_bytes = 2500}};
    const Bytes binary(1000, 1);
    cache.store("a", binary);
    cache.store("b", binary);
    sandbox.write("cache/notes.clframe", std::string(9000, 'x'));
    for (const std::string& name : sandbox.list("cache")) {
        fs::last_write_time(sandbox.path("cache/" + name),
                            fs::file_time_type::clock::now() - std::chrono::hours{1});
    }
    CHECK(cache.load("a") == binary);
    cache.store("c", binary);
    CHECK(cache.load("a") == binary);
    CHECK_FALSE(cache.load("b"));
    CHECK(cache.load("c") == binary);
    CHECK(sandbox.list("cache").size() == 3);
}

TEST_CASE("programs: a build error gives the file and line, and the context lives on") {
    const Kernels kernels;
    const Context fresh{context().device(), kernels.options()};
    kernels.set_header("\n\nconstant int broken = no_such_name;\n#define VALUE 1\n");
    CHECK_ERROR(BuildError, pixel_from(fresh), "value.h:3:");
    kernels.set_header("\n");
    CHECK_ERROR(BuildError, pixel_from(fresh), "scale.cl:5:");
    kernels.set_header("#include \"absent.h\"\n");
    CHECK_ERROR(BuildError, pixel_from(fresh), "cannot read the kernel source absent.h");
    kernels.set_header("#define VALUE 9\n");
    CHECK(pixel_from(fresh) == 9);
}

TEST_CASE("programs: a header with #pragma once may be included from both sides of an #if") {
    const Kernels kernels;
    kernels.write("my \"cl\"/once.h", "#pragma once\nenum { VALUE = 5 };\n");
    kernels.set_header("#if 0\n#include \"once.h\"\n#else\n#include \"once.h\"\n#endif\n"
                       "#include \"once.h\"\n");
    CHECK(run_fresh(kernels.options()) == "5 built");
}

TEST_CASE("programs: a log that counts the assembled source's lines is put right") {
    const std::string source =
        "#define A\n#line 1 \"a.cl\"\none\n#line 7 \"b \\\"c.h\"\nseven\neight\n";
    CHECK(detail::locate_messages("<kernel>:3:1: x\n<kernel>:6:2: y\n<kernel>:1:3: z <kernel>:",
                                  source) ==
          "a.cl:1:1: x\nb \"c.h:8:2: y\n<kernel>:1:3: z <kernel>:");
}

TEST_CASE("programs: threads that need the same program build it once") {
    const Kernels kernels;
    const Context fresh{context().device(), kernels.options()};
    std::array<std::future<int>, 4> pixels;
    for (std::future<int>& pixel : pixels) {
        pixel = std::async(std::launch::async, pixel_from, fresh);
    }
    for (std::future<int>& pixel : pixels) {
        CHECK(pixel.get() == 7);
    }
    CHECK(fresh.counters().programs_built == 1);
}

TEST_CASE("programs: eight processes race on an empty cache, and a ninth builds nothing") {
    const Sandbox sandbox;
    sandbox.write("in.raw", as_text({{Format::nv12, 64, 64}, Pattern::noise, 1}));
    sandbox.must_run(R"(
        job() { clframe scale in.raw $1.raw --in-format nv12 --in-size 64x64 --size 40x40 \
                    --cache-dir cache --report $1.json; }
        for i in 1 2 3 4 5 6 7 8; do job $i & pids[i]=$!; done
        for i in 1 2 3 4 5 6 7 8; do wait ${pids[i]}; done
        job 9
        for i in 1 2 3 4 5 6 7 8; do cmp $i.raw 9.raw; done)");
    check_contains(sandbox.read("9.json"), R"("programs_built": 0)");
    CHECK(sandbox.list("cache").size() == 1);
}
