// The few parts of CUDA's driver interface that sharing needs are declared here, so that building
// and linking need nothing of CUDA's.

#include "runtime/cuda_driver.hpp"

#include "runtime/context_state.hpp"
#include "util/integers.hpp"
#include "util/text.hpp"

#ifdef __linux__
#include <dlfcn.h>
#endif

namespace clframe::detail {
namespace {

using Address = std::uint64_t;
using Handle = std::uint64_t;
using Uuid = std::array<unsigned char, 16>;

constexpr int posix_descriptor = 1;

struct Location {
    int type = 1; // a device
    int id = 0;
};

struct AllocationProperties {
    int type = 1; // resident
    int handle_types = posix_descriptor;
    Location location{};
    void* for_windows = nullptr;
    std::uint64_t flags = 0;
};

struct AccessRights {
    Location location;
    int flags = 3; // to read and to write
};

struct CopySide {
    std::size_t x_bytes = 0;
    std::size_t y = 0;
    int memory_type = 2; // a device's
    void* host = nullptr;
    Address address = 0;
    void* array = nullptr;
    std::size_t pitch_bytes = 0;
};

struct Copy2d {
    CopySide from;
    CopySide to;
    std::size_t row_bytes;
    std::size_t rows;
};

// Of cl_khr_device_uuid and cl_khr_external_memory, which older headers lack.
constexpr cl_device_info device_uuid = 0x106A;
constexpr cl_ulong device_list = 0x2051;
constexpr cl_ulong opaque_descriptor = 0x2060;

[[noreturn]] void refuse_sharing(const std::string& cause) {
    throw DeviceNotFound{"cannot share memory with CUDA: " + cause};
}

/// The library stays loaded, as drivers expect.
void* find_function(const char* library, const char* name) {
#ifdef __linux__
    void* loaded = dlopen(library, RTLD_NOW | RTLD_NODELETE);
    void* found = loaded != nullptr ? dlsym(loaded, name) : nullptr;
    if (found == nullptr) {
        refuse_sharing(dlerror());
    }
    dlclose(loaded);
    return found;
#else
    refuse_sharing(text(name, " of ", library, " is used only on Linux"));
#endif
}

template <typename... Parameters>
class Function {
public:
    explicit Function(const char* name)
        : name_{name}, call_{reinterpret_cast<int (*)(Parameters...)>(
                           find_function("libcuda.so.1", name))} {}

    /// Returns CUDA's status.
    // NOLINTNEXTLINE(modernize-use-nodiscard)
    int unchecked(Parameters... arguments) const { return call_(arguments...); }

    void operator()(Parameters... arguments) const {
        if (const int status = call_(arguments...); status != 0) {
            const char* cause = "an unknown error";
            Function<int, const char**>{"cuGetErrorName"}.unchecked(status, &cause);
            throw DriverError{
                text(name_, " failed with ", cause != nullptr ? cause : "", " (", status, ')'),
                status};
        }
    }

private:
    const char* name_;
    int (*call_)(Parameters...);
};

} // namespace

struct CudaDriver::Functions {
    using HandOver = cl_int (*)(cl_command_queue, cl_uint, const cl_mem*, cl_uint, const cl_event*,
                                cl_event*);
    using Import = cl_mem (*)(cl_context, const cl_ulong*, cl_mem_flags, std::size_t, void*,
                              cl_int*);

    HandOver acquire;
    HandOver release;
    Import import =
        reinterpret_cast<Import>(find_function("libOpenCL.so.1", "clCreateBufferWithProperties"));
    Function<unsigned> init{"cuInit"};
    Function<int*> count_devices{"cuDeviceGetCount"};
    Function<Uuid*, int> get_uuid{"cuDeviceGetUuid_v2"};
    Function<void**, int> retain_context{"cuDevicePrimaryCtxRetain"};
    Function<int> release_context{"cuDevicePrimaryCtxRelease_v2"};
    Function<int*> current_device{"cuCtxGetDevice"};
    Function<void*> push_context{"cuCtxPushCurrent_v2"};
    Function<void**> pop_context{"cuCtxPopCurrent_v2"};
    Function<> synchronize_context{"cuCtxSynchronize"};
    Function<CUstream_st*> synchronize_stream{"cuStreamSynchronize"};
    Function<Address, Address, std::size_t, CUstream_st*> copy{"cuMemcpyDtoDAsync_v2"};
    Function<const Copy2d*, CUstream_st*> copy_rows{"cuMemcpy2DAsync_v2"};
    Function<std::size_t*, const AllocationProperties*, int> page_bytes{
        "cuMemGetAllocationGranularity"};
    Function<Handle*, std::size_t, const AllocationProperties*, std::uint64_t> create{
        "cuMemCreate"};
    Function<Handle> release_memory{"cuMemRelease"};
    Function<Address*, std::size_t, std::size_t, Address, std::uint64_t> reserve{
        "cuMemAddressReserve"};
    Function<Address, std::size_t> free_addresses{"cuMemAddressFree"};
    Function<Address, std::size_t, std::size_t, Handle, std::uint64_t> map{"cuMemMap"};
    Function<Address, std::size_t> unmap{"cuMemUnmap"};
    Function<Address, std::size_t, const AccessRights*, std::size_t> set_access{"cuMemSetAccess"};
    Function<int*, Handle, int, std::uint64_t> export_memory{"cuMemExportToShareableHandle"};
};

/// CUDA's hold on an allocation. OpenCL has one of its own, so its work may outlast this.
class CudaDriver::Mapped {
public:
    explicit Mapped(std::shared_ptr<const CudaDriver> driver) : driver_{std::move(driver)} {}
    Mapped(const Mapped&) = delete;
    Mapped& operator=(const Mapped&) = delete;

    ~Mapped() {
        const Functions& calls = *driver_->calls_;
        const Current current{*driver_};
        if (address != 0) {
            calls.synchronize_context.unchecked();
            calls.unmap.unchecked(address, size_bytes);
            calls.free_addresses.unchecked(address, size_bytes);
        }
        if (handle) {
            calls.release_memory.unchecked(*handle);
        }
    }

    std::optional<Handle> handle;
    Address address = 0;
    std::size_t size_bytes = 0;

private:
    std::shared_ptr<const CudaDriver> driver_;
};

const CudaDriver& CudaDriver::of(const Context& context) {
    struct Slot {
        std::mutex mutex;
        std::shared_ptr<const CudaDriver> driver;
    };
    Slot& slot = Access::state(context).attachment<Slot>();
    const std::lock_guard lock{slot.mutex};
    if (!slot.driver) {
        slot.driver = std::make_shared<CudaDriver>(context);
    }
    return *slot.driver;
}

CudaDriver::CudaDriver(const Context& context) {
    const Device& device = context.device();
    if (device.platform_name != "NVIDIA CUDA") {
        refuse_sharing(device.name + " is not run by NVIDIA's driver");
    }
    const cl::Device& handle = Access::state(context).device_handle;
    auto* platform = query<cl_platform_id>(handle, CL_DEVICE_PLATFORM, "clGetDeviceInfo");
    const auto hand_over = [&](const char* name) {
        void* found = clGetExtensionFunctionAddressForPlatform(platform, name);
        if (found == nullptr) {
            refuse_sharing(text("driver ", device.driver_version, " lacks ", name));
        }
        return reinterpret_cast<Functions::HandOver>(found);
    };
    calls_ =
        std::make_unique<Functions>(Functions{hand_over("clEnqueueAcquireExternalMemObjectsKHR"),
                                              hand_over("clEnqueueReleaseExternalMemObjectsKHR")});
    Uuid wanted{};
    check(clGetDeviceInfo(handle(), device_uuid, sizeof wanted, &wanted, nullptr),
          "clGetDeviceInfo");
    int count = 0;
    calls_->init(0);
    calls_->count_devices(&count);
    for (; device_ < count; ++device_) {
        Uuid own{};
        calls_->get_uuid(&own, device_);
        if (own == wanted) {
            calls_->retain_context(&primary_context_, device_);
            return;
        }
    }
    refuse_sharing(device.name + " is not among CUDA's visible devices");
}

CudaDriver::~CudaDriver() {
    calls_->release_context.unchecked(device_);
}

BufferPtr CudaDriver::allocate(const Context& context, std::size_t size_bytes) const {
    check_allocation(context, size_bytes);
    const Current current{*this};
    const AllocationProperties properties{.location = {.id = device_}};
    const AccessRights rights{properties.location};
    const auto memory = std::make_shared<Mapped>(shared_from_this());
    std::size_t page_bytes = 0;
    calls_->page_bytes(&page_bytes, &properties, 0);
    size_bytes = memory->size_bytes = round_up(size_bytes, page_bytes);
    Handle handle = 0;
    calls_->create(&handle, size_bytes, &properties, 0);
    memory->handle = handle;
    calls_->reserve(&memory->address, size_bytes, 0, 0, 0);
    calls_->map(memory->address, size_bytes, 0, handle, 0);
    calls_->set_access(memory->address, size_bytes, &rights, 1);

    // The import takes over the descriptor.
    int descriptor = -1;
    calls_->export_memory(&descriptor, handle, posix_descriptor, 0);
    ContextState& state = Access::state(context);
    const std::array<cl_ulong, 6> imported{opaque_descriptor,
                                           static_cast<cl_ulong>(descriptor),
                                           device_list,
                                           reinterpret_cast<std::uintptr_t>(state.device_handle()),
                                           0,
                                           0};
    cl_int status = CL_SUCCESS;
    Buffer buffer{memory,
                  cl::Buffer{calls_->import(state.handle(), imported.data(), CL_MEM_READ_WRITE,
                                            size_bytes, nullptr, &status)},
                  size_bytes};
    check(status, "clCreateBufferWithProperties");
    ++state.allocations;
    buffer.owner = buffer.handle();
    buffer.cuda_address = memory->address;
    return std::make_shared<Buffer>(std::move(buffer));
}

cl_int CudaDriver::enqueue_hand_over(bool to_opencl, cl_command_queue queue,
                                     const std::vector<cl_mem>& buffers, cl_event* done) const {
    return (to_opencl ? calls_->acquire : calls_->release)(
        queue, static_cast<cl_uint>(buffers.size()), buffers.data(), 0, nullptr, done);
}

CudaDriver::Current::Current(const CudaDriver& driver) : driver_{driver} {
    int device = -1;
    // Without a context, the calls that follow fail by name.
    is_pushed_ =
        (driver.calls_->current_device.unchecked(&device) != 0 || device != driver.device_) &&
        driver.calls_->push_context.unchecked(driver.primary_context_) == 0;
}

CudaDriver::Current::~Current() {
    if (void* popped = nullptr; is_pushed_) {
        driver_.calls_->pop_context.unchecked(&popped);
    }
}

void CudaDriver::Current::synchronize(std::optional<CUstream_st*> stream) const {
    stream ? driver_.calls_->synchronize_stream(*stream) : driver_.calls_->synchronize_context();
}

void CudaDriver::Current::copy(std::span<const CudaCopy> copies, CUstream_st* stream) const {
    const Functions& calls = *driver_.calls_;
    for (const auto& [from, to, row_bytes, rows] : copies) {
        if (rows > 1 && (from.pitch_bytes != row_bytes || to.pitch_bytes != row_bytes)) {
            const Copy2d copy{{.address = from.address, .pitch_bytes = from.pitch_bytes},
                              {.address = to.address, .pitch_bytes = to.pitch_bytes},
                              row_bytes,
                              rows};
            calls.copy_rows(&copy, stream);
        } else {
            calls.copy(to.address, from.address, row_bytes * rows, stream);
        }
    }
}

} // namespace clframe::detail
