#pragma once

/// @file
/// Looking at, and emptying, the disk cache of programs.

#include <clframe/context.hpp>

namespace clframe {

/// clframe's own files in a cache directory.
struct CacheContents {
    std::filesystem::path directory; ///< Empty if the options leave no disk cache.
    std::size_t entries = 0;
    std::uint64_t bytes = 0;
};

/// The disk cache that a context with these options would use. Needs no driver.
[[nodiscard]] CLFRAME_API CacheContents inspect_cache(const ContextOptions& options = {});

/// Removes that cache's entries, and no other file. Returns what was removed; throws Error if one
/// cannot be.
CLFRAME_API CacheContents clear_cache(const ContextOptions& options = {});

} // namespace clframe
