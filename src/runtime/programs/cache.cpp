#include <clframe/cache.hpp>
#include <clframe/error.hpp>

#include "runtime/programs/disk_cache.hpp"

namespace clframe {

CacheContents inspect_cache(const ContextOptions& options) {
    const detail::DiskCache cache{options};
    CacheContents contents{cache.directory()};
    for (const detail::DiskCache::File& file : cache.files()) {
        ++contents.entries;
        contents.bytes += file.size;
    }
    if (options.disk_cache) {
        contents.problem = cache.problem();
    }
    return contents;
}

CacheContents clear_cache(const ContextOptions& options) {
    CacheContents contents = inspect_cache(options);
    for (const detail::DiskCache::File& file : detail::DiskCache{options}.files()) {
        std::error_code error;
        if (std::filesystem::remove(file.path, error); error) {
            throw Error{"cannot remove " + file.path.string() + ": " + error.message()};
        }
    }
    return contents;
}

} // namespace clframe
