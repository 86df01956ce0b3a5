#pragma once

/// @file
/// Looking at, and emptying, the disk cache of programs.

#include <clframe/context.hpp>

#include <string>

namespace clframe {

/// clframe's own files in a cache directory.
struct CacheContents {
    std::filesystem::path directory; ///< Empty if the options leave no disk cache.
    std::size_t entries = 0;
    std::uint64_t bytes = 0;
    /// Why new programs are not kept, in one line, such as a directory that its group can write.
    /// Empty if they are, or if the options turn the cache off.
    std::string problem{};
};

/// The disk cache that a context with these options would use. Needs no driver. It tries the
/// directory by writing a small file, and leaves nothing behind.
[[nodiscard]] CLFRAME_API CacheContents inspect_cache(const ContextOptions& options = {});

/// Removes that cache's entries, and no other file. Returns what was removed; throws Error if one
/// cannot be.
CLFRAME_API CacheContents clear_cache(const ContextOptions& options = {});

} // namespace clframe
