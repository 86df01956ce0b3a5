// Finding drivers. NVIDIA's is an imitation here; see faults/nvidia_imitation.cpp.

#include <clframe/clframe.hpp>

#include "support/catch.hpp"
#include "support/sandbox.hpp"

using namespace clframe;
using namespace test;

namespace {

/// A container with the library in `lib`, and no .icd file in `vendors`.
class Container : public Sandbox {
public:
    Container() {
        must_run("mkdir lib vendors; cp $TEST_PROGRAMS/nvidia/libnvidia-opencl.so.1 lib");
    }

    /// What clframe-info says after these commands. Its GPU is not usable, so the tool fails.
    [[nodiscard]] std::string report(const std::string& commands = "") const {
        const Outcome outcome =
            run("unset OCL_ICD_FILENAMES CLFRAME_DEVICE\n"
                "export OCL_ICD_VENDORS=$PWD/vendors LD_LIBRARY_PATH=$PWD/lib\n" +
                commands + "\nclframe-info | tr -s ' '; exit ${PIPESTATUS[0]}");
        CHECK((outcome.status == 0 || outcome.status == 3));
        return outcome.out;
    }
};

int gpus_in(const std::string& report) {
    const std::size_t first = report.find("Imitated GPU");
    return first == std::string::npos ? 0 : (first == report.rfind("Imitated GPU") ? 1 : 2);
}

} // namespace

TEST_CASE("drivers: an imitation of NVIDIA's is found without an .icd file") {
    const Container container;
    const std::string report = container.report();
    CHECK(gpus_in(report) == 1);
    check_contains(report, "Library " + container.path("lib/libnvidia-opencl.so.1").string());
    check_contains(report, "Found by its name, without an .icd file");
}

TEST_CASE("drivers: one that .icd files name is listed once") {
    const Container container;
    const std::string report = container.report(
        GENERATE("echo libnvidia-opencl.so.1 | tee vendors/a.icd > vendors/b.icd",
                 "cp -r lib other; echo $PWD/other/libnvidia-opencl.so.1 > vendors/a.icd"));
    CHECK(gpus_in(report) == 1);
    check_contains(report, "Found by the loader, /");
}

TEST_CASE("drivers: none comes from the working directory") {
    const Container container;
    const std::string paths = GENERATE("", ":/nowhere", "/nowhere:", ".", "../lib");
    CHECK(gpus_in(container.report("cd lib; LD_LIBRARY_PATH=" + paths)) == 0);
    CHECK(gpus_in(container.report("cp -r lib here; cd here; LD_LIBRARY_PATH=:$OLDPWD/lib")) == 1);
}

TEST_CASE("drivers: choosing one with OCL_ICD_VENDORS leaves out the others") {
    CHECK(Container{}.report("OCL_ICD_VENDORS=none.icd").empty());
}

TEST_CASE("drivers: one that cannot serve is reported, unless it only lacks a GPU") {
    const Container container;
    CHECK(container.report("export IMITATE=no-gpu").empty());
    check_contains(container.report("export IMITATE=icd2"), "needs an .icd file");
    check_contains(container.report("cp $TEST_PROGRAMS/libimitation-layer.so lib/libnvidia*"),
                   "Error it is not an OpenCL driver");
    check_contains(container.report("echo damaged > lib/libnvidia-opencl.so.1"), "file too short");
}

TEST_CASE("drivers: one that the loader has not found does its work") {
    const std::vector<Platform> platforms = list_platforms();
    const auto pocl = std::ranges::find(platforms, "Portable Computing Language", &Platform::name);
    if (pocl == platforms.end()) {
        report_skip("PoCL is not installed");
        return;
    }
    const Sandbox sandbox;
    sandbox.write("in.raw", "abcd");
    // PoCL takes NVIDIA's name, and looks for its parts beside that.
    sandbox.must_run("unset OCL_ICD_FILENAMES; real=" + pocl->library + R"(
        ln -s "$real" libnvidia-opencl.so.1; ln -s "${real%/*}/pocl" .
        export OCL_ICD_VENDORS=$PWD LD_LIBRARY_PATH=$PWD
        clframe invert in.raw out.raw --in-format gray --in-size 2x2 --device pocl)");
    CHECK(sandbox.read("out.raw") == "\x9E\x9D\x9C\x9B");
}

TEST_CASE("drivers: add_driver takes absolute paths, and adds nothing twice") {
    const std::vector<Platform> platforms = list_platforms();
    CHECK_ERROR(InvalidArgument, add_driver("libpocl.so"), "not the absolute path of a file");
    CHECK_ERROR(InvalidArgument, add_driver("/no/such.so"), "not the absolute path of a file");
    add_driver(std::filesystem::absolute(platforms.at(0).library));
    CHECK(list_platforms().size() == platforms.size());
}
