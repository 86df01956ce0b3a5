#include "layer.hpp"

#include "layer_entry.hpp"

#include <cstdlib>
#include <string_view>
#include <tuple>
#include <type_traits>

faults::Controls& faults::controls() {
    static Controls one;
    return one;
}

namespace {

using faults::controls;
using layers::driver;

bool is_to_fail(const char* name) {
    static const char* const named = std::getenv("FAIL_CALL");
    const long call = ++controls().calls;
    const long first = controls().fail_at;
    const bool fails = first != 0 && (controls().lasting ? call >= first : call == first);
    if (call == first) {
        controls().first_failed = name;
    }
    return fails || (named != nullptr && std::string_view{named} == name);
}

template <typename Argument>
void count_event([[maybe_unused]] Argument argument) {
    if constexpr (std::is_same_v<Argument, cl_event*>) {
        controls().references += argument != nullptr ? 1 : 0;
    }
}

template <auto Member, typename Function = std::decay_t<decltype(driver.*Member)>>
struct Hook;

template <auto Member, typename Result, typename... Arguments>
struct Hook<Member, Result (*)(Arguments...)> {
    static inline const char* name;

    static Result failing(Arguments... arguments) {
        constexpr bool returns_status = std::is_same_v<Result, cl_int>;
        if (!is_to_fail(name)) {
            Result result = (driver.*Member)(arguments...);
            if (returns_status == (result == Result{})) {
                (count_event(arguments), ...);
                controls().references += returns_status || std::is_same_v<Result, void*> ? 0 : 1;
            }
            return result;
        }
        if constexpr (returns_status) {
            // A driver that fails this has ended the queue's work one way or another.
            if (std::string_view{name} == "clFinish") {
                (driver.*Member)(arguments...);
            }
            return CL_OUT_OF_RESOURCES;
        } else {
            if (cl_int* status = std::get<sizeof...(Arguments) - 1>(std::tuple{arguments...})) {
                *status = CL_OUT_OF_RESOURCES;
            }
            return nullptr;
        }
    }

    template <int Change>
    static Result counting(Arguments... arguments) {
        controls().references += Change;
        return (driver.*Member)(arguments...);
    }
};

#define FAIL(call)                                                                                 \
    Hook<& cl_icd_dispatch::call>::name = #call;                                                   \
    layer.call = Hook<&cl_icd_dispatch::call>::failing

#define COUNT(kind)                                                                                \
    layer.clRetain##kind = Hook<&cl_icd_dispatch::clRetain##kind>::counting<1>;                    \
    layer.clRelease##kind = Hook<&cl_icd_dispatch::clRelease##kind>::counting<-1>

} // namespace

void layers::install_hooks(cl_icd_dispatch& layer) {
    controls().loaded = true;
    // clang-format off
    FAIL(clGetPlatformIDs); FAIL(clGetPlatformInfo); FAIL(clGetDeviceIDs); FAIL(clGetDeviceInfo);
    FAIL(clCreateContext); FAIL(clGetContextInfo);
    FAIL(clCreateCommandQueue); FAIL(clGetCommandQueueInfo); FAIL(clFlush); FAIL(clFinish);
    FAIL(clCreateBuffer); FAIL(clCreateImage); FAIL(clGetMemObjectInfo); FAIL(clGetImageInfo);
    FAIL(clCreateProgramWithSource); FAIL(clCreateProgramWithBinary); FAIL(clBuildProgram);
    FAIL(clGetProgramInfo); FAIL(clGetProgramBuildInfo);
    FAIL(clCreateKernel); FAIL(clSetKernelArg); FAIL(clGetKernelInfo); FAIL(clGetKernelWorkGroupInfo);
    FAIL(clWaitForEvents); FAIL(clGetEventInfo); FAIL(clGetEventProfilingInfo); FAIL(clSetEventCallback);
    FAIL(clEnqueueReadBuffer); FAIL(clEnqueueReadBufferRect);
    FAIL(clEnqueueWriteBuffer); FAIL(clEnqueueWriteBufferRect); FAIL(clEnqueueCopyBufferRect);
    FAIL(clEnqueueCopyImageToBuffer); FAIL(clEnqueueCopyBufferToImage);
    FAIL(clEnqueueMapBuffer); FAIL(clEnqueueUnmapMemObject); FAIL(clEnqueueNDRangeKernel);
    FAIL(clEnqueueMarkerWithWaitList); FAIL(clEnqueueBarrierWithWaitList);
    COUNT(Context); COUNT(CommandQueue); COUNT(MemObject); COUNT(Program); COUNT(Kernel); COUNT(Event);
    // clang-format on
}
