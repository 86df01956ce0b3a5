#include <clframe/clframe.hpp>

#include "runtime/device/device_choice.hpp"
#include "support/catch.hpp"
#include "support/harness.hpp"
#include "support/sandbox.hpp"

using namespace clframe;
using namespace test;

namespace {

Platform platform(int index, const std::string& name, const std::string& device_name,
                  DeviceType type, bool shares_host_memory) {
    Platform made;
    made.name = name;
    Device& device = made.devices.emplace_back();
    device.index = index;
    device.name = device_name;
    device.platform_name = name;
    device.type = type;
    device.usable = true;
    device.shares_host_memory = shares_host_memory;
    return made;
}

std::vector<Platform> workstation() {
    return {platform(0, "Portable Computing Language", "Some CPU", DeviceType::cpu, true),
            {},
            platform(1, "Maker One", "Integrated Graphics", DeviceType::gpu, true),
            platform(2, "Maker Two", "Big Card 100", DeviceType::gpu, false)};
}

} // namespace

TEST_CASE("devices: the default is the best on any platform") {
    std::vector<Platform> platforms = workstation();
    CHECK(detail::choose_device(platforms, "").index == 2);
    platforms[3].devices[0].usable = false;
    CHECK(detail::choose_device(platforms, "").index == 1);
    platforms[2].devices.clear();
    CHECK(detail::choose_device(platforms, "").index == 0);
}

TEST_CASE("devices: selectors are an index, a type, or part of a name") {
    const auto choose = [](std::string_view selector) {
        return detail::choose_device(workstation(), selector).index;
    };
    CHECK(choose("1") == 1);
    CHECK(choose("CPU") == 0);
    CHECK(choose("gpu") == 2);
    CHECK(choose("integrated") == 1);
    CHECK(choose("portable") == 0);
    CHECK_ERROR(DeviceNotFound, choose("3"), "2: Big Card 100 (gpu, Maker Two)");
    CHECK_ERROR(DeviceNotFound, choose("99999999999999999999"), "no device matches");
    CHECK_ERROR(DeviceNotFound, detail::choose_device({}, ""), "pocl-opencl-icd");
}

TEST_CASE("devices: CLFRAME_DEVICE stands in for a missing selector") {
    const std::string index = std::to_string(context().device().index);
    const ScopedVariable variable{"CLFRAME_DEVICE", "no such device"};
    CHECK_ERROR(DeviceNotFound, Context{}, "CLFRAME_DEVICE: no device matches 'no such device'");
    CHECK(Context{context().device().index}.device().name == context().device().name);
    CHECK(select_device(0).index == 0);
    CHECK_ERROR(DeviceNotFound, Context{-1}, "no device matches '-1'");
    CHECK(Context{index}.device().name == context().device().name);
}

TEST_CASE("devices: no driver gives an empty list, and says what to install") {
    const Sandbox sandbox;
    const std::string no_driver = "unset OCL_ICD_FILENAMES; export OCL_ICD_VENDORS=none.icd; ";
    CHECK(sandbox.must_run(no_driver + "helper-devices") == "0\n");
    sandbox.write("in.raw", "x");
    const Outcome outcome = sandbox.run(
        no_driver + "clframe scale in.raw out.raw --in-format gray --in-size 1x1 --size 2x2");
    CHECK(outcome.status == 3);
    check_contains(outcome.err, "apt install pocl-opencl-icd");
    CHECK(sandbox.list() == std::vector<std::string>{"in.raw"});
}

TEST_CASE("devices: static objects with work in flight do not spoil the exit") {
    const Outcome outcome = Sandbox{}.run(GENERATE("helper-statics", "helper-statics-shared"));
    CHECK(outcome.status == 0);
    CHECK((outcome.out + outcome.err).empty());
}
