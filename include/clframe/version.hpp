#pragma once

/// @file
/// The version.

#include <clframe/export.hpp>

#include <string_view>

namespace clframe {

/// The library's version, such as `0.1.0`.
[[nodiscard]] CLFRAME_API std::string_view version() noexcept;

} // namespace clframe
