#pragma once

#include <clframe/context.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clframe::detail {

/// Program binaries in a directory that processes share without locks.
///
/// An entry is a magic number with the format's version, the key's hash, the binary's hash, and the
/// binary. Drivers crash on damaged binaries, so only a verified one is returned. Every failure is
/// a miss.
class DiskCache {
public:
    struct File {
        std::filesystem::file_time_type used;
        std::uintmax_t size;
        std::filesystem::path path;
    };

    explicit DiskCache(const ContextOptions& options);

    /// Empty when the cache is off.
    [[nodiscard]] const std::filesystem::path& directory() const noexcept { return directory_; }

    /// The entries, and those that are being written.
    [[nodiscard]] std::vector<File> files() const;

    [[nodiscard]] bool enabled() const noexcept { return !directory_.empty(); }

    /// Why store() would keep nothing; empty if it would work.
    [[nodiscard]] std::string problem() const;

    /// `key` is everything that the binary depends on.
    [[nodiscard]] std::optional<std::vector<unsigned char>> load(std::string_view key) const;
    void store(std::string_view key, std::span<const unsigned char> binary) const;

private:
    void evict() const;

    std::filesystem::path directory_;
    std::uint64_t limit_bytes_;
};

} // namespace clframe::detail
