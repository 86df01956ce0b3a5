#pragma once

// For programs that make OpenCL calls of their own. They link the ICD loader themselves.

#include <clframe/event.hpp>
#include <clframe/frame.hpp>
#include <clframe/stream.hpp>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include <span>

namespace clframe::opencl {

/// One plane in a caller's buffer. Planes may share a buffer or each have their own.
struct BufferPlane {
    cl_mem buffer = nullptr;
    PlaneLayout layout{};
};

/// A frame over the caller's buffers, with no copy, at any offset and pitch. The buffers must
/// belong to `native(context)`; the frame retains them.
[[nodiscard]] Frame wrap(const Context& context, const FrameDesc& desc,
                         std::span<const BufferPlane> planes);

/// These handles are borrowed: retain one to keep it longer than the object it came from.
[[nodiscard]] cl_context native(const Context& context) noexcept;
[[nodiscard]] cl_command_queue native(const Stream& stream) noexcept;
/// The call's last command, or null for a default-constructed event.
[[nodiscard]] cl_event native(const Event& event) noexcept;
/// The buffer that `frame.layout(plane)` refers to.
[[nodiscard]] cl_mem native(const Frame& frame, int plane);

} // namespace clframe::opencl
