#include "runtime/device/device_list.hpp"

#include "runtime/device/drivers.hpp"
#include "util/text.hpp"
#include <clframe/fork.hpp>

#include <algorithm>
#include <iterator>
#include <mutex>

namespace clframe {
namespace {

using detail::check;

/// Some drivers pad their names with spaces or NULs.
std::string trimmed(const std::string& value) {
    constexpr std::string_view padding{" \t\n\0", 4};
    const std::size_t begin = value.find_first_not_of(padding);
    return begin == std::string::npos
               ? ""
               : value.substr(begin, value.find_last_not_of(padding) + 1 - begin);
}

template <typename Value>
Value property(const cl::Device& device, cl_device_info name) {
    return detail::query<Value>(device, name, "clGetDeviceInfo");
}

std::string text_property(const cl::Device& device, cl_device_info name) {
    return trimmed(property<std::string>(device, name));
}

bool flag(const cl::Device& device, cl_device_info name) {
    return property<cl_bool>(device, name) != CL_FALSE;
}

std::string text_property(const cl::Platform& platform, cl_platform_info name) {
    return trimmed(detail::query<std::string>(platform, name, "clGetPlatformInfo"));
}

DeviceType type_of(cl_device_type bits) {
    if ((bits & CL_DEVICE_TYPE_GPU) != 0) {
        return DeviceType::gpu;
    }
    if ((bits & CL_DEVICE_TYPE_CPU) != 0) {
        return DeviceType::cpu;
    }
    return (bits & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? DeviceType::accelerator : DeviceType::other;
}

std::vector<std::string> words(const std::string& list) {
    std::istringstream in{list};
    return {std::istream_iterator<std::string>{in}, {}};
}

int number(const cl::Device& device, cl_device_info name) {
    return static_cast<int>(property<cl_uint>(device, name));
}

std::array<int, 7> numbers(const cl::Device& device, const std::array<cl_device_info, 7>& names) {
    std::array<int, 7> values{};
    std::ranges::transform(names, values.begin(),
                           [&](cl_device_info name) { return number(device, name); });
    return values;
}

/// What only reports show, and what the device's compiler can do.
void add_details(Device& device, const cl::Device& handle) {
    device.opencl_c_version = text_property(handle, CL_DEVICE_OPENCL_C_VERSION);
    device.max_clock_mhz = number(handle, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    device.address_bits = number(handle, CL_DEVICE_ADDRESS_BITS);
    device.global_cache_bytes = property<cl_ulong>(handle, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    device.constant_memory_bytes = property<cl_ulong>(handle, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    device.preferred_vector_widths = numbers(
        handle, {CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT,
                 CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG,
                 CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT,
                 CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE});
    device.native_vector_widths =
        numbers(handle, {CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT,
                         CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG,
                         CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT,
                         CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE});
    device.image_support = flag(handle, CL_DEVICE_IMAGE_SUPPORT);
    device.max_image_size = {property<std::size_t>(handle, CL_DEVICE_IMAGE2D_MAX_WIDTH),
                             property<std::size_t>(handle, CL_DEVICE_IMAGE2D_MAX_HEIGHT)};
    device.fp16 = std::ranges::count(device.extensions, "cl_khr_fp16") != 0;
    device.fp64 = std::ranges::count(device.extensions, "cl_khr_fp64") != 0;
    const auto floats = property<cl_device_fp_config>(handle, CL_DEVICE_SINGLE_FP_CONFIG);
    device.exact_division = (floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    device.fused_multiply_add = (floats & CL_FP_FMA) != 0;
}

/// The embedded profile may lack 64-bit integers, and may round towards zero.
bool computes_as_others_do(const Device& device, const cl::Device& handle) {
    const auto rounding = property<cl_device_fp_config>(handle, CL_DEVICE_SINGLE_FP_CONFIG);
    return (rounding & CL_FP_ROUND_TO_NEAREST) != 0 &&
           (text_property(handle, CL_DEVICE_PROFILE) != "EMBEDDED_PROFILE" ||
            std::ranges::count(device.extensions, "cles_khr_int64") != 0);
}

Device describe(const cl::Device& handle, const Platform& platform) {
    Device device;
    device.name = text_property(handle, CL_DEVICE_NAME);
    device.type = type_of(property<cl_device_type>(handle, CL_DEVICE_TYPE));
    device.vendor = text_property(handle, CL_DEVICE_VENDOR);
    device.version = text_property(handle, CL_DEVICE_VERSION);
    device.driver_version = text_property(handle, CL_DRIVER_VERSION);
    device.platform_name = platform.name;
    device.platform_version = platform.version;
    device.usable =
        flag(handle, CL_DEVICE_AVAILABLE) && flag(handle, CL_DEVICE_COMPILER_AVAILABLE) &&
        flag(handle, CL_DEVICE_ENDIAN_LITTLE) && !device.version.starts_with("OpenCL 1.0") &&
        !device.version.starts_with("OpenCL 1.1");
    device.shares_host_memory =
        device.type == DeviceType::cpu || flag(handle, CL_DEVICE_HOST_UNIFIED_MEMORY);
    device.compute_units = number(handle, CL_DEVICE_MAX_COMPUTE_UNITS);
    device.global_memory_bytes = property<cl_ulong>(handle, CL_DEVICE_GLOBAL_MEM_SIZE);
    device.local_memory_bytes = property<cl_ulong>(handle, CL_DEVICE_LOCAL_MEM_SIZE);
    device.max_allocation_bytes = property<cl_ulong>(handle, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    device.max_argument_bytes = property<std::size_t>(handle, CL_DEVICE_MAX_PARAMETER_SIZE);
    device.max_work_group_size = property<std::size_t>(handle, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    device.max_work_item_sizes =
        property<std::vector<std::size_t>>(handle, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    device.timer_resolution_ns =
        property<std::size_t>(handle, CL_DEVICE_PROFILING_TIMER_RESOLUTION);
    device.extensions = words(text_property(handle, CL_DEVICE_EXTENSIONS));
    device.handle = reinterpret_cast<detail::DeviceHandle*>(handle());
    device.usable = device.usable && computes_as_others_do(device, handle);
    add_details(device, handle);
    return device;
}

Platform describe(const detail::Driver& driver, int& next_index) {
    Platform platform;
    platform.library = driver.library;
    platform.origin = driver.origin;
    if (driver.platform == nullptr) {
        platform.name = std::filesystem::path{driver.library}.filename().string();
        platform.error = driver.error;
        return platform;
    }
    const cl::Platform handle{driver.platform};
    try {
        platform.name = text_property(handle, CL_PLATFORM_NAME);
        platform.vendor = text_property(handle, CL_PLATFORM_VENDOR);
        platform.version = text_property(handle, CL_PLATFORM_VERSION);
        platform.profile = text_property(handle, CL_PLATFORM_PROFILE);
        platform.extensions = words(text_property(handle, CL_PLATFORM_EXTENSIONS));
        std::vector<cl::Device> devices;
        const cl_int status = handle.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        if (status != CL_DEVICE_NOT_FOUND) {
            check(status, "clGetDeviceIDs");
        }
        for (const cl::Device& device : devices) {
            platform.devices.push_back(describe(device, platform));
            platform.devices.back().index = next_index++;
        }
    } catch (const DriverError& error) {
        platform.error = error.what();
    }
    return platform;
}

} // namespace

std::vector<Platform> list_platforms() {
    check_not_forked();
    // PoCL tells a second thread that it has no devices while the first is initialising them.
    static std::mutex one_listing;
    const std::lock_guard lock{one_listing};

    std::vector<Platform> platforms;
    int next_index = 0;
    for (const detail::Driver& driver : detail::find_drivers()) {
        platforms.push_back(describe(driver, next_index));
    }
    return platforms;
}

Device detail::describe_device(cl_device_id handle) {
    const cl::Device device{handle, true};
    const cl::Platform owner{property<cl_platform_id>(device, CL_DEVICE_PLATFORM)};
    Platform platform;
    platform.name = text_property(owner, CL_PLATFORM_NAME);
    platform.version = text_property(owner, CL_PLATFORM_VERSION);
    Device described = describe(device, platform);
    for (const Device& listed : list_devices()) {
        described.index = device_id(listed) == handle ? listed.index : described.index;
    }
    return described;
}

std::vector<Device> list_devices() {
    std::vector<Device> devices;
    for (const Platform& platform : list_platforms()) {
        devices.insert(devices.end(), platform.devices.begin(), platform.devices.end());
    }
    return devices;
}

} // namespace clframe
