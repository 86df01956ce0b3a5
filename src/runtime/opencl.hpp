#pragma once

// The one place that includes the Khronos bindings. Their exceptions stay off: every call goes
// through check(), which names it.

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
// The bindings are inline functions whose bodies depend on these settings. A namespace of their own
// keeps the linker from mixing them with those of a program that uses the bindings too.
#define cl clframe_cl
#include <CL/opencl.hpp>
#undef cl

#include <clframe/device.hpp>

#include <string>
#include <string_view>

namespace clframe {
namespace cl = clframe_cl;
} // namespace clframe

namespace clframe::detail {

inline cl_device_id device_id(const Device& device) {
    return reinterpret_cast<cl_device_id>(device.handle);
}

/// Such as `CL_OUT_OF_RESOURCES (-5)`.
std::string error_text(cl_int code);

[[noreturn]] void throw_driver_error(cl_int code, std::string_view call);

inline void check(cl_int code, std::string_view call) {
    if (code != CL_SUCCESS) {
        throw_driver_error(code, call);
    }
}

/// One property of a platform, device, buffer or event.
template <typename Value, typename Object>
Value query(const Object& object, cl_uint property, std::string_view call) {
    Value value{};
    check(object.getInfo(property, &value), call);
    return value;
}

} // namespace clframe::detail
