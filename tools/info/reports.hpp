#pragma once

// What clframe-info prints, on standard output.

#include <clframe/context.hpp>

namespace info {

/// `chosen` is the index of the default device, or -1.
void print_devices(const std::vector<clframe::Platform>& platforms, int chosen);
void print_device_list(const std::vector<clframe::Platform>& platforms, int chosen);
void print_devices_json(const std::vector<clframe::Platform>& platforms, int chosen);

/// Returns whether every case passed in every kernel shape.
bool print_selftest(const clframe::Context& context, bool as_json);

} // namespace info
