// A driver that cannot build a tuned kernel.

#include <clframe/clframe.hpp>

#include "runtime/programs/kernel_source.hpp"
#include "support/catch.hpp"
#include "support/operations.hpp"
#include "support/sandbox.hpp"

using namespace clframe;
using namespace test;

TEST_CASE("fallback: the general kernel runs in place of a tuned one, and that shows") {
    const Sandbox sandbox;
    for (const detail::EmbeddedFile& file : detail::embedded_kernel_files()) {
        const bool is_broken = file.name == "invert.cl";
        sandbox.write("cl/" + std::string{file.name},
                      std::string{file.text} +
                          (is_broken ? "#if SHAPE != SHAPE_GENERAL\n#error\n#endif\n" : ""));
    }
    const Context own{context().device(), {.kernel_dir = sandbox.path("cl"), .disk_cache = false}};
    const Stream stream{own};
    const Picture picture = noise({Format::nv12, 64, 8});
    const Frame frame = send(stream, picture);
    CHECK(invert(stream, frame).kernel() == "invert_general");
    check_exact(fetch(stream, frame), reference_invert(picture));

    const Counters before = own.counters();
    invert(stream, frame);
    CHECK(own.counters().fallbacks == 2);
    CHECK(own.counters().build_time == before.build_time);
    CHECK_ERROR(BuildError, transform(stream, frame, frame, {"a + nonsense"}), "nonsense");
    CHECK(own.counters().fallbacks == 2);

    sandbox.write("in.pgm", "P2 1 1 255 7");
    const Outcome outcome =
        sandbox.run("CLFRAME_KERNEL_DIR=cl clframe invert in.pgm o.pgm --report report.json");
    CHECK(outcome.status == 0);
    check_contains(outcome.err, "cannot build a tuned kernel");
    check_contains(sandbox.read("report.json"), R"("fallbacks": 1)");
}
