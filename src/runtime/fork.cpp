#include <clframe/fork.hpp>

#include <clframe/error.hpp>

#include <atomic>

#ifndef _WIN32
#include <pthread.h>
#endif

#ifdef __linux__
#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <fstream>
#include <sstream>
#include <vector>
#endif

namespace clframe {
namespace {

enum class Driver { unused, own, inherited };

std::atomic<Driver> driver{Driver::unused};

/// Counts of loaded libraries. The second is 0 unless this process was forked with clframe in it.
[[maybe_unused]] std::atomic<std::size_t> libraries_before_fork{0};
[[maybe_unused]] std::atomic<std::size_t> inherited_libraries{0};

#ifdef __linux__

struct Library {
    std::string path;
    std::uintptr_t dynamic_section = 0; ///< The linker writes to its page as it loads the library.
};

/// In the order in which they were loaded.
std::vector<Library> loaded_libraries() {
    std::vector<Library> libraries;
    const auto add = [](dl_phdr_info* info, std::size_t /*size*/, void* to) {
        Library& library = static_cast<std::vector<Library>*>(to)->emplace_back();
        library.path = info->dlpi_name;
        for (int i = 0; i < info->dlpi_phnum; ++i) {
            if (info->dlpi_phdr[i].p_type == PT_DYNAMIC) {
                library.dynamic_section = info->dlpi_addr + info->dlpi_phdr[i].p_vaddr;
            }
        }
        return 0;
    };
    dl_iterate_phdr(add, &libraries);
    return libraries;
}

std::size_t count_libraries() {
    std::size_t count = 0;
    const auto add = [](dl_phdr_info* /*info*/, std::size_t /*size*/, void* to) {
        ++*static_cast<std::size_t*>(to);
        return 0;
    };
    dl_iterate_phdr(add, &count);
    return count;
}

/// OpenCL's loader opens the drivers at its first call, and needs this function from each. It has
/// the function itself too.
bool is_driver(const Library& library) {
    if (library.path.empty() || library.path.find("libOpenCL") != std::string::npos) {
        return false;
    }
    void* handle = dlopen(library.path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) {
        return false;
    }
    // dlsym() also searches the libraries that this one needs.
    Dl_info owner{};
    const bool has_function = dladdr(dlsym(handle, "clGetExtensionFunctionAddress"), &owner) != 0 &&
                              library.path == owner.dli_fname;
    dlclose(handle);
    return has_function;
}

bool has_forked_without_exec() {
    constexpr unsigned long fork_no_exec = 0x40;
    std::string line;
    std::getline(std::ifstream{"/proc/self/stat"}, line);
    // The flags are the seventh field after the program's name.
    std::istringstream fields{line.substr(line.rfind(')') + 1)};
    for (int skipped = 0; skipped < 6; ++skipped) {
        fields >> line;
    }
    unsigned long flags = 0;
    fields >> flags;
    return (flags & fork_no_exec) != 0;
}

/// A page that is present, belongs to no file and is mapped by another process too was written
/// before a fork.
bool was_written_before_fork(std::uintptr_t address) {
    constexpr std::uint64_t present = std::uint64_t{1} << 63U;
    constexpr std::uint64_t of_file = std::uint64_t{1} << 61U;
    constexpr std::uint64_t exclusive = std::uint64_t{1} << 56U;
    std::uint64_t page = 0;
    // The file refuses a read that is no whole number of entries, as a buffered one would be.
    std::ifstream pages;
    pages.rdbuf()->pubsetbuf(nullptr, 0);
    pages.open("/proc/self/pagemap", std::ios::binary);
    pages.seekg(static_cast<std::streamoff>(address / static_cast<std::uintptr_t>(getpagesize()) *
                                            sizeof page));
    pages.read(reinterpret_cast<char*>(&page), sizeof page);
    return (page & (present | of_file | exclusive)) == present;
}

/// Whether another library loaded a driver, and did so before this process was forked.
bool has_inherited_driver() {
    const std::size_t inherited = inherited_libraries;
    // A worker may load clframe only after the fork, which no handler has then seen.
    if (inherited == 0 && !has_forked_without_exec()) {
        return false;
    }
    std::size_t index = 0;
    for (const Library& library : loaded_libraries()) {
        const bool is_older = index++ < inherited;
        if (is_driver(library) &&
            (inherited != 0 ? is_older : was_written_before_fork(library.dynamic_section))) {
            return true;
        }
    }
    return false;
}

#else

[[maybe_unused]] std::size_t count_libraries() {
    return 0;
}

bool has_inherited_driver() {
    return false;
}

#endif

#ifndef _WIN32

void before_fork() {
    if (driver == Driver::unused) {
        libraries_before_fork = count_libraries();
    }
}

void in_child() {
    inherited_libraries = libraries_before_fork.load();
    if (driver == Driver::own) {
        driver = Driver::inherited;
    }
}

[[maybe_unused]] const int watches_forks = pthread_atfork(before_fork, nullptr, in_child);

#endif

} // namespace

void check_not_forked() {
    if (driver == Driver::unused) {
        // Another thread may be first, and load a driver while this one looks.
        Driver expected = Driver::unused;
        driver.compare_exchange_strong(expected,
                                       has_inherited_driver() ? Driver::inherited : Driver::own);
    }
    if (is_forked()) {
        throw Error{
            "this process is a fork of one that has used OpenCL, through clframe or another "
            "library such as OpenCV, and OpenCL cannot work in it; fork before that use, or "
            "start workers afresh, as the 'spawn' method of Python's multiprocessing does"};
    }
}

bool is_forked() noexcept {
    return driver == Driver::inherited;
}

} // namespace clframe
