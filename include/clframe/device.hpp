#pragma once

/// @file
/// Listing and choosing devices. Threads may call these at the same time.

#include <clframe/export.hpp>

#include <array>
#include <concepts>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace clframe {

namespace detail {
struct DeviceHandle;
} // namespace detail

enum class DeviceType { gpu, cpu, accelerator, other };

[[nodiscard]] CLFRAME_API std::string_view to_string(DeviceType type);

/// An OpenCL device, as its driver describes it. A plain value.
struct Device {
    int index = -1; ///< The position in list_devices(); -1 for an adopted sub-device.
    std::string name;
    DeviceType type = DeviceType::other;
    std::string vendor;
    std::string version;
    std::string driver_version;
    std::string platform_name;
    std::string platform_version;
    /// Available and little-endian, with OpenCL 1.2, a compiler, 64-bit integers, and floats that
    /// round to nearest.
    bool usable = false;
    bool shares_host_memory = false; ///< True for CPUs and integrated GPUs.
    int compute_units = 0;
    std::uint64_t global_memory_bytes = 0;
    std::uint64_t local_memory_bytes = 0;
    std::uint64_t max_allocation_bytes = 0;
    std::size_t max_work_group_size = 0;
    std::vector<std::size_t> max_work_item_sizes;
    std::uint64_t timer_resolution_ns = 0; ///< 0 where the driver cannot time.
    std::string opencl_c_version;
    int max_clock_mhz = 0;
    int address_bits = 0;
    std::uint64_t global_cache_bytes = 0;
    std::uint64_t constant_memory_bytes = 0;
    /// Of char, short, int, long, half, float and double; 0 for a type that the device lacks.
    std::array<int, 7> preferred_vector_widths{};
    std::array<int, 7> native_vector_widths{};
    bool image_support = false;
    std::array<std::size_t, 2> max_image_size{}; ///< Of a 2D image, in pixels.
    bool fp16 = false;
    bool fp64 = false;
    bool exact_division = false; ///< Float division and square roots can be correctly rounded.
    std::vector<std::string> extensions;
    detail::DeviceHandle* handle = nullptr; ///< For the library; see opencl::native().
    /// The hardware has `fma`. Without it the bytes are the same, but float arithmetic is slow.
    bool fused_multiply_add = false;
    std::size_t max_argument_bytes = 0; ///< Of all the arguments of one kernel.
};

/// One installed OpenCL driver.
struct Platform {
    std::string name;
    std::string vendor;
    std::string version;
    std::string profile;
    std::vector<std::string> extensions;
    std::vector<Device> devices;
    std::string error;   ///< Why the driver's listing is incomplete; empty when it is whole.
    std::string library; ///< The driver's file. Only Linux tells it.
    std::string origin;  ///< What found it, in words: a loader, its name, or add_driver().
};

/// Adds a driver that no `.icd` file names, such as one that is installed with your program. It is
/// loaded when devices are next listed, and comes after the others. It is left out if a driver with
/// that file name is listed already, if `OCL_ICD_VENDORS` names a single driver, and outside Linux.
///
/// Throws InvalidArgument unless `library` is the absolute path of a file.
CLFRAME_API void add_driver(const std::filesystem::path& library);

/// Every platform; empty when no driver is installed. A broken driver does not hide the others.
[[nodiscard]] CLFRAME_API std::vector<Platform> list_platforms();

/// Every platform's devices, in the order of their `index`.
[[nodiscard]] CLFRAME_API std::vector<Device> list_devices();

/// The best usable device that matches `selector`: an index, `gpu`, `cpu`, `accelerator`, or part
/// of a device's or platform's name in any letter case.
///
/// An empty selector stands for `CLFRAME_DEVICE` or, without that, for any device. Discrete GPUs
/// rank first, then integrated GPUs, then CPUs. Throws DeviceNotFound.
[[nodiscard]] CLFRAME_API Device select_device(std::string_view selector = {});

/// The device with this `index`.
[[nodiscard]] Device select_device(std::integral auto index) {
    return select_device(std::to_string(index));
}

} // namespace clframe
