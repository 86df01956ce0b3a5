#include "fuzz/fuzzing.hpp"
#include "runtime/device/device_choice.hpp"

#include <clframe/error.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace clframe;
    // The input is the selector, and then the devices' names, a line each.
    std::string_view rest{reinterpret_cast<const char*>(data), size};
    const auto next_line = [&] {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        return line;
    };
    const std::string_view selector = next_line();
    std::vector<Platform> platforms(1);
    for (int index = 0; index < 4; ++index) {
        Device& device = platforms[0].devices.emplace_back();
        device.index = index;
        device.type = static_cast<DeviceType>(index);
        device.name = next_line();
        device.platform_version = "OpenCL 3.0 PoCL";
        device.usable = device.name.size() % 2 == 0;
    }
    try {
        fuzzing::require(detail::choose_device(platforms, selector).usable);
    } catch (const DeviceNotFound& error) {
        fuzzing::require(*error.what() != '\0');
    }
    return 0;
}
