#include "runtime/programs/kernel_source.hpp"
#include "support/catch.hpp"
#include "support/judges.hpp"
#include "support/sandbox.hpp"

#include <map>

using namespace clframe;
using namespace test;

TEST_CASE("clframe-info: the self-test's digests are those of right results",
          "[pixels][thorough]") {
    for (const catalogue::SampleCall& test : catalogue::calls()) {
        CAPTURE(test.name);
        const Picture result = check_sample(test);
        CHECK(catalogue::digest_of(std::as_bytes(std::span{result.bytes()})) == test.digest);
    }
}

TEST_CASE("clframe-info: the self-test passes, and catches a wrong kernel", "[large][thorough]") {
    const Sandbox sandbox;
    const std::string runs = std::to_string(3 * catalogue::calls().size());
    check_contains(sandbox.must_run("clframe-info --selftest --json --no-cache | tr -d ' \n'"),
                   R"("passed":)" + runs + R"(,"failed":0,"runs":[{"case":"scalenv12")");
    for (const detail::EmbeddedFile& file : detail::embedded_kernel_files()) {
        sandbox.write("cl/" + std::string{file.name}, std::string{file.text});
    }
    // The other kernel files are removed, to save building them again.
    const Outcome outcome = sandbox.run(
        "sed -i 's/) ^ flip)/) | flip)/' cl/invert.cl; rm cl/[!if]*.cl\n"
        "printf '#if SHAPE == SHAPE_GPU\\n#error\\n#endif\\n' >> cl/fill.cl\n"
        "CLFRAME_KERNEL_DIR=cl clframe-info --selftest | tr -s ' '; exit ${PIPESTATUS[0]}");
    CHECK(outcome.status == 1);
    check_contains(outcome.out, "pass invert p010le general invert_general");
    check_contains(outcome.out, "FAIL invert p010le cpu invert_cpu: the digest is");
    check_contains(outcome.out, "FAIL fill rgb24 gpu fill_general: the bytes are right, but");
    check_contains(outcome.out, "cannot read the kernel source");
}

TEST_CASE("clframe-info: the reports name every device, and mark the default") {
    const Sandbox sandbox;
    const Device& device = context().device();
    const std::string report = sandbox.must_run("clframe-info | tr -s ' '");
    check_contains(report, std::to_string(device.index) + ": " + device.name + " (default)");
    check_contains(sandbox.must_run("clframe-info --list"), "(default)");
    check_contains(sandbox.must_run("clframe-info --json"), R"("name": ")" + device.name + '"');
    check_contains(sandbox.must_run("clframe-info --formats | tr -s ' '"),
                   "p210le yuv 10 3 2 4:2:2");
    CHECK(sandbox.run("clframe-info --list --json").status == 2);
}

TEST_CASE("clframe-info: agrees with clinfo") {
    const Sandbox sandbox;
    if (sandbox.run("command -v clinfo").status != 0) {
        report_skip("clinfo is not installed");
        return;
    }
    const std::map<std::string, std::string> names{{"Compute units", "MAX_COMPUTE_UNITS"},
                                                   {"Address bits", "ADDRESS_BITS"},
                                                   {"Local memory", "LOCAL_MEM_SIZE"},
                                                   {"Constant memory", "MAX_CONSTANT_BUFFER_SIZE"},
                                                   {"Global memory cache", "GLOBAL_MEM_CACHE_SIZE"},
                                                   {"Max kernel arguments", "MAX_PARAMETER_SIZE"},
                                                   {"Max work-group size", "MAX_WORK_GROUP_SIZE"}};
    sandbox.must_run("clframe-info > ours; clinfo --raw > theirs");
    for (const auto& [ours, theirs] : names) {
        const std::string value =
            sandbox.must_run("sed -nE 's/^ +" + ours + " +([0-9]+).*/\\1/p' ours");
        CHECK_FALSE(value.empty());
        CHECK(value == sandbox.must_run("sed -nE 's/.* CL_DEVICE_" + theirs + " +//p' theirs"));
    }
}

TEST_CASE("clframe-info: with no driver it says what to install, and exits 3") {
    const Outcome outcome = Sandbox{}.run(
        std::string{"unset OCL_ICD_FILENAMES; OCL_ICD_VENDORS=none.icd clframe-info "} +
        GENERATE("", "--list", "--json", "--selftest"));
    CHECK(outcome.status == 3);
    check_contains(outcome.err, "pocl-opencl-icd");
}

TEST_CASE("clframe-info: clearing the cache removes only clframe's entries") {
    const Sandbox sandbox;
    sandbox.write("in.pgm", "P2 1 1 255 7");
    sandbox.must_run("clframe invert in.pgm out.pgm --cache-dir cache");
    sandbox.write("cache/mine.clframe", "precious");
    check_contains(sandbox.must_run("clframe-info --cache --cache-dir cache"), "cache: 1 entries");
    check_contains(sandbox.must_run("CLFRAME_CACHE_DIR=cache clframe-info --clear-cache"),
                   "removed 1");
    CHECK(sandbox.list("cache") == std::vector<std::string>{"mine.clframe"});
}
