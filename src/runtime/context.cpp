#include <clframe/version.hpp>

#include "runtime/context_state.hpp"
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
    detail::check(status, "clCreateContext");
    return context;
}

} // namespace

detail::ContextState::ContextState(Device chosen, const ContextOptions& options,
                                   const cl::Context& adopted)
    : device{std::move(chosen)}, device_handle{handle_of(device)}, quirks{find_quirks(device)},
      handle{adopted() != nullptr ? adopted : create_context(device_handle)}, programs{handle,
                                                                                       device,
                                                                                       quirks,
                                                                                       options} {}

cl::CommandQueue detail::ContextState::create_queue(bool timed) const {
    check_not_forked();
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
