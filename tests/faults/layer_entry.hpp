#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <cstddef>

#pragma GCC visibility push(hidden)

namespace layers {

/// The calls that lie beneath the layer.
extern cl_icd_dispatch driver;

/// Each layer defines this, and replaces some calls in it.
void install_hooks(cl_icd_dispatch& layer);

/// Ends a query as OpenCL's own do.
cl_int answer(const void* value, std::size_t size_bytes, std::size_t room_bytes, void* to,
              std::size_t* written_bytes);

} // namespace layers

#pragma GCC visibility pop
