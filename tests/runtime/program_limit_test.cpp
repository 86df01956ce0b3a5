// The bound on a context's programs in memory.

#include <clframe/clframe.hpp>
#include <clframe/interop/opencl.hpp>

#include "support/catch.hpp"
#include "support/gate.hpp"
#include "support/harness.hpp"
#include "support/sandbox.hpp"

using namespace clframe;
using namespace test;

namespace {

/// A context with room for two programs, and kernels that build quickly.
class TwoPrograms : Sandbox {
public:
    TwoPrograms() {
        write("put.cl", "#include \"clframe.h\"\n"
                        "kernel void put(global uchar* data, clframe_plane plane) {\n"
                        "    *clframe_row(data, plane, 0, 0) = VALUE;\n"
                        "}\n");
    }

    [[nodiscard]] Kernel load(const std::string& value) const {
        return {owner, path("put.cl"), "put", {{{"VALUE", value}}}};
    }

    /// Whether the program was still in memory. It is afterwards.
    [[nodiscard]] bool had(const std::string& value) const {
        const std::uint64_t before = obtained();
        (void)load(value);
        return obtained() == before;
    }

    void crowd_out() const {
        for (const char* value : {"1", "2", "3"}) {
            (void)load(value);
        }
    }

    [[nodiscard]] std::uint64_t obtained() const {
        return owner.counters().programs_built + owner.counters().programs_loaded;
    }

    Context owner{context().device(), {.program_limit = 2}};
    Stream stream{owner};
    Frame pixel{owner, {Format::gray, 1, 1}};
};

} // namespace

TEST_CASE("program limit: the least recently used goes, and failed builds take no room") {
    const TwoPrograms store;
    CHECK_FALSE(store.had("1"));
    CHECK_FALSE(store.had("2"));
    CHECK(store.had("1"));
    CHECK_FALSE(store.had("3"));
    CHECK_ERROR(BuildError, store.load("absent"), "absent");
    CHECK_ERROR(BuildError, store.load("missing"), "missing");
    CHECK(store.had("1"));
    CHECK_FALSE(store.had("2"));
    CHECK(store.had("1"));
    CHECK_FALSE(store.had("3"));
}

TEST_CASE("program limit: a Kernel and a plan keep their programs") {
    const TwoPrograms store;
    const Kernel kept = store.load("4");
    transform(store.stream, store.pixel, store.pixel, {"a + 1"});
    store.crowd_out();
    const std::uint64_t before = store.obtained();
    launch(store.stream, kept, {}, {store.pixel});
    transform(store.stream, store.pixel, store.pixel, {"a + 1"});
    CHECK(fetch(store.stream, store.pixel).bytes() == Bytes{5});
    CHECK(store.had("4"));
    CHECK(store.obtained() == before);
}

TEST_CASE("program limit: work in flight, and its event's name, outlive the program") {
    const TwoPrograms store;
    // Some drivers wait for the queue when they first load a kernel.
    launch(store.stream, store.load("4"), {}, {Frame{store.owner, store.pixel.desc()}}).wait();
    Event done;
    {
        const Gate gate{store.stream};
        done = launch(store.stream, store.load("4"), {}, {store.pixel});
        store.crowd_out();
        CHECK_FALSE(done.ready());
    }
    CHECK(fetch(store.stream, store.pixel).bytes() == Bytes{4});
    CHECK(std::string{done.kernel()} == "put");
    CHECK_FALSE(store.had("4"));
}
