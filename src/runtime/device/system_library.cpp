#include "runtime/device/system_library.hpp"

#ifdef __linux__

#include <dlfcn.h>

#include <filesystem>
#include <fstream>
#include <span>
#include <vector>

namespace clframe::detail {
namespace {

namespace fs = std::filesystem;

/// The program's own run path, LD_LIBRARY_PATH, and the system's directories.
std::vector<fs::path> search_path() {
    std::vector<fs::path> directories;
#ifdef __GLIBC__
    void* program = dlopen(nullptr, RTLD_LAZY);
    Dl_serinfo size{};
    if (dlinfo(program, RTLD_DI_SERINFOSIZE, &size) == 0) {
        std::vector<Dl_serinfo> room(size.dls_size / sizeof size + 1, size);
        if (dlinfo(program, RTLD_DI_SERINFO, room.data()) == 0) {
            for (const Dl_serpath& entry : std::span{+room[0].dls_serpath, size.dls_cnt}) {
                directories.emplace_back(entry.dls_name);
            }
        }
    }
    dlclose(program);
#endif
    return directories;
}

std::vector<fs::path> places_of(const fs::path& name) {
    if (name.is_absolute()) {
        return {name};
    }
    std::vector<fs::path> places;
    for (const fs::path& directory : search_path()) {
        places.push_back(directory / name);
    }
    // Every version of ldconfig's cache holds its paths as C strings.
    const std::string ending = '/' + name.string();
    std::ifstream cache{"/etc/ld.so.cache", std::ios::binary};
    for (std::string entry; std::getline(cache, entry, '\0');) {
        if (entry.ends_with(ending)) {
            places.emplace_back(entry);
        }
    }
    // Kubernetes mounts NVIDIA's driver here, after the image's cache was made.
    places.push_back("/usr/local/nvidia/lib64" / name);
    return places;
}

} // namespace

OpenedLibrary open_system_library(const std::string& name) {
    OpenedLibrary opened{dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD)};
    if (opened.handle != nullptr) {
        return opened;
    }
    for (const fs::path& place : places_of(name)) {
        if (std::error_code ignored; !place.is_absolute() || !fs::exists(place, ignored)) {
            continue;
        }
        if (void* handle = dlopen(place.c_str(), RTLD_LAZY)) {
            return {handle};
        }
        // A later one may load, if this is for another processor.
        if (opened.error.empty()) {
            opened.error = dlerror();
        }
    }
    return opened;
}

std::string library_at(const void* address) {
    Dl_info found{};
    return dladdr(address, &found) != 0 ? found.dli_fname : "";
}

} // namespace clframe::detail

#endif
