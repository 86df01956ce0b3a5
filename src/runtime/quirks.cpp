#include "runtime/quirks.hpp"

#include "runtime/opencl.hpp"

#include <algorithm>

namespace clframe::detail {
namespace {

/// NVIDIA's compiler takes inline PTX, which has integer dot products from compute capability 6.1.
bool has_ptx_dot_products(const Device& device) {
    constexpr cl_device_info capability_major = 0x4000;
    constexpr cl_device_info capability_minor = 0x4001;
    if (device.platform_name != "NVIDIA CUDA" ||
        std::ranges::count(device.extensions, "cl_nv_device_attribute_query") == 0) {
        return false;
    }
    const cl::Device handle{static_cast<cl_device_id>(device.native), true};
    const auto major = query<cl_uint>(handle, capability_major, "clGetDeviceInfo");
    const auto minor = query<cl_uint>(handle, capability_minor, "clGetDeviceInfo");
    return major * 10 + minor >= 61;
}

} // namespace

Quirks find_quirks(const Device& device) {
    Quirks quirks;
    // rusticl 22.3 reports a resolution of 0, and event times that mean nothing.
    quirks.can_time = device.timer_resolution_ns != 0;
    if (has_ptx_dot_products(device)) {
        quirks.prelude += "#define HAS_PTX 1\n";
    }
    // Oclgrind 21.10 cannot run the intrinsic that inlining leaves for a restrict parameter.
    if (device.platform_name == "Oclgrind") {
        quirks.prelude += "#define restrict\n";
    }
    return quirks;
}

} // namespace clframe::detail
