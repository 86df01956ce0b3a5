// An imitation of libnvidia-opencl.so.1, for the tests of finding drivers. It has that name, and
// lists one GPU that can do nothing. It shows nothing of how NVIDIA's own library behaves.
//
// With IMITATE=no-gpu it has no platform, and with IMITATE=icd2 it follows cl_khr_icd 2.0. With
// IMITATE=splitting it cuts OCL_ICD_FILENAMES short in place, as older loaders of Khronos's do.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

cl_icd_dispatch functions{};

struct Object {
    const cl_icd_dispatch* table = &functions;
    void* loader_data = nullptr;
} the_platform, the_device;

bool imitates(std::string_view mode) {
    const char* named = std::getenv("IMITATE");
    return named != nullptr && named == mode;
}

cl_int answer(const void* value, std::size_t size, void* to, std::size_t* written) {
    if (to != nullptr) {
        std::memcpy(to, value, size);
    }
    if (written != nullptr) {
        *written = size;
    }
    return CL_SUCCESS;
}

cl_int platform_info(cl_platform_id /*platform*/, cl_platform_info name, std::size_t /*room*/,
                     void* to, std::size_t* written) {
    const char* text = name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd" : "Imitation of NVIDIA";
    return answer(text, std::strlen(text) + 1, to, written);
}

cl_int device_info(cl_device_id /*device*/, cl_device_info name, std::size_t room, void* to,
                   std::size_t* written) {
    if (name == CL_DEVICE_NAME) {
        return answer("Imitated GPU", sizeof "Imitated GPU", to, written);
    }
    // Every other property is 0, or empty.
    const cl_ulong value = name == CL_DEVICE_TYPE ? CL_DEVICE_TYPE_GPU : 0;
    return answer(&value, room == sizeof(cl_uint) ? room : sizeof value, to, written);
}

template <typename Handle>
cl_int list_one(Object& object, Handle* to, cl_uint* count) {
    if (to != nullptr) {
        *to = reinterpret_cast<Handle>(&object);
    }
    if (count != nullptr) {
        *count = 1;
    }
    return CL_SUCCESS;
}

cl_int list_platforms(cl_uint /*room*/, cl_platform_id* to, cl_uint* count) {
    functions.clGetPlatformInfo = platform_info;
    functions.clGetDeviceInfo = device_info;
    functions.clGetDeviceIDs = [](cl_platform_id, cl_device_type, cl_uint, cl_device_id* devices,
                                  cl_uint* found) { return list_one(the_device, devices, found); };
    functions.clRetainDevice = functions.clReleaseDevice = [](cl_device_id) { return CL_SUCCESS; };
    if (imitates("icd2")) {
        std::memcpy(static_cast<void*>(&functions), "13LCNEPO", sizeof(void*));
    }
    if (char* names = std::getenv("OCL_ICD_FILENAMES"); names != nullptr && imitates("splitting")) {
        names[std::strcspn(names, ":")] = '\0';
    }
    return imitates("no-gpu") ? CL_PLATFORM_NOT_FOUND_KHR : list_one(the_platform, to, count);
}

} // namespace

extern "C" void* clGetExtensionFunctionAddress(const char* func_name) {
    const std::string_view name = func_name;
    if (name == "clGetPlatformInfo") {
        return reinterpret_cast<void*>(platform_info);
    }
    return name == "clIcdGetPlatformIDsKHR" ? reinterpret_cast<void*>(list_platforms) : nullptr;
}
