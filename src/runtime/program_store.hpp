#pragma once

#include <clframe/context.hpp>

#include "runtime/disk_cache.hpp"
#include "runtime/opencl.hpp"
#include "runtime/quirks.hpp"

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

namespace clframe::detail {

struct Kernel {
    cl::Kernel handle;
    std::string_view name;
    /// The most work-items that a group may have along its first axis.
    std::size_t max_group_size = 1;
    std::size_t parameter_count = 0;
    /// Held from setting the arguments until the launch is enqueued.
    std::mutex in_use;
};

/// What goes around one of the library's `.cl` files.
struct ProgramSource {
    std::string defines{};
    std::string epilogue{};
    /// It holds a user's float arithmetic, which is to come out alike on every device.
    bool has_expression = false;
};

/// One context's programs: from memory, else from the disk cache, else from source.
class ProgramStore {
public:
    ProgramStore(cl::Context context, const Device& device, const Quirks& quirks,
                 const ContextOptions& options);

    /// `name` is a literal, and the result lives as long as the store. Threads may build different
    /// programs at once.
    Kernel& kernel(std::string_view file, const ProgramSource& source, std::string_view name);

    /// From a user's file, as it is now.
    Kernel& own_kernel(const std::filesystem::path& file, const std::string& defines,
                       const std::string& name);

    /// Fills in the members about programs.
    void read_counters(Counters& counters) const noexcept;

private:
    struct Program {
        std::mutex building;
        cl::Program handle;
        std::map<std::string, std::unique_ptr<Kernel>, std::less<>> kernels;
    };

    Program& slot(const std::string& key);
    /// The caller holds the program's mutex. Unless `name` is a literal, the store keeps a copy.
    Kernel& kernel_of(Program& program, std::string_view name, bool is_literal) const;
    cl::Program obtain(std::string_view file, const std::string& source,
                       const std::string& options);
    [[nodiscard]] cl::Program load(const std::string& key, const std::string& options) const;
    [[nodiscard]] cl::Program build(std::string_view file, const std::string& source,
                                    const std::string& options) const;
    [[nodiscard]] cl_int compile(const cl::Program& program, const std::string& options) const;
    [[nodiscard]] bool needs_missing_intrinsic(const cl::Program& program) const;

    cl::Context context_;
    cl::Device handle_;
    const Device& device_;
    const Quirks& quirks_;
    std::filesystem::path kernel_dir_;
    DiskCache disk_;

    std::mutex mutex_;
    std::map<std::string, Program> programs_;
    std::atomic<std::uint64_t> built_{0};
    std::atomic<std::uint64_t> loaded_{0};
    std::atomic<std::chrono::nanoseconds::rep> build_ns_{0};
};

} // namespace clframe::detail
