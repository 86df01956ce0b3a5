#include "runtime/cuda/driver.hpp"

#include <clframe/fork.hpp>
#include <clframe/staging.hpp>

#include "runtime/device/system_library.hpp"
#include "runtime/opencl.hpp"
#include "util/text.hpp"

#ifdef __linux__
#include <dlfcn.h>
#endif

namespace clframe::detail {

namespace {

/// Empty unless its driver has cl_khr_device_uuid, which older headers lack.
std::optional<CudaFunctions::Uuid> uuid_of(const Device& device) {
    constexpr cl_device_info device_uuid = 0x106A;
    CudaFunctions::Uuid uuid{};
    return clGetDeviceInfo(device_id(device), device_uuid, sizeof uuid, &uuid, nullptr) ==
                   CL_SUCCESS
               ? std::optional{uuid}
               : std::nullopt;
}

} // namespace

void refuse_cuda(const std::string& cause) {
    throw DeviceNotFound{"cannot launch through CUDA: " + cause};
}

/// The library stays loaded, as drivers expect.
void* find_cuda_function(const char* name) {
#ifdef __linux__
    const auto [loaded, error] = open_system_library("libcuda.so.1");
    if (loaded == nullptr) {
        refuse_cuda(error.empty() ? "libcuda.so.1 is not installed" : error);
    }
    void* found = dlsym(loaded, name);
    if (found == nullptr) {
        refuse_cuda(dlerror());
    }
    return found;
#else
    refuse_cuda(text(name, " is used only on Linux"));
#endif
}

void throw_cuda_error(const char* function, int status) {
    const char* cause = nullptr;
    CudaFunction<int, const char**>{"cuGetErrorName"}.unchecked(status, &cause);
    throw DriverError{text(function, " failed with ", cause != nullptr ? cause : "an unknown error",
                           " (", status, ')'),
                      status};
}

std::shared_ptr<CudaDriver> CudaDriver::of_device(const Device& device) {
    const std::optional<Uuid> wanted = uuid_of(device);
    if (!wanted || lower_case(device.vendor).find("nvidia") == std::string::npos) {
        refuse_cuda(device.name + " is not run by NVIDIA's driver");
    }
    auto driver = std::make_shared<CudaDriver>();
    int count = 0;
    for (driver->count_devices(&count); driver->device < count; ++driver->device) {
        Uuid own{};
        driver->get_uuid(&own, driver->device);
        if (own == wanted) {
            driver->retain_context(&driver->context, driver->device);
            driver->is_primary_ = true;
            driver->set_up();
            return driver;
        }
    }
    refuse_cuda(device.name + " is not among CUDA's visible devices");
}

std::pair<std::shared_ptr<CudaDriver>, Device> CudaDriver::of_context(Context context) {
    const std::vector<Device> devices = list_devices();
    const auto driver = std::make_shared<CudaDriver>();
    driver->context = context;
    const Current current{*driver};
    Uuid own{};
    driver->current_device(&driver->device);
    driver->get_uuid(&own, driver->device);
    const auto found = std::ranges::find(devices, own, uuid_of);
    if (found == devices.end()) {
        refuse_cuda(text("OpenCL does not list CUDA's device ", driver->device));
    }
    driver->set_up();
    return {driver, *found};
}

CudaDriver::CudaDriver() {
    if (const int status = init.unchecked(0); status != 0) {
        refuse_cuda(text("cuInit failed with status ", status));
    }
}

void CudaDriver::set_up() {
    constexpr int reuses_after_waiting = 3;
    constexpr int release_threshold = 4;
    const Current current{*this};
    const CudaPoolProperties properties{.device = device};
    create_pool(&pool, &properties);
    // Otherwise an allocation could wait for the work on memory that was freed earlier.
    const int no = 0;
    set_pool_attribute(pool, reuses_after_waiting, &no);
    const std::uint64_t kept_bytes = Staging::most_kept_bytes;
    set_pool_attribute(pool, release_threshold, &kept_bytes);
    allocating = new_stream();
    freeing = new_stream();
    epoch = take_event(true);
    record_event(epoch, allocating);
    synchronize_event(epoch);
}

CudaDriver::~CudaDriver() {
    if (is_forked() || context == nullptr) {
        return;
    }
    {
        const Current current{*this};
        if (epoch != nullptr) {
            destroy_event.unchecked(epoch);
        }
        for (const std::vector<Event>& events : spare_events_) {
            std::ranges::for_each(events, [&](Event event) { destroy_event.unchecked(event); });
        }
        for (Stream stream : {allocating, freeing}) {
            if (stream != nullptr) {
                synchronize_stream.unchecked(stream);
                destroy_stream.unchecked(stream);
            }
        }
        if (pool != nullptr) {
            destroy_pool.unchecked(pool);
        }
    }
    if (is_primary_) {
        release_context.unchecked(device);
    }
}

CudaDriver::Current::Current(const CudaDriver& driver) noexcept : driver_{driver} {
    Context own = nullptr;
    // Without a context, the calls that follow fail by name.
    is_pushed_ = (driver.current_context.unchecked(&own) != 0 || own != driver.context) &&
                 driver.push_context.unchecked(driver.context) == 0;
}

CudaDriver::Current::~Current() {
    if (Context popped = nullptr; is_pushed_) {
        driver_.pop_context.unchecked(&popped);
    }
}

CudaDriver::Event CudaDriver::take_event(bool is_timed) {
    constexpr unsigned without_timing = 2;
    const std::lock_guard lock{mutex_};
    std::vector<Event>& spare = spare_events_[is_timed ? 1 : 0];
    Event event = nullptr;
    if (spare.empty()) {
        create_event(&event, is_timed ? 0 : without_timing);
    } else {
        event = spare.back();
        spare.pop_back();
    }
    return event;
}

void CudaDriver::give_back(Event event, bool is_timed) noexcept {
    if (!is_forked()) {
        const std::lock_guard lock{mutex_};
        spare_events_[is_timed ? 1 : 0].push_back(event);
    }
}

CudaDriver::Stream CudaDriver::new_stream() const {
    constexpr unsigned non_blocking = 1;
    Stream stream = nullptr;
    create_stream(&stream, non_blocking);
    return stream;
}

} // namespace clframe::detail
