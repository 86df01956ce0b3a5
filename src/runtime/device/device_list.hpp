#pragma once

#include "runtime/opencl.hpp"

#include <clframe/device.hpp>

namespace clframe::detail {

/// Its entry in list_devices(), or a new one without an index, as for a sub-device.
Device describe_device(cl_device_id handle);

} // namespace clframe::detail
