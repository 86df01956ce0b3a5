#include "runtime/quirks.hpp"

#include "runtime/opencl.hpp"

#include <algorithm>

namespace clframe::detail {
namespace {

/// Such as 90 for NVIDIA's 9.0; 0 for another maker's device.
cl_uint compute_capability(const Device& device) {
    constexpr cl_device_info capability_major = 0x4000;
    constexpr cl_device_info capability_minor = 0x4001;
    if (device.platform_name != "NVIDIA CUDA" ||
        std::ranges::count(device.extensions, "cl_nv_device_attribute_query") == 0) {
        return 0;
    }
    const cl::Device handle{static_cast<cl_device_id>(device.native), true};
    const auto major = query<cl_uint>(handle, capability_major, "clGetDeviceInfo");
    const auto minor = query<cl_uint>(handle, capability_minor, "clGetDeviceInfo");
    return major * 10 + minor;
}

} // namespace

Quirks find_quirks(const Device& device) {
    Quirks quirks;
    // rusticl 22.3 reports a resolution of 0, and event times that mean nothing.
    quirks.can_time = device.timer_resolution_ns != 0;
    // NVIDIA's compiler takes inline PTX, which has integer dot products from capability 6.1.
    if (const cl_uint capability = compute_capability(device); capability >= 61) {
        quirks.prelude += "#define HAS_PTX " + std::to_string(capability) + '\n';
    }
    // Oclgrind 21.10 cannot run the intrinsic that inlining leaves for a restrict parameter.
    if (device.platform_name == "Oclgrind") {
        quirks.prelude += "#define restrict\n";
    }
    return quirks;
}

} // namespace clframe::detail
