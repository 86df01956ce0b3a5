#include "runtime/device/device_choice.hpp"

#include "runtime/device/quirks.hpp"
#include "util/text.hpp"

namespace clframe {
namespace {

using detail::is_llvmpipe;
using detail::lower_case;
using detail::text;

constexpr detail::EnumNames<DeviceType, 4> types{"device type",
                                                 {"gpu", "cpu", "accelerator", "other"}};

constexpr std::string_view what_to_install =
    "no OpenCL device was found. Install your GPU's OpenCL driver, or PoCL to run on the CPU "
    "(Debian and Ubuntu: apt install pocl-opencl-icd). For Python on x86-64, "
    "pip install \"clframe[cpu]\" is enough";

/// Lower is better.
int rank(const Device& device) {
    if (device.type == DeviceType::gpu) {
        return device.shares_host_memory ? 1 : 0;
    }
    return device.type != DeviceType::cpu ? 4 : (is_llvmpipe(device) ? 3 : 2);
}

bool matches(const Device& device, const std::string& selector) {
    if (selector.empty()) {
        return true;
    }
    if (selector.find_first_not_of(
            "0123456789", selector.size() > 1 && selector[0] == '-' ? 1 : 0) == std::string::npos) {
        return selector == std::to_string(device.index);
    }
    if (selector == "gpu" || selector == "cpu" || selector == "accelerator") {
        return selector == to_string(device.type);
    }
    // PoCL's platform spells out its name; the short one is in its version.
    return lower_case(text(device.name, '\n', device.platform_name)).find(selector) !=
               std::string::npos ||
           (selector == "pocl" && device.platform_version.find("PoCL") != std::string::npos);
}

std::string listing(std::span<const Platform> platforms) {
    std::string lines;
    for (const Platform& platform : platforms) {
        for (const Device& device : platform.devices) {
            lines += text("\n  ", device.index, ": ", device.name, " (", to_string(device.type),
                          ", ", platform.name, ')',
                          device.usable ? ""
                                        : ", not usable: needs OpenCL 1.2, a compiler, 64-bit "
                                          "integers and IEEE rounding");
        }
        if (!platform.error.empty()) {
            lines += text("\n  platform '", platform.name, "': ", platform.error);
        }
    }
    return lines;
}

} // namespace

std::string_view to_string(DeviceType type) {
    return types.name(type);
}

Device detail::choose_device(std::span<const Platform> platforms, std::string_view selector) {
    const std::string wanted = lower_case(selector);
    const Device* best = nullptr;
    bool any_usable = false;
    for (const Platform& platform : platforms) {
        for (const Device& device : platform.devices) {
            any_usable = any_usable || device.usable;
            if (device.usable && matches(device, wanted) &&
                (best == nullptr || rank(device) < rank(*best))) {
                best = &device;
            }
        }
    }
    if (!any_usable) {
        throw DeviceNotFound{text(what_to_install, listing(platforms))};
    }
    if (best == nullptr) {
        throw DeviceNotFound{
            text("no device matches '", selector, "'. The devices are:", listing(platforms))};
    }
    return *best;
}

Device select_device(std::string_view selector) {
    const std::string from_environment = detail::environment("CLFRAME_DEVICE");
    if (!selector.empty() || from_environment.empty()) {
        return detail::choose_device(list_platforms(), selector);
    }
    try {
        return detail::choose_device(list_platforms(), from_environment);
    } catch (const DeviceNotFound& error) {
        throw DeviceNotFound{text("CLFRAME_DEVICE: ", error.what())};
    }
}

} // namespace clframe
