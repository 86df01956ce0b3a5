#include "runtime/device/quirks.hpp"

#include "runtime/opencl.hpp"
#include "util/text.hpp"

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
    const cl::Device handle{device_id(device), true};
    const auto major = query<cl_uint>(handle, capability_major, "clGetDeviceInfo");
    const auto minor = query<cl_uint>(handle, capability_minor, "clGetDeviceInfo");
    return major * 10 + minor;
}

/// Mesa's optimiser does not count the copying of a structure as a read. Once it has unrolled a
/// loop, it drops the stores that a later turn overwrites, and the earlier copies hold junk. It
/// looks no further than a branch, so each turn gets one that is never taken, and that it cannot
/// remove.
constexpr std::string_view turns_kept_apart =
    "#define for(...) for (uint clframe_turn = 0; clframe_turn == 0; clframe_turn = 1) "
    "for (__VA_ARGS__) if (--clframe_turn == get_work_dim()) break; else\n";

/// Where rusticl computes fma in software, fma(0, b, c) is c. That leaves a negative zero where the
/// sum is a positive one.
constexpr std::string_view fma_of_zero =
    "#define fma(a, b, c) ((a) == 0 || (b) == 0 ? (a) * (b) + (c) : fma(a, b, c))\n";

/// See cl/target/x86_by_name.h. Runtimes before 2026 have not been tried, and keep the portable
/// code.
bool reaches_avx2_by_name([[maybe_unused]] const Device& device) {
#if defined(__x86_64__) && defined(__GNUC__)
    return device.type == DeviceType::cpu && device.platform_name == "Intel(R) OpenCL" &&
           device.driver_version.find('.') == 4 && device.driver_version >= "2026" &&
           environment("CL_CONFIG_CPU_TARGET_ARCH").empty() && __builtin_cpu_supports("avx2") &&
           __builtin_cpu_supports("fma");
#else
    return false;
#endif
}

} // namespace

bool is_llvmpipe(const Device& device) {
    return device.name.starts_with("llvmpipe");
}

Quirks find_quirks(const Device& device) {
    Quirks quirks;
    // rusticl 22.3 reports a resolution of 0, and event times that mean nothing.
    quirks.can_time = device.timer_resolution_ns != 0;
    // Apple's own chips give event times in the ticks of a 24 MHz clock.
    if (device.platform_name == "Apple" && device.name.starts_with("Apple")) {
        quirks.tick = {125, 3};
    }
    if (device.platform_name == "rusticl") {
        quirks.prelude = text(turns_kept_apart, device.fused_multiply_add ? "" : fma_of_zero);
    }
    // NVIDIA's compiler takes inline PTX, which has integer dot products from capability 6.1.
    if (const cl_uint capability = compute_capability(device); capability >= 61) {
        quirks.prelude += "#define HAS_PTX " + std::to_string(capability) + '\n';
        quirks.has_matrix_units = capability >= 80;
    }
#ifdef __linux__
    // NVIDIA 580 starts a kernel as it is enqueued, and takes 1 to 2 us over each flush.
    quirks.needs_flush = device.platform_name != "NVIDIA CUDA";
#endif
    if (reaches_avx2_by_name(device)) {
        quirks.prelude += "#define AVX2_BY_NAME 1\n";
        // Its compiler crashes on some such loops, as on one with fma(a0, a0, a1).
        quirks.vectorizes_calls = false;
    }
    // Oclgrind 21.10 cannot run the intrinsic that inlining leaves for a restrict parameter.
    if (device.platform_name == "Oclgrind") {
        quirks.prelude += "#define restrict\n";
        // Nor these, which its own optimiser makes from plain arithmetic.
        quirks.missing_intrinsics = {"llvm.abs.",   "llvm.fshl.",       "llvm.fshr.",
                                     "llvm.ctpop.", "llvm.bitreverse.", "llvm.experimental.",
                                     "add.sat.",    "sub.sat.",         ".with.overflow."};
    }
    // Mesa's llvmpipe ends every loop once a work-item has made 65,535 iterations in all, and takes
    // minutes to compile a resize of the CPU shape. It runs work-items in lanes, as a GPU does.
    quirks.runs_long_loops = !is_llvmpipe(device);
    if (device.type == DeviceType::gpu && device.vendor.starts_with("Intel")) {
        // Its driver refuses a host pointer into memory that it has allocated itself.
        quirks.borrows_pinned = false;
        quirks.prelude += "#define LOSES_LOOP_HINTS 1\n";
    }
    // The specification promises that only after a map, which takes as long as a small launch.
    quirks.works_in_borrowed =
        device.type == DeviceType::cpu && (device.platform_name == "Portable Computing Language" ||
                                           device.platform_name == "Intel(R) OpenCL");

    // A precaution: OpenCV avoids these commands on macOS.
    quirks.copies_rectangles = device.platform_name != "Apple";
    return quirks;
}

} // namespace clframe::detail
