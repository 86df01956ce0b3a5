#include <clframe/version.hpp>

#include "runtime/context_state.hpp"
#include "runtime/cuda/queue.hpp"
#include "runtime/queue/opencl_queue.hpp"
#include "runtime/trace.hpp"
#include "util/text.hpp"
#include <clframe/fork.hpp>

namespace clframe {
namespace {

cl::Device handle_of(const Device& device) {
    check_not_forked();
    if (device.handle == nullptr) {
        detail::refuse("the device did not come from list_devices() or select_device()");
    }
    if (!device.usable) {
        throw DeviceNotFound{device.name + " is not usable: it needs OpenCL 1.2, a compiler, "
                                           "64-bit integers, and floats that round to nearest"};
    }
    return cl::Device{detail::device_id(device), true};
}

cl::Context create_context(const cl::Device& device) {
    auto* platform = detail::query<cl_platform_id>(device, CL_DEVICE_PLATFORM, "clGetDeviceInfo");
    const std::array<cl_context_properties, 3> properties{
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform), 0};
    cl_int status = CL_SUCCESS;
    cl::Context context{
        clCreateContext(properties.data(), 1, &device(), nullptr, nullptr, &status)};
    // ocl-icd refuses a platform that it has not found itself. Unnamed, it is the device's.
    if (status == CL_INVALID_PLATFORM) {
        context = cl::Context{clCreateContext(nullptr, 1, &device(), nullptr, nullptr, &status)};
    }
    detail::check(status, "clCreateContext");
    return context;
}

/// Null for a context that launches through OpenCL.
std::shared_ptr<detail::CudaDriver> cuda_for(const Device& device, Launcher launcher) {
    (void)to_string(launcher);
    if (const std::string named = detail::environment("CLFRAME_LAUNCHER");
        launcher == Launcher::automatic && !named.empty()) {
        launcher = parse_launcher(named);
    }
    return launcher == Launcher::cuda ? detail::CudaDriver::of_device(device) : nullptr;
}

} // namespace

detail::ContextState::ContextState(Device chosen, const ContextOptions& options,
                                   const cl::Context& adopted,
                                   std::shared_ptr<CudaDriver> given_cuda)
    : device{std::move(chosen)}, device_handle{handle_of(device)}, quirks{find_quirks(device)},
      handle{adopted() != nullptr ? adopted : create_context(device_handle)},
      cuda{given_cuda || adopted() != nullptr ? std::move(given_cuda)
                                              : cuda_for(device, options.launcher)},
      trace{Trace::open(options, device)}, programs{handle, cuda,    device,
                                                    quirks, options, trace.get()} {}

detail::QueuePtr detail::ContextState::create_queue(const StreamOptions& options) const {
    check_not_forked();
    if (cuda) {
        return std::make_shared<CudaQueue>(cuda, times_queue(options));
    }
    const bool timed = times_queue(options) && quirks.can_time;
    return std::make_shared<OpenClQueue>(*this, create_opencl_queue(timed), timed);
}

cl::CommandQueue detail::ContextState::create_opencl_queue(bool timed) const {
    const cl_command_queue_properties properties = timed ? CL_QUEUE_PROFILING_ENABLE : 0;
    cl_int status = CL_SUCCESS;
    cl::CommandQueue queue{clCreateCommandQueue(handle(), device_handle(), properties, &status)};
    check(status, "clCreateCommandQueue");
    return queue;
}

Context::Context(const ContextOptions& options) : Context{select_device(), options} {}

Context::Context(std::string_view selector, const ContextOptions& options)
    : Context{select_device(selector), options} {}

Context::Context(const Device& device, const ContextOptions& options)
    : state_{std::make_shared<detail::ContextState>(device, options)} {}

const Device& Context::device() const noexcept {
    return state_->device;
}

Launcher Context::launcher() const noexcept {
    return state_->cuda ? Launcher::cuda : Launcher::opencl;
}

Counters Context::counters() const noexcept {
    Counters counters{.launches = state_->launches,
                      .allocations = state_->allocations,
                      .fallbacks = state_->fallbacks};
    state_->programs.read_counters(counters);
    return counters;
}

std::string_view version() noexcept {
    return CLFRAME_VERSION;
}

} // namespace clframe
