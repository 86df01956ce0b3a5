#pragma once

#include <clframe/device.hpp>

#include <span>

namespace clframe::detail {

/// select_device() over a given list. An empty selector matches any device.
Device choose_device(std::span<const Platform> platforms, std::string_view selector);

} // namespace clframe::detail
