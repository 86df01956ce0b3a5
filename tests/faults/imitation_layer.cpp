// An OpenCL layer that makes a lenient driver behave like one that is not at hand. IMITATE names
// it:
//
// - `discrete` is a GPU with memory of its own, and Intel's rules. Each map is a copy, a map for
//   writing may not overlap another, and memory that the driver has mapped may not be borrowed.
// - `phone` has 16 KiB of local memory and work-groups of 64, and refuses a launch that needs more.
// - `narrow` allows a kernel 512 bytes of arguments, which is half of the full profile's least.
// - `apple` has the names of an M1, and gives event times in its ticks.
// - `picky` builds every program, and then rejects all kernels but the general ones, as Apple's
//   driver does with some.

#include "layer_entry.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <list>
#include <mutex>
#include <numeric>
#include <string_view>
#include <vector>

namespace {

using layers::driver;

/// Where a query wants its answer.
struct Query {
    std::size_t room_bytes;
    void* to;
    std::size_t* written_bytes;

    template <typename Value>
    [[nodiscard]] cl_int answer(const Value& value) const {
        return layers::answer(&value, sizeof value, room_bytes, to, written_bytes);
    }
};

namespace discrete {

struct Map {
    cl_mem buffer;
    std::size_t offset;
    bool writes;
    std::byte* original;
    std::vector<std::byte> copy;
};

std::mutex mutex;
std::list<Map> maps;

std::nullptr_t refuse(cl_int* status, cl_int reason) {
    *status = reason;
    return nullptr;
}

cl_int device_info(cl_device_id device, cl_device_info name, std::size_t room, void* to,
                   std::size_t* written) {
    const Query query{room, to, written};
    if (name == CL_DEVICE_TYPE) {
        return query.answer(cl_device_type{CL_DEVICE_TYPE_GPU});
    }
    if (name == CL_DEVICE_VENDOR) {
        return query.answer("Intel(R) Corporation");
    }
    return name == CL_DEVICE_HOST_UNIFIED_MEMORY
               ? query.answer(cl_bool{CL_FALSE})
               : driver.clGetDeviceInfo(device, name, room, to, written);
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host,
                     cl_int* status) {
    const std::lock_guard lock{mutex};
    const auto holds_it = [&](const Map& map) {
        return std::less_equal<const void*>{}(map.copy.data(), host) &&
               std::less<const void*>{}(host, map.copy.data() + map.copy.size());
    };
    if ((flags & CL_MEM_USE_HOST_PTR) != 0 && std::ranges::any_of(maps, holds_it)) {
        return refuse(status, CL_INVALID_HOST_PTR);
    }
    return driver.clCreateBuffer(context, flags, size, host, status);
}

void* map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool /*blocking*/, cl_map_flags flags,
                 std::size_t offset, std::size_t size, cl_uint count, const cl_event* waits,
                 cl_event* event, cl_int* status) {
    const std::lock_guard lock{mutex};
    const bool writes = flags != CL_MAP_READ;
    const auto clashes = [&](const Map& map) {
        return map.buffer == buffer && (writes || map.writes) && map.offset < offset + size &&
               offset < map.offset + map.copy.size();
    };
    if (std::ranges::any_of(maps, clashes)) {
        return refuse(status, CL_INVALID_OPERATION);
    }
    auto* data = static_cast<std::byte*>(driver.clEnqueueMapBuffer(
        queue, buffer, CL_TRUE, flags, offset, size, count, waits, event, status));
    cl_mem_flags kind = 0;
    driver.clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof kind, &kind, nullptr);
    if (data == nullptr || (kind & CL_MEM_USE_HOST_PTR) != 0) {
        return data;
    }
    maps.push_back({buffer, offset, writes, data, {data, data + size}});
    return maps.back().copy.data();
}

cl_int unmap(cl_command_queue queue, cl_mem buffer, void* data, cl_uint count,
             const cl_event* waits, cl_event* event) {
    const std::lock_guard lock{mutex};
    const auto map = std::ranges::find(maps, data, [](Map& it) -> void* { return it.copy.data(); });
    if (map != maps.end()) {
        if (map->writes) {
            std::ranges::copy(map->copy, map->original);
        }
        data = map->original;
        maps.erase(map);
    }
    return driver.clEnqueueUnmapMemObject(queue, buffer, data, count, waits, event);
}

} // namespace discrete

namespace phone {

constexpr cl_ulong local_bytes = 16384;
constexpr std::size_t group_size = 64;

cl_int device_info(cl_device_id device, cl_device_info name, std::size_t room, void* to,
                   std::size_t* written) {
    const Query query{room, to, written};
    if (name == CL_DEVICE_LOCAL_MEM_SIZE) {
        return query.answer(local_bytes);
    }
    return name == CL_DEVICE_MAX_WORK_GROUP_SIZE
               ? query.answer(group_size)
               : driver.clGetDeviceInfo(device, name, room, to, written);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
              const std::size_t* offset, const std::size_t* global, const std::size_t* local,
              cl_uint count, const cl_event* waits, cl_event* event) {
    cl_ulong needed = 0;
    driver.clGetKernelWorkGroupInfo(kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE, sizeof needed,
                                    &needed, nullptr);
    if (needed > local_bytes) {
        return CL_OUT_OF_RESOURCES;
    }
    if (local != nullptr && std::accumulate(local, local + dimensions, std::size_t{1},
                                            std::multiplies{}) > group_size) {
        return CL_INVALID_WORK_GROUP_SIZE;
    }
    return driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count,
                                         waits, event);
}

} // namespace phone

namespace narrow {

constexpr std::size_t argument_bytes = 512;

/// Of the kernel that this thread is setting up. Its arguments come in order.
thread_local std::size_t set_bytes = 0;

cl_int device_info(cl_device_id device, cl_device_info name, std::size_t room, void* to,
                   std::size_t* written) {
    return name == CL_DEVICE_MAX_PARAMETER_SIZE
               ? Query{room, to, written}.answer(argument_bytes)
               : driver.clGetDeviceInfo(device, name, room, to, written);
}

cl_int set_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
    set_bytes = (index == 0 ? 0 : set_bytes) + (value != nullptr ? size : sizeof(cl_mem));
    return set_bytes > argument_bytes ? CL_OUT_OF_RESOURCES
                                      : driver.clSetKernelArg(kernel, index, size, value);
}

} // namespace narrow

namespace apple {

cl_int platform_info(cl_platform_id platform, cl_platform_info name, std::size_t room, void* to,
                     std::size_t* written) {
    return name == CL_PLATFORM_NAME ? Query{room, to, written}.answer("Apple")
                                    : driver.clGetPlatformInfo(platform, name, room, to, written);
}

cl_int device_info(cl_device_id device, cl_device_info name, std::size_t room, void* to,
                   std::size_t* written) {
    return name == CL_DEVICE_NAME ? Query{room, to, written}.answer("Apple M1")
                                  : driver.clGetDeviceInfo(device, name, room, to, written);
}

/// Every command takes a millisecond.
cl_int event_time(cl_event /*event*/, cl_profiling_info name, std::size_t room, void* to,
                  std::size_t* written) {
    return Query{room, to, written}.answer(cl_ulong{name == CL_PROFILING_COMMAND_END ? 24000U : 0});
}

} // namespace apple

namespace picky {

cl_kernel create_kernel(cl_program program, const char* name, cl_int* status) {
    if (std::string_view{name}.ends_with("general")) {
        return driver.clCreateKernel(program, name, status);
    }
    *status = CL_INVALID_KERNEL;
    return nullptr;
}

} // namespace picky

} // namespace

void layers::install_hooks(cl_icd_dispatch& layer) {
    const char* variable = std::getenv("IMITATE");
    const std::string_view imitated = variable != nullptr ? variable : "";
    if (imitated == "discrete") {
        layer.clGetDeviceInfo = discrete::device_info;
        layer.clCreateBuffer = discrete::create_buffer;
        layer.clEnqueueMapBuffer = discrete::map_buffer;
        layer.clEnqueueUnmapMemObject = discrete::unmap;
    } else if (imitated == "phone") {
        layer.clGetDeviceInfo = phone::device_info;
        layer.clEnqueueNDRangeKernel = phone::launch;
    } else if (imitated == "narrow") {
        layer.clGetDeviceInfo = narrow::device_info;
        layer.clSetKernelArg = narrow::set_argument;
    } else if (imitated == "apple") {
        layer.clGetPlatformInfo = apple::platform_info;
        layer.clGetDeviceInfo = apple::device_info;
        layer.clGetEventProfilingInfo = apple::event_time;
    } else if (imitated == "picky") {
        layer.clCreateKernel = picky::create_kernel;
    }
}
