#include "runtime/program_store.hpp"

#include "runtime/kernel_source.hpp"
#include "runtime/private_files.hpp"
#include "util/text.hpp"

namespace clframe::detail {
namespace {

namespace fs = std::filesystem;

/// Without `-w`, clang-based drivers print a count of warnings on standard error.
constexpr const char* build_options = "-cl-std=CL1.2 -w";

/// Absolute, so that a later change of working directory does not move it.
fs::path chosen_directory(const fs::path& option, const char* variable) {
    const fs::path path = option.empty() ? fs::path{environment(variable)} : option;
    std::error_code ignored;
    return path.empty() ? path : fs::absolute(path, ignored);
}

fs::path cache_directory(const ContextOptions& options) {
    if (!options.disk_cache) {
        return {};
    }
    const fs::path chosen = chosen_directory(options.cache_dir, "CLFRAME_CACHE_DIR");
    return chosen.empty() ? user_cache_directory() : chosen;
}

} // namespace

ProgramStore::ProgramStore(cl::Context context, const Device& device, std::string prelude,
                           const ContextOptions& options)
    : context_{std::move(context)}, handle_{static_cast<cl_device_id>(device.native), true},
      device_{device}, prelude_{std::move(prelude)}, kernel_dir_{chosen_directory(
                                                         options.kernel_dir, "CLFRAME_KERNEL_DIR")},
      disk_{cache_directory(options), options.cache_limit_bytes} {}

Kernel& ProgramStore::kernel(std::string_view file, const std::string& defines,
                             std::string_view name) {
    std::unique_lock store_lock{mutex_};
    Program& program = programs_[text(file, '\n', defines)];
    store_lock.unlock();

    const std::lock_guard program_lock{program.building};
    if (program.handle() == nullptr) {
        program.handle = obtain(file, defines);
    }
    std::unique_ptr<Kernel>& slot = program.kernels[name];
    if (!slot) {
        auto made = std::make_unique<Kernel>();
        cl_int status = CL_SUCCESS;
        made->name = name;
        made->handle = cl::Kernel{program.handle, std::string{name}.c_str(), &status};
        check(status, text("clCreateKernel for ", name));
        check(made->handle.getWorkGroupInfo(handle_, CL_KERNEL_WORK_GROUP_SIZE,
                                            &made->max_group_size),
              "clGetKernelWorkGroupInfo");
        made->max_group_size = std::min(made->max_group_size, device_.max_work_item_sizes.at(0));
        slot = std::move(made);
    }
    return *slot;
}

void ProgramStore::read_counters(Counters& counters) const noexcept {
    counters.programs_built = built_;
    counters.programs_loaded = loaded_;
    counters.build_time = std::chrono::nanoseconds{build_ns_};
}

cl::Program ProgramStore::obtain(std::string_view file, const std::string& defines) {
    const auto start = std::chrono::steady_clock::now();
    const std::string source = prelude_ + defines + assemble_source(kernel_dir_, file);
    const std::string key =
        text(device_.platform_name, '\n', device_.platform_version, '\n', device_.name, '\n',
             device_.version, '\n', device_.driver_version, '\n', build_options, '\n', source);
    cl::Program program = load(key);
    if (program() != nullptr) {
        ++loaded_;
    } else {
        program = build(file, source);
        save(key, program);
        ++built_;
    }
    build_ns_ += std::chrono::nanoseconds{std::chrono::steady_clock::now() - start}.count();
    return program;
}

cl::Program ProgramStore::load(const std::string& key) const {
    const auto binary = disk_.load(key);
    if (!binary) {
        return {};
    }
    cl_int status = CL_SUCCESS;
    const cl::Program program{context_, {handle_}, {*binary}, nullptr, &status};
    const bool accepted = status == CL_SUCCESS && program.build(build_options) == CL_SUCCESS;
    return accepted ? program : cl::Program{};
}

cl::Program ProgramStore::build(std::string_view file, const std::string& source) const {
    cl_int status = CL_SUCCESS;
    cl::Program program{context_, source, false, &status};
    check(status, "clCreateProgramWithSource");
    status = program.build(build_options);
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        throw BuildError{
            text(file, " does not compile for ", device_.name),
            locate_messages(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(handle_), source)};
    }
    check(status, "clBuildProgram");
    return program;
}

void ProgramStore::save(const std::string& key, const cl::Program& program) const {
    // Asking for the binary makes PoCL compile every kernel, so ask only when it will be kept.
    cl::Program::Binaries binaries;
    if (disk_.enabled() && program.getInfo(CL_PROGRAM_BINARIES, &binaries) == CL_SUCCESS &&
        binaries.size() == 1) {
        disk_.store(key, binaries.front());
    }
}

} // namespace clframe::detail
