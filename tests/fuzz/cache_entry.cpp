#include "fuzz/fuzzing.hpp"
#include "runtime/programs/disk_cache.hpp"

#include <fstream>
#include <iterator>

namespace {

/// A cache with one entry, in a directory that goes with it.
struct Subject {
    Subject() {
        cache.store("key", binary);
        path = cache.files().at(0).path;
        std::ifstream in{path, std::ios::binary};
        whole.assign(std::istreambuf_iterator<char>{in}, {});
    }
    ~Subject() {
        std::error_code ignored;
        std::filesystem::remove_all(cache.directory(), ignored);
    }

    clframe::detail::DiskCache cache{{.cache_dir = std::filesystem::temp_directory_path() /
                                                   ("clframe-fuzz-" + std::to_string(::getpid())),
                                      .cache_limit_bytes = 2000}};
    std::vector<unsigned char> binary = std::vector<unsigned char>(300, 7);
    std::filesystem::path path;
    std::string whole;
};

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const Subject subject;
    // The first two bytes give the entry's length, and the rest is XORed onto a good entry.
    std::string entry = subject.whole;
    if (size >= 2) {
        entry.resize((entry.size() + data[0] + 256U * data[1]) % 4096);
    }
    for (std::size_t i = 2; i < std::min(size, entry.size() + 2); ++i) {
        entry[i - 2] = static_cast<char>(entry[i - 2] ^ data[i]);
    }
    std::ofstream{subject.path, std::ios::binary} << entry;
    const auto loaded = subject.cache.load("key");
    fuzzing::require(entry == subject.whole ? loaded == subject.binary : !loaded);
    return 0;
}
