#include "runtime/programs/program_store.hpp"

#include "runtime/cuda/module.hpp"
#include "runtime/programs/kernel_source.hpp"
#include "runtime/programs/parameters.hpp"
#include "runtime/programs/private_files.hpp"
#include "runtime/trace.hpp"
#include "util/text.hpp"
#include <clframe/fork.hpp>

namespace clframe::detail {
namespace {

/// Without `-w`, clang-based drivers print a count of warnings on standard error.
constexpr const char* build_options = "-cl-std=CL1.2 -w";

constexpr std::string_view lists_parameters = " -cl-kernel-arg-info";

/// A constant such as 0.1 would otherwise be a double on some devices and a float on others.
std::string expression_options(const Device& device) {
    return text(build_options, " -cl-single-precision-constant",
                device.exact_division ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
}

/// Empty if the driver gives none. A caller's context may have other devices, which have none.
std::vector<unsigned char> binary_of(const cl::Program& program) {
    cl::Program::Binaries binaries;
    if (program.getInfo(CL_PROGRAM_BINARIES, &binaries) != CL_SUCCESS) {
        return {};
    }
    std::erase_if(binaries, [](const auto& binary) { return binary.empty(); });
    return binaries.size() == 1 ? std::move(binaries.front()) : std::vector<unsigned char>{};
}

/// Some drivers report code that they cannot compile under another status, or only once its kernel
/// is asked for, as Apple's does with CL_INVALID_KERNEL. A lack of resources may pass, and says
/// nothing about the code.
void check_accepted(cl_int status, std::string_view call) {
    if (status != CL_SUCCESS && status != CL_OUT_OF_RESOURCES && status != CL_OUT_OF_HOST_MEMORY) {
        throw BuildError{text(call, " failed with ", error_text(status)), ""};
    }
    check(status, call);
}

} // namespace

ProgramStore::ProgramStore(cl::Context context, std::shared_ptr<CudaDriver> cuda,
                           const Device& device, const Quirks& quirks,
                           const ContextOptions& options, Trace* trace)
    : context_{std::move(context)}, cuda_{std::move(cuda)}, handle_{device_id(device), true},
      device_{device}, quirks_{quirks}, kernel_dir_{chosen_path(options.kernel_dir,
                                                                "CLFRAME_KERNEL_DIR")},
      disk_{options}, trace_{trace}, program_limit_{options.program_limit} {}

template <typename Make>
ProgramStore::ProgramPtr ProgramStore::find_or_make(const std::string& key, const Make& make) {
    check_not_forked();
    ProgramPtr program;
    {
        const std::lock_guard lock{mutex_};
        const auto found = programs_.find(key);
        program = found != programs_.end()
                      ? found->second
                      : programs_.emplace(key, std::make_shared<Program>()).first->second;
        program->last_use = ++uses_;
    }
    const std::lock_guard building{program->building};
    if (program->handle() != nullptr) {
        return program;
    }
    try {
        const Compiled made = make();
        if (cuda_) {
            const auto start = std::chrono::steady_clock::now();
            const std::vector<unsigned char> binary = binary_of(made.handle);
            program->cuda_module =
                std::make_shared<CudaModule>(cuda_, std::string{binary.begin(), binary.end()});
            build_ns_ += std::chrono::nanoseconds{std::chrono::steady_clock::now() - start}.count();
        }
        static_cast<Compiled&>(*program) = made;
    } catch (...) {
        const std::lock_guard lock{mutex_};
        std::erase_if(programs_, [&](const auto& entry) { return entry.second == program; });
        throw;
    }
    drop_unused();
    return program;
}

void ProgramStore::drop_unused() {
    // The driver may be slow to free them, so that happens after the lock has gone.
    std::vector<ProgramPtr> dropped;
    const std::lock_guard lock{mutex_};
    const auto rank = [](const auto& entry) {
        return std::pair{entry.second.use_count() > 1, entry.second->last_use};
    };
    while (programs_.size() > program_limit_) {
        const auto oldest = std::ranges::min_element(programs_, {}, rank);
        if (oldest->second.use_count() > 1) {
            return;
        }
        dropped.push_back(std::move(oldest->second));
        programs_.erase(oldest);
    }
}

KernelPtr ProgramStore::kernel(std::string_view file, const ProgramSource& source,
                               std::string_view name) {
    const auto make = [&] {
        return obtain(file,
                      quirks_.prelude + source.defines + assemble_source(kernel_dir_, file) +
                          source.epilogue,
                      source.has_expression ? expression_options(device_) : build_options);
    };
    return kernel_of(
        find_or_make(std::string{file} + '\n' + source.defines + source.epilogue, make), name);
}

KernelPtr ProgramStore::own_kernel(const std::string& label, const std::string& source,
                                   const std::string& name) {
    const ProgramPtr program = find_or_make(
        source, [&] { return obtain(label, source, text(build_options, lists_parameters)); });
    const auto names =
        query<std::string>(program->handle, CL_PROGRAM_KERNEL_NAMES, "clGetProgramInfo");
    if (!is_identifier(name) || (';' + names + ';').find(';' + name + ';') == std::string::npos) {
        refuse(label, " has no kernel called '", name, "'; it has '", names, '\'');
    }
    std::unique_lock lock{mutex_};
    const std::string& lasting_name = *own_names_.insert(name).first;
    lock.unlock();
    return kernel_of(program, lasting_name, true);
}

KernelPtr ProgramStore::kernel_of(const ProgramPtr& program, std::string_view name,
                                  bool is_users) const {
    const std::lock_guard lock{program->building};
    if (const auto found = program->kernels.find(name); found != program->kernels.end()) {
        return {program, found->second.get()};
    }
    auto made = std::make_unique<BuiltKernel>();
    cl_int status = CL_SUCCESS;
    made->handle = cl::Kernel{program->handle, std::string{name}.c_str(), &status};
    check_accepted(status, text("clCreateKernel for ", name));
    check_accepted(
        made->handle.getWorkGroupInfo(handle_, CL_KERNEL_WORK_GROUP_SIZE, &made->max_group_size),
        text("clGetKernelWorkGroupInfo for ", name));
    made->max_group_size = std::min(made->max_group_size, device_.max_work_item_sizes.at(0));
    made->name = name;
    made->is_users = is_users;
    if (is_users) {
        made->parameters =
            parameters_of(program->parameters, name,
                          query<cl_uint>(made->handle, CL_KERNEL_NUM_ARGS, "clGetKernelInfo"));
        check(made->handle.getWorkGroupInfo(handle_, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                            &made->required_group),
              "clGetKernelWorkGroupInfo");
        check(made->handle.getWorkGroupInfo(handle_, CL_KERNEL_LOCAL_MEM_SIZE, &made->local_bytes),
              "clGetKernelWorkGroupInfo");
    }
    if (program->cuda_module) {
        program->cuda_module->complete(*made);
    }
    return {program, program->kernels.emplace(name, std::move(made)).first->second.get()};
}

void ProgramStore::read_counters(Counters& counters) const noexcept {
    counters.programs_built = built_;
    counters.programs_loaded = loaded_;
    counters.build_time = std::chrono::nanoseconds{build_ns_};
}

ProgramStore::Compiled ProgramStore::obtain(std::string_view file, const std::string& source,
                                            const std::string& options) {
    TraceEntry entry{"load", file};
    const std::string key =
        text(device_.platform_name, '\n', device_.platform_version, '\n', device_.name, '\n',
             device_.version, '\n', device_.driver_version, '\n', options, '\n', source);
    Compiled program = load(key, options);
    if (program.handle() != nullptr) {
        ++loaded_;
    } else {
        entry.category = "build";
        program.handle = build(file, source, options);
        if (needs_missing_intrinsic(program.handle)) {
            program.handle = build(file, source, options + " -cl-opt-disable -Dalways_inline=");
        }
        if (options.ends_with(lists_parameters)) {
            program.parameters =
                list_parameters(program.handle, handle_, [&](const std::string& more) {
                    return build(file, source + more, options);
                });
        }
        store(key, program);
        ++built_;
    }
    build_ns_ += std::chrono::nanoseconds{TraceClock::now() - entry.start}.count();
    if (trace_ != nullptr) {
        trace_->add(Trace::builds, entry.ending_now());
        trace_->write();
    }
    return program;
}

/// The cache holds a program's parameters, a zero, and its binary.
void ProgramStore::store(const std::string& key, const Compiled& program) const {
    // Asking for the binary makes PoCL compile every kernel, so ask only when it will be kept.
    std::vector<unsigned char> bytes;
    if (disk_.enabled() && !(bytes = binary_of(program.handle)).empty()) {
        const char* text = program.parameters.c_str();
        bytes.insert(bytes.begin(), text, text + program.parameters.size() + 1);
        disk_.store(key, bytes);
    }
}

ProgramStore::Compiled ProgramStore::load(const std::string& key,
                                          const std::string& options) const {
    const auto bytes = disk_.load(key).value_or(std::vector<unsigned char>{});
    const auto zero = std::ranges::find(bytes, 0);
    if (zero == bytes.end()) {
        return {};
    }
    cl_int status = CL_SUCCESS;
    const cl::Program::Binaries binaries{{zero + 1, bytes.end()}};
    const cl::Program program{context_, {handle_}, binaries, nullptr, &status};
    const bool accepted = status == CL_SUCCESS && compile(program, options) == CL_SUCCESS;
    return accepted ? Compiled{program, {bytes.begin(), zero}} : Compiled{};
}

cl::Program ProgramStore::build(std::string_view file, const std::string& source,
                                const std::string& options) const {
    cl_int status = CL_SUCCESS;
    cl::Program program{context_, source, false, &status};
    check(status, "clCreateProgramWithSource");
    status = compile(program, options);
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        throw BuildError{
            text(file, " does not compile for ", device_.name),
            locate_messages(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(handle_), source)};
    }
    check_accepted(status, text("clBuildProgram for ", file));
    return program;
}

cl_int ProgramStore::compile(const cl::Program& program, const std::string& options) const {
    return clBuildProgram(program(), 1, &handle_(), options.c_str(), nullptr, nullptr);
}

bool ProgramStore::needs_missing_intrinsic(const cl::Program& program) const {
    if (quirks_.missing_intrinsics.empty()) {
        return false;
    }
    const std::vector<unsigned char> binary = binary_of(program);
    return std::ranges::any_of(quirks_.missing_intrinsics, [&](std::string_view name) {
        return std::search(binary.begin(), binary.end(), name.begin(), name.end()) != binary.end();
    });
}

} // namespace clframe::detail
